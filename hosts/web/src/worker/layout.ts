// Where each part of a graph goes. A large one takes seconds, so this is the worker's job.
import { Graph, layout } from "@dagrejs/dagre";

import type { Box, Layout, Point, ResourceGraph } from "../types";

/** In pixels, for the picture's fonts, which are monospaced. */
const CHARACTER = 7.9;
const SMALL_CHARACTER = 6.7;

export function layOut(graph: ResourceGraph): Layout {
  const dagre = new Graph({ compound: true, multigraph: true });
  dagre.setGraph({ rankdir: "LR", nodesep: 20, ranksep: 24, edgesep: 12, marginx: 16, marginy: 16 });
  const groups = [...new Set(graph.nodes.map((node) => node.group).filter(Boolean))];
  for (const [index, { kind, name, group }] of graph.nodes.entries()) {
    dagre.setNode(`${index}`, {
      width: Math.max(name.length * CHARACTER, kind.length * SMALL_CHARACTER) + 28,
      height: 48,
    });
    if (group) dagre.setNode(`in ${groups.indexOf(group)}`, {}).setParent(`${index}`, `in ${groups.indexOf(group)}`);
  }
  const edges = graph.edges.map(({ start, end, label }, index) => {
    const edge = { v: `${start}`, w: `${end}`, name: `${index}` };
    dagre.setEdge(edge, { width: label.length * SMALL_CHARACTER, height: 14, labelpos: "c" });
    return edge;
  });
  layout(dagre);
  const { width, height } = dagre.graph() as Box;
  return {
    graph,
    width,
    height,
    nodes: graph.nodes.map((_, index) => dagre.node(`${index}`) as Box),
    groups: groups.map((group, index) => [group, dagre.node(`in ${index}`) as Box]),
    edges: edges
      .map((edge) => dagre.edge(edge) as Point & { points: Point[] })
      .map(({ x, y, points }) => ({ points, label: { x, y } })),
  };
}
