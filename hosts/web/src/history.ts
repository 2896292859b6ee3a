// What the browser keeps: each tab's own work, and the last few that the user has edited in any tab.
// So no example, link or other tab writes over the only copy of something.
import { decode, encode } from "./format";
import type { Work } from "./work";

const KEY = "aileron-playground";
const MOST_KEPT = 5;

/** Storage may be turned off. Saving tells of that. */
function linesOf(storage: () => Storage): string[] {
  try {
    return storage().getItem(KEY)?.split("\n") ?? [];
  } catch {
    return [];
  }
}

function read(line: string): Work[] {
  try {
    return [decode(line) ?? []].flat();
  } catch {
    return [];
  }
}

/** The latest first. */
export function recentWork(): Work[] {
  return linesOf(() => localStorage).flatMap(read);
}

/** This tab's, or in a new tab the latest of any. */
export function lastWork(): Work | undefined {
  return linesOf(() => sessionStorage).flatMap(read)[0] ?? recentWork()[0];
}

/** `earlier` is what `work` was before its last edit, and has its place. It throws where storage is off or full. */
export function keep(work: Work, edit?: { earlier?: Work }): void {
  const line = encode(work);
  sessionStorage.setItem(KEY, line);
  if (edit === undefined) return;
  const replaced = [work, edit.earlier].map((each) => JSON.stringify(each?.files));
  const others = linesOf(() => localStorage).filter(
    (other) => !replaced.includes(JSON.stringify(read(other)[0]?.files ?? "")),
  );
  localStorage.setItem(KEY, [line, ...others].slice(0, MOST_KEPT).join("\n"));
}
