// Starts the page, from a link, the last work or the first example.
import { button, byId, element, notify } from "./dom";
import { EXAMPLES, FIRST, isExample } from "./examples";
import { connectFileControls } from "./file-controls";
import { Playground } from "./playground";
import { decode, encode, load, UnreadableWork } from "./stored";
import { connectTheme } from "./theme";
import type { Work } from "./work";

/** What the engine puts in the place of a secret value. */
const MASK = "(sensitive)";
const MASK_NOTE = `Secret values were left out, and read ${MASK}.`;

function attempt(what: string, read: () => Work | undefined): Work | undefined {
  try {
    return read();
  } catch (error) {
    // Storage that is turned off is told of when there is something to store.
    if (error instanceof UnreadableWork) notify(`${what} cannot be opened. ${error.message}`);
    return undefined;
  }
}

const linked = () => attempt("This link", () => decode(location.hash.slice(1)));
const maskNote = ({ files }: Work) => (files.some((file) => file.text.includes(MASK)) ? MASK_NOTE : "");

connectTheme();
const [own, shared] = [attempt("Your last work", load), linked()];
const playground = new Playground(shared ?? own ?? FIRST.work, shared?.files);
connectFileControls(playground);

if (shared && own && !isExample(own)) {
  const back = () => playground.replace(own, "This is your own work again.");
  notify(`This is from a link, and an edit replaces your own work. ${maskNote(shared)}`, button("Back to mine", back));
} else if (maskNote(playground.work)) {
  notify(MASK_NOTE);
}

addEventListener("hashchange", () => {
  const work = linked();
  if (work) playground.replace(work, `Opened the link. ${maskNote(work)}`);
});

for (const { title, about, work } of EXAMPLES) {
  const choose = () => {
    byId("example-list").hidePopover();
    if (isExample(playground.work)) playground.update(work);
    else playground.replace(work, "The example has replaced your files.");
  };
  byId("example-list").append(
    element("button", { type: "button", onclick: choose }, element("strong", {}, title), about),
  );
}

async function share(): Promise<void> {
  const [work, masked] = await playground.withoutSecrets(playground.work);
  const link = new URL(`#${encode(work)}`, location.href).href;
  const field = element("input", { value: link, readOnly: true, ariaLabel: "The link", onfocus: () => field.select() });
  const copied = await navigator.clipboard?.writeText(link).then(
    () => "The link is copied.",
    () => undefined,
  );
  const secrets = masked.length ? `Secret values in ${masked.join(", ")} are left out.` : "It holds all of your files.";
  notify(`${copied ?? "Here is the link."} ${secrets}`, field);
}

byId("share").onclick = () =>
  share().catch(() => notify("There is no link, since the secret values could not be taken out."));
