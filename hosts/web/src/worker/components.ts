// The CLI's own components. Each is fetched when it is first needed.

const ADDRESSES = import.meta.glob<string>("../generated/*/*.gzip", { query: "?url", import: "default", eager: true });

interface Bindings<T> {
  instantiate(compile: (name: string) => Promise<WebAssembly.Module>, imports: object): T | Promise<T>;
}

/** Told when a download starts and ends, since that is no part of a job's time. */
export const progress: { report: (isLoading: boolean) => unknown } = { report: () => undefined };

async function compile(address: string): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok || response.body === null) throw new Error(`a download failed, with status ${response.status}`);
  const wasm = response.body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "content-type": "application/wasm" } }));
}

/** Gives a function that makes a new instance. */
function component<T>(name: string, importBindings: () => Promise<Bindings<T>>): () => Promise<T> {
  async function load(): Promise<() => T | Promise<T>> {
    await progress.report(true);
    const own = Object.entries(ADDRESSES).filter(([path]) => path.startsWith(`../generated/${name}/`));
    const modules = new Map(own.map(([path, address]) => [path.split("/").at(-1), compile(address)]));
    const [bindings] = await Promise.all([importBindings(), ...modules.values()]);
    await progress.report(false);
    const missing = (core: string) => Promise.reject(new Error(`the build lacks ${core}`));
    return () => bindings.instantiate((core) => modules.get(`${core}.gzip`) ?? missing(core), {});
  }
  let loaded: ReturnType<typeof load> | undefined;
  return async () => (await (loaded ??= load()))();
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

export const engine = once(component("editor", () => import("../generated/editor/editor")));
export const evaluator = once(component("cel", () => import("../generated/cel/cel")));
export const converter = once(component("convert", () => import("../generated/convert/convert")));
/** As in the CLI, each rendering has an instance of its own. */
export const newRenderer = component("chart", () => import("../generated/chart/chart"));

/** The bindings throw the error of a WIT `result`. Anything else is a trap, and is thrown on. */
export function errorOf<E>(thrown: unknown): E {
  if (thrown instanceof Error && "payload" in thrown) return thrown.payload as E;
  throw thrown;
}
