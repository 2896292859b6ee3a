// The page's side of the worker. Jobs take turns, and one that traps or outlasts its time takes the worker with it.
import { proxy, wrap, type Remote } from "comlink";

import type { EditorAnswer, Question } from "./types";
import type { Work } from "./work";
import type { Jobs } from "./worker";

const TIME_LIMIT_S = 10;

export class Engine {
  #running?: { worker: Worker; jobs: Remote<Jobs> };
  #queue: Promise<unknown> = Promise.resolve();
  #clock?: ReturnType<typeof setTimeout>;
  #fail: (error: Error) => void = () => undefined;

  constructor(private readonly onLoading: (isLoading: boolean) => void) {}

  ask(work: Work, question: Question): Promise<EditorAnswer> {
    return this.run<EditorAnswer>((jobs) => jobs.ask(work, question));
  }

  run<T>(job: (jobs: Remote<Jobs>) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => this.#runNow(job));
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #runNow<T>(job: (jobs: Remote<Jobs>) => Promise<T>): Promise<T> {
    const failed = new Promise<never>((_, reject) => (this.#fail = reject));
    // A new worker starts by loading, which has no limit.
    if (this.#running) this.#time(false);
    const { worker, jobs } = (this.#running ??= this.#start());
    try {
      return await Promise.race([job(jobs), failed]);
    } catch (error) {
      worker.terminate();
      this.#running = undefined;
      throw error;
    } finally {
      clearTimeout(this.#clock);
      this.onLoading(false);
    }
  }

  #start(): { worker: Worker; jobs: Remote<Jobs> } {
    const worker = new Worker(new URL("./worker/index.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", () => this.#fail(new Error("the worker did not start")));
    const jobs = wrap<Jobs>(worker);
    void jobs.onProgress(proxy((isLoading: boolean) => this.#time(isLoading)));
    return { worker, jobs };
  }

  #time(isLoading: boolean): void {
    clearTimeout(this.#clock);
    this.onLoading(isLoading);
    const stop = () => this.#fail(new Error(`it was still at work after ${TIME_LIMIT_S} seconds`));
    if (!isLoading) this.#clock = setTimeout(stop, TIME_LIMIT_S * 1000);
  }
}
