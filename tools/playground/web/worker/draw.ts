/** Lays out one graph of a module. */
import { type EdgeLabel, type GraphLabel, Graph as Layout, layout, type NodeLabel } from "@dagrejs/dagre";
import { type Graph, graphsOf, loadModule, optimize } from "@wyrm/driver";
import { type Drawing, drawingFont, type Jobs } from "../protocol.ts";
import { contentOf } from "./source.ts";

/** Beyond these, dagre is slow and the picture is of no use. */
const MAX_NODES = 400;
const MAX_EDGES = 1000;
const MAX_LINES = 60;
const MAX_LINE_LENGTH = 90;
const MAX_LABEL_LENGTH = 30;
const LOOP_SIZE = 26;

export const draw: Jobs["draw"] = async ({ source, passes, kind, title }) => {
  const { module, warnings } = loadModule(await contentOf(source), { fileName: source.name });
  if (passes !== null) optimize(module, { ...passes, extensions: true });
  const graphs = graphsOf(module, kind);
  const graph = graphs.find((each) => each.title === title) ?? graphs[0];
  const titles = graphs.flatMap((each) => each.title ?? []);
  return { warnings, titles, title: graph?.title ?? "", drawing: drawingOf(graph) };
};

/** A string says why there is none. */
function drawingOf(graph: Graph | undefined): Drawing | string {
  if (graph === undefined || graph.nodes.length === 0) return "This module has no function to draw.";
  const { nodes, edges } = graph;
  if (nodes.length <= MAX_NODES && edges.length <= MAX_EDGES) return layOut(graph);
  return `With ${nodes.length} nodes and ${edges.length} edges, this is too large to draw here. wyrm graph writes it for Graphviz.`;
}

const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

function shorten(lines: readonly string[]): string[] {
  const hidden = lines.length - MAX_LINES + 1;
  const kept = hidden > 1 ? lines.toSpliced(MAX_LINES / 2, hidden, `  ; … ${hidden} more lines`) : lines;
  return kept.map((line) => clip(line, MAX_LINE_LENGTH));
}

function layOut(graph: Graph): Drawing {
  const { characterWidth, lineHeight, padding } = drawingFont;
  const placed = new Layout<GraphLabel, NodeLabel, EdgeLabel & { text: string }>();
  placed.setGraph({ marginx: 16, marginy: 16, ranksep: 36, nodesep: 28 });
  const labels = graph.nodes.map(shorten);
  for (const [index, lines] of labels.entries()) {
    const width = Math.max(...lines.map(({ length }) => length)) * characterWidth + 2 * padding;
    placed.setNode(`${index}`, { width, height: lines.length * lineHeight + 2 * padding });
  }
  for (const { from, to, label } of graph.edges) {
    // Cases of a switch that share a target share an edge.
    const earlier = placed.edge(`${from}`, `${to}`)?.text;
    const text = clip(earlier ? `${earlier}, ${label}` : label, MAX_LABEL_LENGTH);
    const width = text.length * characterWidth + (from === to ? LOOP_SIZE : 0);
    placed.setEdge(`${from}`, `${to}`, { text, width, height: text ? lineHeight : 0 });
  }
  layout(placed);
  const { width = 0, height = 0 } = placed.graph();
  return {
    width,
    height,
    nodes: labels.map((lines, index) => {
      const { x, y, width, height } = placed.node(`${index}`);
      return { x: x! - width / 2, y: y! - height / 2, width, height, lines };
    }),
    edges: placed.edges().map((ends) => {
      const { points, x = 0, y = 0, text } = placed.edge(ends);
      return ends.v === ends.w ? loopAt(placed.node(ends.v), text) : { points: points!, label: { x, y, text } };
    }),
  };
}

/** dagre leaves room on the right for an edge from a node to itself, but its points do not lead back to the node. */
function loopAt(node: NodeLabel, text: string): Drawing["edges"][number] {
  const [left, y] = [node.x! + node.width / 2, node.y!];
  const [right, top, bottom] = [left + LOOP_SIZE, y - LOOP_SIZE / 2, y + LOOP_SIZE / 2];
  const points = [
    { x: left, y: bottom },
    { x: right, y: bottom },
    { x: right, y: top },
    { x: left, y: top },
  ];
  return { points, label: { x: right + ((text.length + 1) * drawingFont.characterWidth) / 2, y, text } };
}
