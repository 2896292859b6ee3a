// All that the user has typed and chosen.

export const VIEWS = { findings: "Findings", render: "Render", graph: "Graph", chart: "Chart", convert: "Convert" };
export const TARGETS = {
  cpln: "cpln form",
  crd: "Kubernetes form",
  terraform: "Terraform",
  typescript: "Pulumi, TypeScript",
  python: "Pulumi, Python",
  go: "Pulumi, Go",
  csharp: "Pulumi, C#",
};

export const MOST_FILES = 1000;
export const MOST_CHARACTERS = 4 << 20;

export type View = keyof typeof VIEWS;

export interface TextFile {
  readonly path: string;
  readonly text: string;
}

export interface Work {
  /** There is at least one. */
  readonly files: readonly TextFile[];
  /** The path of the file in the editor. */
  readonly open: string;
  /** The one that was dropped, if any. Compose names a project after it. */
  readonly folder: string;
  readonly view: View;
  readonly target: keyof typeof TARGETS;
  /** One of the project's. Empty is its first. */
  readonly environment: string;
  readonly org: string;
  readonly gvc: string;
}

export const BLANK: Work = {
  files: [{ path: "manifests.yaml", text: "" }],
  open: "manifests.yaml",
  folder: "",
  view: "findings",
  target: "crd",
  environment: "",
  org: "demo",
  gvc: "shop",
};

/** Why a file cannot have this name among these others, if there is a reason. */
export function faultOfPath(path: string, others: readonly TextFile[]): string | undefined {
  if (path.length > 300 || /[\p{Cc}\\:]/u.test(path) || path.split("/").some((part) => /^\.{0,2}$/.test(part))) {
    return "Write a name such as web.yaml, or templates/web.yaml.";
  }
  const clashes = (other: string) => `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`);
  return others.some((other) => clashes(other.path)) ? "Another file or folder has that name." : undefined;
}

export function isTooLarge(files: readonly TextFile[]): boolean {
  return files.length > MOST_FILES || files.reduce((sum, file) => sum + file.text.length, 0) > MOST_CHARACTERS;
}

export const TOO_LARGE = `The page takes ${MOST_FILES} files and ${MOST_CHARACTERS >> 20} MiB at most. The CLI takes more.`;

export function openFile(work: Work): TextFile {
  return work.files.find((file) => file.path === work.open) ?? { path: work.open, text: "" };
}
