/** Graphs as Graphviz or Mermaid. Nodes are known by numbers, so a name is never anything but the text of a label. */
import { IrError, type IrFunction, type Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { graphsOf } from "../../graphs.ts";
import type { Drawing } from "../tasks.ts";

interface Syntax {
  readonly open: string;
  readonly close: string;
  readonly openFrame: (id: string, title: string) => string;
  readonly closeFrame: string;
  readonly node: (id: string, lines: readonly string[]) => string;
  readonly edge: (from: string, to: string, label: string) => string;
}

/** Graphviz reads entities such as `&lt;` even between quotes. */
const forDot = (text: string): string => text.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");

/** Mermaid reads HTML, Markdown, formulas and its own directives in a label, so all but plain characters are coded. */
const forMermaid = (text: string): string => text.replace(/[^a-z\d .,=@]/gi, (mark) => `#${mark.charCodeAt(0)};`);

/** Graphviz refuses a quoted string of over 16 KB, but joins shorter ones. */
const DOT_PIECE = /.{1,2000}/g;

function dotLabel(lines: readonly string[]): string {
  const pieces = lines.map((line) => line.match(DOT_PIECE)!.map(forDot).join('" + "'));
  return `"${lines.length === 1 ? pieces[0] : `${pieces.join('\\l"\n      + "')}\\l`}"`;
}

const syntaxes: Record<"dot" | "mermaid", Syntax> = {
  dot: {
    open: 'digraph {\n  node [shape=box, fontname="monospace"];\n',
    close: "}\n",
    openFrame: (id, title) => `  subgraph cluster_${id} {\n    label=${dotLabel([title])};\n`,
    closeFrame: "  }\n",
    node: (id, lines) => `    ${id} [label=${dotLabel(lines)}];\n`,
    edge: (from, to, label) => `    ${from} -> ${to}${label && ` [label=${dotLabel([label])}]`};\n`,
  },
  mermaid: {
    open: "flowchart TD\n",
    close: "",
    openFrame: (id, title) => `  subgraph ${id} ["${forMermaid(title)}"]\n`,
    closeFrame: "  end\n",
    node: (id, lines) => `    ${id}["${lines.map(forMermaid).join("<br>")}"]\n`,
    edge: (from, to, label) => `    ${from} -->${label && `|"${forMermaid(label)}"|`} ${to}\n`,
  },
};

function functionNamed(module: Module, name: string, needsBody: boolean): IrFunction {
  const fn = module.getFunction(name);
  if (fn && !(needsBody && fn.isDeclaration)) return fn;
  throw new IrError("invalid", null, `this module ${fn ? "only declares" : "has no function"} @${quoteName(name)}`);
}

/** The drawing, in pieces. */
export function draw(module: Module, drawing: Drawing, format: keyof typeof syntaxes): string[] {
  const { open, close, openFrame, closeFrame, node, edge } = syntaxes[format];
  const functions = drawing.function?.map((name) => functionNamed(module, name, drawing.graph !== "calls"));
  const pieces = graphsOf(module, drawing.graph, functions).map(({ title, nodes, edges }, number) => {
    const id = (index: number): string => `g${number}n${index}`;
    const body =
      nodes.map((lines, index) => node(id(index), lines)).join("") +
      edges.map(({ from, to, label }) => edge(id(from), id(to), label)).join("");
    return title === null ? body : openFrame(`g${number}`, title) + body + closeFrame;
  });
  return [open, ...pieces, close];
}
