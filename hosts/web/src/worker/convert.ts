// A compose file or Kubernetes manifests, through the converter.
import type { Entry, Finding, Job } from "../generated/convert/convert";
import { ROOT, type Diagnostic, type Made } from "../types";
import type { Work } from "../work";
import { converter } from "./components";
import { Folder } from "./folder";

export async function convert({ files, open, folder: name, org, gvc, target }: Work): Promise<Made> {
  const [folder, workingFolder] = [new Folder(files, ""), `/${name || "app"}`];
  const normal = (path: string) =>
    (path.startsWith(`${workingFolder}/`) ? path.slice(workingFolder.length) : path)
      .split("/")
      .filter((part) => !["", "."].includes(part))
      .join("/");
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
  // A compose file may have any name, but only those of Compose's own make a folder a project.
  const isProject = component.composeNames().some((path) => folder.read(path));
  const isCompose = files.some(({ path, text }) => path === open && /^services:/m.test(text));
  const path = isCompose && !isProject ? open : ".";
  const job: Job = {
    ...{ listings: [], templates: [], variables: [], envFiles: [], profiles: [], isProject: false },
    paths: [path],
    entries: [entry(path)],
    workingFolder,
    org: org || undefined,
    gvc: gvc || undefined,
    isCrd: target === "crd",
  };
  const diagnostic = (finding: Finding) => diagnosticOf({ ...finding, file: normal(finding.file) });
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

function diagnosticOf({ rule, isError, message, help, file, line, column, subject, path }: Finding): Diagnostic {
  const start = { line, column };
  const location = { file: line > 0 ? `${ROOT}/${file}` : "", span: { start, end: start } };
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
