// What each view shows for some work.
import type { Engine } from "./engine";
import type { CheckReport, Diagnostic, Layout, Made } from "./types";
import type { Work } from "./work";

export type Result =
  | { kind: "findings"; report: CheckReport }
  | { kind: "files"; made: Made }
  | { kind: "graph"; layout: Layout }
  | { kind: "refused"; title: string; diagnostics: Diagnostic[] }
  | { kind: "empty"; title: string; hint: string };

export const NO_RESOURCES: Result = {
  kind: "empty",
  title: "No Control Plane resource yet",
  hint: "Paste a manifest, drop files on the page, or pick an example. For Compose or Kubernetes, choose Convert.",
};

export async function check(engine: Engine, work: Work): Promise<CheckReport> {
  const answer = await engine.ask(work, { tag: "check" });
  if (answer.tag === "report") return answer.val;
  return { files: [], diagnostics: answer.tag === "refused" ? answer.val : [], resources: 0, environments: [] };
}

export async function convert(engine: Engine, work: Work): Promise<Result> {
  if (work.files.every((file) => file.text.trim() === "")) {
    return { kind: "empty", title: "Nothing to convert yet", hint: "Paste a compose file or Kubernetes manifests." };
  }
  return ofMade(await engine.run((jobs) => jobs.convert(work)), "It cannot be converted");
}

function ofMade(made: Made, title: string): Result {
  return made.files.length > 0 ? { kind: "files", made } : { kind: "refused", title, diagnostics: made.diagnostics };
}

/** For every view but Convert, whose input is not checked as manifests. */
export async function view(engine: Engine, work: Work, report: CheckReport): Promise<Result> {
  if (work.view === "chart") {
    const charts = work.files.flatMap(
      ({ path }) =>
        /^(.*\/)?Chart\.yaml$/
          .exec(path)
          ?.slice(1)
          .map((folder) => folder ?? "") ?? [],
    );
    const [outermost] = charts.sort((one, other) => one.length - other.length);
    if (outermost === undefined) {
      return {
        kind: "empty",
        title: "There is no Chart.yaml",
        hint: "Drop a chart's folder on the page, or pick the example.",
      };
    }
    return ofMade(await engine.run((jobs) => jobs.template(work, outermost)), "The chart does not render");
  }
  if (report.resources === 0 && report.diagnostics.length === 0) return NO_RESOURCES;
  if (work.view === "findings") return { kind: "findings", report };

  const environment = report.environments.find((name) => name === work.environment) ?? report.environments[0];
  const options = { target: work.target, syntax: "yaml", environment } as const;
  const answer = await engine.ask(
    work,
    work.view === "graph" ? { tag: "graph", val: environment } : { tag: "render", val: options },
  );
  if (answer.tag === "graph") return { kind: "graph", layout: await engine.run((jobs) => jobs.layOut(answer.val)) };
  if (answer.tag === "files") return { kind: "files", made: { files: answer.val, diagnostics: [] } };
  return { kind: "refused", title: "Mend this first", diagnostics: answer.tag === "refused" ? answer.val : [] };
}
