// The process that holds Pyodide. It answers each message of `PythonSandbox` with one of its own.
import { type RunPython, startPyodide } from './bare-context.js';

export interface PythonRequest {
  program: string;
  /** What Python takes for the present, in ISO form. */
  date: string;
  timeoutMs: number;
}

export type PythonReply = { value: string } | { error: string };

async function answer(started: Promise<RunPython>, request: PythonRequest): Promise<PythonReply> {
  try {
    return { value: (await started)(request.program, request) };
  } catch (error) {
    // An error from the context is not an instance of this realm's Error.
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      return { error: `it did not end within ${request.timeoutMs / 1000} s` };
    // The last line of a Python traceback names the exception.
    return { error: String(message).trim().split('\n').at(-1)! };
  }
}

// Ctrl-C reaches this process too, but the run may still have episodes to check. It ends when the run's process does.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());

const pyodide = startPyodide(process.argv[2]!);
// A failure to start is reported in the first reply.
pyodide.catch(() => {});
process.on('message', (request: PythonRequest) => {
  void answer(pyodide, request).then((reply) => process.send?.(reply));
});
