// Starts Pyodide in a JavaScript context that has only the language's built-ins.
//
// Pyodide as Node loads it gives Python the whole of Node (`import js`), sockets and `os.system`. Here there is no
// `process`, `require` or network to reach, and Python's file system is in memory. Only strings go in and out, because
// any object of ours would lead back to Node through its constructor.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, runInContext } from 'node:vm';

const DATA_FILES = ['pyodide.asm.wasm', 'python_stdlib.zip', 'pyodide-lock.json'];
const SCRIPTS = ['pyodide.asm.js', 'pyodide.js'];

/** Gives the value of a Python program's last expression, which must be a string. It throws once the time is up. */
export type RunPython = (program: string, options: { date: string; timeoutMs: number }) => string;

export async function startPyodide(folder: string): Promise<RunPython> {
  const context = createContext(Object.create(null) as object, { codeGeneration: { strings: false } });
  const run = (code: string, timeout?: number): unknown => runInContext(code, context, { timeout });

  run('globalThis.files = {}');
  for (const name of DATA_FILES) {
    const bytes = readFileSync(join(folder, name));
    (run(`files[${JSON.stringify(name)}] = new Uint8Array(${bytes.length})`) as Uint8Array).set(bytes);
  }
  run(`(${String(imitateWebWorker)})(files)`);
  for (const name of SCRIPTS) run(readFileSync(join(folder, name), 'utf8'));
  await run(
    `loadPyodide({ indexURL: '/' }).then((loaded) => { globalThis.pyodide = loaded; delete globalThis.files; })`,
  );

  return (program, { date, timeoutMs }) => {
    // Python's clock is this context's `Date.now`.
    run(`Date.now = () => ${Date.parse(date)}`);
    return String(run(`pyodide.runPython(${JSON.stringify(program)})`, timeoutMs));
  };
}

/** Runs in the context. It defines the little of a web worker that Pyodide needs in order to start. */
function imitateWebWorker(files: Record<string, Uint8Array<ArrayBuffer>>): void {
  const realNow = Date.now.bind(Date);
  const started = realNow();
  const decode = (bytes: Uint8Array): string =>
    decodeURIComponent(Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, '0')}`).join(''));
  const responseOf = (bytes: Uint8Array<ArrayBuffer>): object => ({
    ok: true,
    arrayBuffer: () => bytes.buffer,
    json: (): unknown => JSON.parse(decode(bytes)),
  });

  Object.assign(globalThis, {
    self: globalThis,
    location: { href: '/' },
    AbortSignal: class {},
    importScripts() {},
    setTimeout() {},
    clearTimeout() {},
    setInterval() {},
    clearInterval() {},
    performance: { now: () => realNow() - started },
    crypto: {
      getRandomValues: (bytes: Uint8Array) => (bytes.set(bytes.map(() => Math.random() * 256)), bytes),
    },
    URL: class {
      constructor(readonly href: string) {}
      toString(): string {
        return this.href;
      }
    },
    TextDecoder: class {
      decode = decode;
    },
    TextEncoder: class {
      encode(text: string): Uint8Array {
        const bytes = encodeURIComponent(text).match(/%..|./g) ?? [];
        return Uint8Array.from(bytes, (byte) =>
          byte.length > 1 ? parseInt(byte.slice(1), 16) : byte.charCodeAt(0),
        );
      }
    },
    fetch(path: object) {
      const bytes = files[`${path as URL}`.slice(1)];
      return bytes ? Promise.resolve(responseOf(bytes)) : Promise.reject(new Error('There is no network.'));
    },
  });
  WebAssembly.instantiateStreaming = async (response, imports) =>
    WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
}
