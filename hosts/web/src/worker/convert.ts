// A compose file or Kubernetes manifests, through the converter.
import type { Entry, Finding, Job } from "../generated/convert/convert";
import { ROOT, type Diagnostic, type Made } from "../types";
import type { Work } from "../work";
import { converter } from "./components";
import { Folder } from "./folder";

/** The way to a path from the top folder. */
function normal(path: string): string {
  return path
    .replace(`${ROOT}/`, "")
    .split("/")
    .filter((part) => !["", "."].includes(part))
    .join("/");
}

export async function convert({ files, org, gvc, target }: Work): Promise<Made> {
  const folder = new Folder(files, "");
  const entry = (path: string): [string, Entry] => {
    const bytes = folder.read(normal(path));
    return [
      path,
      bytes ? { tag: "file", val: bytes } : { tag: folder.below(normal(path)).length ? "folder" : "missing" },
    ];
  };
  const listing = (path: string): [string, string[]] => {
    const names = folder.below(normal(path)).filter((name) => /\.(ya?ml|json)$/i.test(name) && !/(^|\/)\./.test(name));
    return [path, names.sort().map((name) => `${path}/${name}`)];
  };
  const component = await converter();
  // Compose that is pasted over another file has that file's name.
  const only = files.length === 1 ? files[0]?.path : undefined;
  const job: Job = {
    ...{ listings: [], templates: [], variables: [], envFiles: [], profiles: [], isProject: false },
    paths: [only ?? "."],
    entries: [entry(only ?? ".")],
    workingFolder: ROOT,
    org: org || undefined,
    gvc: gvc || undefined,
    isCrd: target === "crd",
  };
  for (;;) {
    const outcome = component.convert(job);
    if (outcome.tag === "refused") return { files: [], diagnostics: outcome.val.map(diagnostic) };
    if (outcome.tag === "done") {
      const made = outcome.val.files.map(({ text }) => ({ path: "manifests.yaml", text }));
      return { files: made, diagnostics: outcome.val.findings.map(diagnostic) };
    }
    job.entries.push(...outcome.val.entries.map(entry));
    job.listings.push(...outcome.val.listings.map(listing));
  }
}

function diagnostic({ rule, isError, message, help, file, line, column, subject, path }: Finding): Diagnostic {
  const start = { line, column };
  const location = { file: line > 0 ? `${ROOT}/${normal(file)}` : "", span: { start, end: start } };
  return {
    location,
    severity: isError ? "error" : "warning",
    rule,
    message,
    help: help || undefined,
    resource: subject,
    path,
  };
}
