// Work as a link's fragment and as the browser's storage hold it: `v1=`, then its JSON, deflated, in base64url.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

import { BLANK, faultOfPath, isTooLarge, MOST_CHARACTERS, TARGETS, VIEWS, type TextFile, type Work } from "./work";

const VERSION = "1";
/** JSON may spell a character in six bytes, but no real file is all such characters. */
const MOST_BYTES = 3 * MOST_CHARACTERS;

export function encode(work: Work): string {
  const digits = btoa(strFromU8(deflateSync(strToU8(JSON.stringify(work))), true));
  return `v${VERSION}=${digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Anyone may have written it, so nothing is taken on trust. Other text gives nothing. Errors are for the user. */
export function decode(text: string): Work | undefined {
  const [, version, digits = ""] = /^v(\d+)=(.*)$/s.exec(text) ?? [];
  if (version === undefined) return undefined;
  if (version !== VERSION) throw new Error("It is from a later version of the playground.");
  try {
    const packed = strToU8(atob(digits.replaceAll("-", "+").replaceAll("_", "/")), true);
    return checked(JSON.parse(strFromU8(inflateSync(packed, { out: new Uint8Array(MOST_BYTES) }))));
  } catch (cause) {
    throw new Error("It is damaged, or was cut short.", { cause });
  }
}

function checked(json: unknown): Work {
  const fields = (value: unknown) => Object(value) as Record<string, unknown>;
  const given = fields(json);
  const files: TextFile[] = [];
  for (const { path, text } of Array.isArray(given.files) ? given.files.map(fields) : []) {
    if (typeof path !== "string" || typeof text !== "string" || faultOfPath(path, files)) throw new TypeError("files");
    files.push({ path, text });
    if (isTooLarge(files)) throw new RangeError("files");
  }
  const open = files.find((file) => file.path === given.open) ?? files[0];
  if (open === undefined) throw new TypeError("files");
  const word = (value: unknown) => (typeof value === "string" ? value.slice(0, 100) : "");
  const keyOf = <T extends object>(table: T, value: unknown) =>
    Object.keys(table).find((key) => key === value) as keyof T | undefined;
  return {
    files,
    open: open.path,
    folder: word(given.folder),
    view: keyOf(VIEWS, given.view) ?? BLANK.view,
    target: keyOf(TARGETS, given.target) ?? BLANK.target,
    environment: word(given.environment),
    org: word(given.org),
    gvc: word(given.gvc),
  };
}
