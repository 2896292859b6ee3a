// The worker. All that may trap or never end runs here, where the page can stop it.
import { expose } from "comlink";

import type { Layout, ResourceGraph } from "../types";
import { template } from "./charts";
import { progress } from "./components";
import { convert } from "./convert";
import { ask } from "./host";

const jobs = {
  ask,
  convert,
  template,
  layOut: async (graph: ResourceGraph): Promise<Layout> => (await import("./layout")).layOut(graph),
  onProgress: (report: typeof progress.report): void => void (progress.report = report),
};

export type Jobs = typeof jobs;

expose(jobs);
