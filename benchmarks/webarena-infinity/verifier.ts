// Runs one of the benchmark's verifiers, unchanged, on an app's state.
//
// A verifier is a Python file with `verify(server_url)`, which returns `(passed, message)`. It gets the state with
// `requests.get(f"{server_url}/api/state")`, so a stand-in for `requests` answers that one call.
import { z } from 'zod';
import { messageOf } from '../../src/base/errors.js';
import type { PythonSandbox } from './python/sandbox.js';

export interface Verification {
  /** The verifier's Python source. */
  source: string;
  /** The JSON that the app last sent. */
  state: string;
  date: string;
}

const verdictSchema = z.object({ passed: z.boolean(), message: z.string() });
export type Verdict = z.infer<typeof verdictSchema>;

// As in the benchmark's evaluation/tasks.py, an exception from `verify` is a failure: a wrong state may lack what the
// verifier looks up. What no state can cause (a file that does not load, a missing module, another request) is left
// uncaught, and becomes an error.
const RUN_VERIFIER = `
import json, sys, types

def run_verifier(source, state):
    server_url = "http://localhost"

    # Not an Exception, so that the verifier's own handlers do not turn it into a verdict.
    class UnsupportedRequest(BaseException):
        pass

    def get(url, **options):
        if url != server_url + "/api/state":
            raise UnsupportedRequest(f"only /api/state can be requested, not {url}")
        return types.SimpleNamespace(
            status_code=200, ok=True, text=state, json=lambda: json.loads(state), raise_for_status=lambda: None
        )

    def unsupported(name):
        if name.startswith("__"):
            raise AttributeError(name)
        raise UnsupportedRequest(f"requests.{name} is not available")

    requests = sys.modules["requests"] = types.ModuleType("requests")
    requests.get, requests.RequestException, requests.__getattr__ = get, OSError, unsupported

    module = {"__name__": "verifier"}
    exec(compile(source, "verifier.py", "exec"), module)
    verify = module["verify"]
    try:
        passed, message = verify(server_url)
    except (ImportError, MemoryError, OSError):
        raise
    except Exception as error:
        passed, message = False, f"Verifier exception: {type(error).__name__}: {error}"
    return json.dumps({"passed": bool(passed), "message": str(message)})
`;

/** A Python expression for this text. Its JSON is a Python string literal too. */
export const pythonString = (text: string): string => JSON.stringify(text);

export async function verify(python: PythonSandbox, { source, state, date }: Verification): Promise<Verdict> {
  try {
    const call = `run_verifier(${pythonString(source)}, ${pythonString(state)})`;
    return verdictSchema.parse(JSON.parse(await python.run(`${RUN_VERIFIER}\n${call}`, date)));
  } catch (error) {
    throw new Error(`The task's verifier could not run: ${messageOf(error)}`, { cause: error });
  }
}
