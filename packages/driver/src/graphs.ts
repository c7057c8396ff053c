/** The graphs of a module. Labels spell names as IR text does, so they hold printable ASCII only. */
import { CallGraph } from "@wyrm/analyses";
import { type BasicBlock, DominatorTree, type Instruction, type IrFunction, type Module } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { printModule } from "@wyrm/ir-text";

/** Control flow, dominator trees, or calls. */
export type GraphKind = "cfg" | "dom" | "calls";

/** A graph with no layout, as plain data. Its labels are text, which a drawing must escape for its own format. */
export interface Graph {
  /** The function, such as `@main`, or null for the calls of a module. */
  readonly title: string | null;
  /** The lines of each node's label. */
  readonly nodes: readonly (readonly string[])[];
  /** The ends are indices into `nodes`. The label says when the edge is taken, or is empty. */
  readonly edges: readonly { readonly from: number; readonly to: number; readonly label: string }[];
}

type Edge = Graph["edges"][number];

/**
 * One graph for each of `functions` that has a body, in the order of the module, or for `"calls"` one graph of the
 * calls to and from them. It takes a verified module.
 */
export function graphsOf(
  module: Module,
  kind: GraphKind,
  functions: readonly IrFunction[] = module.functions,
): Graph[] {
  const chosen = new Set(functions);
  const titles = functionTitles(module);
  if (kind === "calls") return [callsOf(module, chosen, titles)];
  const texts = printModule(module, { extensions: true }).matchAll(/^define .*\n([\s\S]*?)\n\}$/gm);
  return module.functions.flatMap((fn) => {
    if (fn.isDeclaration) return [];
    const body: string = texts.next().value![1]!;
    if (!chosen.has(fn)) return [];
    const blocks = blockLines(fn, body);
    const nodes = kind === "cfg" ? blocks : blocks.map(([label]) => [label!.slice(0, -1)]);
    return { title: titles.get(fn)!, nodes, edges: kind === "cfg" ? flowEdges(fn) : dominatorEdges(fn) };
  });
}

/** Unnamed functions are numbered after all other unnamed globals. */
function functionTitles({ variables, aliases, ifuncs, functions }: Module): Map<IrFunction, string> {
  let number = [...variables, ...aliases, ...ifuncs].filter(({ name }) => name === "").length;
  return new Map(functions.map((fn) => [fn, `@${fn.name === "" ? number++ : quoteName(fn.name)}`]));
}

/** For each block, its label and then its instructions. */
function blockLines(fn: IrFunction, body: string): string[][] {
  const entryLabel = fn.entry!.name === "" ? `${fn.arguments.filter(({ name }) => name === "").length}:\n` : "";
  return (entryLabel + body).split("\n\n").map((block) => {
    const [label, ...instructions] = block.split("\n");
    return [/^(?:"[^"]*"|[^:]*):/.exec(label!)![0], ...instructions];
  });
}

function indicesOf<Node>(nodes: readonly Node[]): Map<Node, number> {
  return new Map(nodes.map((node, index) => [node, index]));
}

function flowEdges({ blocks }: IrFunction): Edge[] {
  const indices = indicesOf<BasicBlock>(blocks);
  return blocks.flatMap(({ successors, terminator }, from) => {
    const labels = edgeLabels(terminator!);
    return successors.map((successor, i) => ({ from, to: indices.get(successor)!, label: labels[i] ?? "" }));
  });
}

function edgeLabels(terminator: Instruction): readonly string[] {
  switch (terminator.opcode) {
    case "br":
      return terminator.condition === null ? [] : ["true", "false"];
    case "switch":
      return ["default", ...terminator.cases.map(({ value }) => String(value.signed))];
    case "invoke":
      return ["", "unwind"];
    default:
      return [];
  }
}

function dominatorEdges(fn: IrFunction): Edge[] {
  const tree = new DominatorTree(fn);
  const indices = indicesOf(fn.blocks);
  return fn.blocks.flatMap((block, to) => {
    const parent = tree.immediateDominator(block);
    return parent === null ? [] : { from: indices.get(parent)!, to, label: "" };
  });
}

/** Null stands for whatever a call through a pointer may reach. */
function callsOf(module: Module, chosen: ReadonlySet<IrFunction | null>, titles: Map<IrFunction, string>): Graph {
  const graph = new CallGraph(module);
  const functions = module.functions.filter((fn) => !fn.isIntrinsic);
  const calls = functions
    .flatMap((fn) =>
      [...graph.calleesOf(fn), ...(graph.hasIndirectCall(fn) ? [null] : [])].map((callee) => [fn, callee]),
    )
    .filter((ends) => ends.some((end) => chosen.has(end)));
  const nodes = [...new Set([...functions.filter((fn) => chosen.has(fn)), ...calls.flat()])];
  const indices = indicesOf<IrFunction | null | undefined>(nodes);
  return {
    title: null,
    nodes: nodes.map((fn) => [fn === null ? "(indirect)" : titles.get(fn)!]),
    edges: calls.map(([caller, callee]) => ({ from: indices.get(caller)!, to: indices.get(callee)!, label: "" })),
  };
}
