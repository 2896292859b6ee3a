// Charts among the user's files, rendered by the chart component.
import type { Content, Job, Rendered } from "../generated/chart/chart";
import type { RenderRequest } from "../generated/editor/interfaces/aileron-engine-chart";
import type { Completion } from "../generated/editor/interfaces/aileron-engine-job";
import { failure, ROOT, type Made } from "../types";
import type { Work } from "../work";
import { errorOf, newRenderer } from "./components";
import { Folder } from "./folder";

/** One for as long as the worker lives, so that a drawn password does not change with each keystroke. */
export const SEED = crypto.getRandomValues(new Uint8Array(32));

const NOT_HERE = "is not among the files, and the page fetches nothing";

/** Its message is the renderer's. */
class ChartError extends Error {}

async function render(name: string, content: Content, choices: Partial<Job>): Promise<Rendered> {
  const renderer = await newRenderer();
  let outcome;
  try {
    outcome = renderer.render({
      packages: [{ name, content }],
      ...{
        earlierFiles: [],
        earlierAssignments: [],
        valueFiles: [],
        assignments: [],
        shown: [],
        apiVersions: [],
        pins: [],
      },
      ...{ isUpgrade: false, isDecoy: false, isForFolder: false, isUnderName: false, showsMalformed: false },
      ...{ skipsHooks: false, skipsTests: false, skipsSchema: false, includesCrds: false },
      now: BigInt(Date.now()) * 1_000_000n,
      seed: SEED,
      ...choices,
    });
  } catch (thrown) {
    throw new ChartError(errorOf<string>(thrown));
  }
  if (outcome.tag === "done") return outcome.val;
  throw new ChartError(outcome.tag === "wants" ? `the dependency ${outcome.val[0]?.name} ${NOT_HERE}` : outcome.val[1]);
}

async function renderFolder(folder: Folder, path: string, choices: Partial<Job>): Promise<Rendered> {
  if (folder.read(`${path}/Chart.yaml`) === undefined) throw new ChartError(`the chart ${path} ${NOT_HERE}`);
  const helmignore = new TextDecoder().decode(folder.read(`${path}/.helmignore`));
  const renderer = await newRenderer();
  // A rule may name a folder, and then leaves out all that is in it.
  const ways = (file: string) => file.split(/(?<=\/)/).map((_, index, parts) => parts.slice(0, index + 1).join(""));
  let kept: Set<string>;
  try {
    kept = new Set(renderer.keptPaths(helmignore, folder.below(path).flatMap(ways)));
  } catch (thrown) {
    throw new ChartError(errorOf<string>(thrown));
  }
  const names = folder.below(path).filter((name) => ways(name).every((way) => kept.has(way)));
  const files = names.sort().map((name) => ({ path: name, bytes: folder.read(`${path}/${name}`) ?? new Uint8Array() }));
  return render(path, { tag: "folder", val: files }, choices);
}

function messageOf(thrown: unknown): string {
  if (thrown instanceof ChartError) return thrown.message;
  throw thrown;
}

/** What the engine asks for. */
export async function renderFor(
  { chart, seed, pins, isDecoy, gvc }: RenderRequest,
  folder: Folder,
): Promise<Completion> {
  if (chart.tag === "input") return { tag: "failed", val: "the engine named no chart, which is a bug in Aileron" };
  const valueFiles = chart.val.valueFiles.map(({ name, bytes }) => ({ path: name, bytes }));
  const [name, org, ownGvc] = [chart.val.name, chart.val.org, gvc ?? chart.val.gvc].map((text) => text || undefined);
  const choices = { name, org, gvc: ownGvc, valueFiles, seed, pins, isDecoy };
  try {
    let rendered: Rendered;
    if (chart.tag === "of-source") {
      rendered = await renderFolder(folder, chart.val.chart, choices);
    } else {
      const { source, namespace, literals } = chart.val;
      if (source.tag === "remote") throw new ChartError(`the chart ${source.val.name} ${NOT_HERE}`);
      const assignments = literals.map((text) => ({ flag: "literal", text }) as const);
      rendered = await render("the chart", source, { ...choices, namespace, assignments });
    }
    const { metadata, defaults, values } = rendered.provenance;
    const scope = JSON.stringify([name, null, org, ownGvc]);
    const rest = { templates: rendered.sources, chartValues: defaults, valueFiles: chart.val.valueFiles };
    return { tag: "rendered", val: { ...rendered, metadata, values, scope, ...rest } };
  } catch (thrown) {
    return { tag: "failed", val: messageOf(thrown) };
  }
}

/** The chart in this folder, as `aileron template` prints it. */
export async function template({ files, org, gvc }: Work, chart: string): Promise<Made> {
  const [folder, path] = [new Folder(files, `${ROOT}/`), `${ROOT}/${chart}`.replace(/\/$/, "")];
  try {
    const { text, notes } = await renderFolder(folder, path, { org: org || undefined, gvc: gvc || undefined });
    return {
      files: [{ path: "rendered.yaml", text }, ...(notes ? [{ path: "NOTES.txt", text: notes }] : [])],
      diagnostics: [],
    };
  } catch (thrown) {
    return { files: [], diagnostics: [failure(messageOf(thrown).replaceAll(`${ROOT}/`, ""))] };
  }
}

export async function checkSchema(schema: string, value: string): Promise<Completion> {
  const renderer = await newRenderer();
  try {
    return { tag: "mistakes", val: renderer.checkSchema(schema, value) };
  } catch (thrown) {
    return { tag: "failed", val: errorOf<string>(thrown) };
  }
}
