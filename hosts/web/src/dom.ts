// Making elements. A string is always a text node, and never markup.

export type Child = Node | string;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(
  label: string,
  onclick: () => void,
  properties: Partial<HTMLButtonElement> = {},
): HTMLButtonElement {
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** One that `index.html` has. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A message, with what it has in backquotes as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

export function select(
  label: string,
  choices: [string, string][],
  chosen: string,
  choose: (value: string) => void,
): HTMLElement {
  const options = choices.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  const list = element("select", { onchange: () => choose(list.value) }, ...options);
  return element("label", {}, label, list);
}

/** Fills a tab list, whose arrow keys move from tab to tab. */
export function tabs(
  list: HTMLElement,
  choices: [string, Child[]][],
  chosen: string,
  choose: (value: string) => void,
): void {
  const hadFocus = list.contains(document.activeElement);
  const all = choices.map(([value, label]) => {
    const state = { role: "tab", ariaSelected: `${value === chosen}`, tabIndex: value === chosen ? 0 : -1 };
    return element("button", { type: "button", onclick: () => choose(value), ...state }, ...label);
  });
  const at = choices.findIndex(([value]) => value === chosen);
  list.onkeydown = (event) => {
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all.at(next)?.click();
  };
  list.replaceChildren(...all);
  const [outer, own] = [list, all[at] ?? list].map((each) => each.getBoundingClientRect());
  if (outer && own) list.scrollLeft += Math.min(0, own.left - outer.left) + Math.max(0, own.right - outer.right);
  if (hadFocus) all[at]?.focus();
}

/** Tells the user of something, until they dismiss it or there is other news. */
export function notify(text: string, ...extras: Child[]): void {
  const notice = byId("notice");
  const dismiss = button("Dismiss", () => notice.replaceChildren());
  const hadFocus = notice.contains(document.activeElement);
  notice.replaceChildren(element("p", {}, text), element("div", { className: "controls" }, ...extras, dismiss));
  if (hadFocus) dismiss.focus();
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
