// The graph as a picture. Its attributes make a light one that stands alone, and the page's styles go over them.
import type { Child } from "../dom";
import type { Box, Layout, Point } from "../types";

const LINE = "#697386";
const FAINT = "#535c6e";

function shape(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

function box({ x, y, width, height }: Box, attributes: Record<string, string | number>): SVGElement {
  return shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 8, ...attributes });
}

/** Straight at both ends, and round at each point between them. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || next === undefined) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

export function picture({ graph, width, height, nodes, groups, edges }: Layout): SVGElement {
  const small = { class: "faint", fill: FAINT, "font-size": 11 };
  const arrow = shape("path", { class: "tip", d: "M0 0 8 4 0 8z", fill: LINE });
  const marker = shape(
    "marker",
    { id: "arrow", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, orient: "auto" },
    arrow,
  );
  const parts = [shape("defs", {}, marker), shape("rect", { class: "paper", width, height, fill: "#fff" })];
  for (const [name, place] of groups) {
    const corner = { x: place.x - place.width / 2 + 10, y: place.y - place.height / 2 + 16, "text-anchor": "start" };
    parts.push(
      box(place, { class: "group", fill: "#f3f5f9", stroke: "#d5dae3" }),
      shape("text", { ...small, ...corner }, name),
    );
  }
  for (const { points } of edges) {
    parts.push(
      shape("path", { class: "edge", d: curve(points), fill: "none", stroke: LINE, "marker-end": "url(#arrow)" }),
    );
  }
  for (const [index, { label }] of edges.entries()) {
    const halo = { class: "faint label", stroke: "#f9fafc", "stroke-width": 4, "paint-order": "stroke" };
    parts.push(shape("text", { ...small, ...halo, x: label.x, y: label.y + 4 }, graph.edges[index]?.label ?? ""));
  }
  for (const [index, place] of nodes.entries()) {
    const { kind = "", name = "", isDefined } = graph.nodes[index] ?? {};
    const look = isDefined
      ? { class: "node", stroke: "#2457d6", "stroke-dasharray": "none" }
      : { class: "node external", stroke: LINE, "stroke-dasharray": "4 3" };
    parts.push(
      box(place, { fill: "#fff", ...look }),
      shape("text", { ...small, x: place.x, y: place.y - 6 }, kind),
      shape("text", { class: "name", fill: "#1a2030", x: place.x, y: place.y + 13 }, name),
    );
  }
  const title = (index: number) => `${graph.nodes[index]?.kind} ${graph.nodes[index]?.name}`;
  const words = shape(
    "desc",
    {},
    graph.edges.map(({ start, end }) => `${title(start)} refers to ${title(end)}.`).join(" "),
  );
  const font = { "font-family": "ui-monospace, Menlo, Consolas, monospace", "font-size": 13, "text-anchor": "middle" };
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return shape(
    "svg",
    { role: "img", "aria-label": "The resources and their references", ...size, ...font },
    words,
    ...parts,
  );
}
