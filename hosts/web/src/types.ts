// What the page and its worker say to each other, besides the engine's own types.
import type { Diagnostic, ResourceGraph } from "./generated/editor/interfaces/aileron-engine-editor";
import type { TextFile } from "./work";

export type { Position } from "./generated/editor/interfaces/aileron-engine-common";
export type * from "./generated/editor/interfaces/aileron-engine-editor";

/** The folder that the engine is told the files are in. */
export const ROOT = "/files";

export function pathOf(file: string): string {
  return file.slice(ROOT.length + 1);
}

export interface Point {
  x: number;
  y: number;
}

/** Its point is its middle. */
export interface Box extends Point {
  width: number;
  height: number;
}

/** A graph with a place for each part, in the graph's own order. */
export interface Layout {
  graph: ResourceGraph;
  width: number;
  height: number;
  nodes: Box[];
  groups: [string, Box][];
  edges: { points: Point[]; label: Point }[];
}

/** Text that a job has made. There is none if it failed. */
export interface Made {
  files: TextFile[];
  diagnostics: Diagnostic[];
}

/** An error that is in no file. */
export function failure(message: string): Diagnostic {
  const start = { line: 0, column: 0 };
  return { location: { file: "", span: { start, end: start } }, severity: "error", message, path: "" };
}
