// The user's files, as the folder that the components think they are in.
import type { FolderEntry } from "../types";
import type { TextFile } from "../work";

export class Folder {
  readonly #texts: Map<string, string>;

  constructor(files: readonly TextFile[], root: string) {
    this.#texts = new Map(files.map(({ path, text }) => [root + path, text]));
  }

  read(path: string): Uint8Array | undefined {
    const text = this.#texts.get(path);
    return text === undefined ? undefined : new TextEncoder().encode(text);
  }

  /** The way to each file that is below a folder. */
  below(folder: string): string[] {
    const start = folder === "" || folder.endsWith("/") ? folder : `${folder}/`;
    return [...this.#texts.keys()].filter((path) => path.startsWith(start)).map((path) => path.slice(start.length));
  }

  list(folder: string): FolderEntry[] {
    const names = new Map(this.below(folder).map((path) => [path.split("/", 1).join(""), path.includes("/")]));
    return [...names].map(([name, isFolder]) => ({ name, isFolder }));
  }
}
