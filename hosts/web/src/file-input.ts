// Files that are picked, or dropped with their folders.
import { faultOfPath, MOST_CHARACTERS, MOST_FILES, TOO_LARGE, type TextFile } from "./work";

export interface Opened {
  files: TextFile[];
  /** The names of those that are not text. */
  passedOver: string[];
  /** The name of the one that they are all in. */
  folder?: string;
}

/** Its message is for the user. */
export class TooMuch extends Error {}

export function picked(list: FileList): Promise<Opened> {
  return readAll([...list].map((file) => [file.name, file]));
}

export async function dropped({ items }: DataTransfer): Promise<Opened> {
  const found: [string, File][] = [];
  const entries: FileSystemEntry[] = [];
  // The items are gone after the first `await`.
  for (const item of items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) entries.push(entry);
    else if (file) found.push([file.name, file]);
  }
  const top = entries.length === 1 && entries[0]?.isDirectory ? entries[0].fullPath : "";
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push([entry.fullPath.slice(top.length + 1), file]);
    } else if (![".git", "node_modules"].includes(entry.name)) {
      entries.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
    }
    if (entries.length > 2 * MOST_FILES) throw new TooMuch(TOO_LARGE);
  }
  return { ...(await readAll(found)), folder: top.slice(1) || undefined };
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, all] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return all;
    all.push(...some);
  }
}

async function readAll(found: [string, File][]): Promise<Opened> {
  if (found.reduce((sum, [, file]) => sum + file.size, 0) > 4 * MOST_CHARACTERS) throw new TooMuch(TOO_LARGE);
  const opened: Opened = { files: [], passedOver: [] };
  for (const [path, file] of found.sort(([one], [other]) => (one < other ? -1 : 1))) {
    const text = await read(file);
    if (text.includes("\0") || text.includes("\ufffd") || faultOfPath(path, opened.files)) opened.passedOver.push(path);
    else opened.files.push({ path, text });
  }
  return opened;
}

/** Unlike `File.text`, this heeds the byte order mark of UTF-16. */
function read(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result as string), onerror: reject });
    reader.readAsText(file);
  });
}
