/**
 * What the printer makes of each statement of a source. Attribute groups are written out, and metadata, types and
 * globals keep the source's numbers, so that any line can stand in the source's text.
 */
import { AttributeList, IrError, type IrFunction, type Module, type Release } from "@wyrm/ir-core";
import { allNodes } from "@wyrm/ir-core/internal";
import { printModule } from "@wyrm/ir-text";
import { NOWHERE, nameDefinedBy, type Source } from "./source.ts";

export interface Line {
  /** The statement that it comes from. Several lines of a body may come from one. */
  readonly at: number;
  readonly text: string;
  /** For the label of a block that the source has, labelled or not: the statement of its first instruction. */
  readonly blockStart?: number;
  readonly body?: Line[];
  /** True for metadata that nothing reaches. */
  readonly isUnused?: boolean;
}

export interface Listing {
  readonly entities: readonly Line[];
  /** Equal for two modules that differ only in the order of their declarations and types. */
  readonly digest: readonly string[];
}

/** Starts the names that are made up for printing. */
const MARK = "wyrm.listed.";
const MARKED_NUMBER = /(?<=[%@])wyrm\.listed\.(?=\d)/g;
const GROUP_USE = /"[^"]*"|#\d+/g;
const NODE_USE = /"[^"]*"|!\d+/g;

/** The source's module is of no use afterwards. */
export function listingOf(source: Source, release: Release): Listing {
  const { module } = source;
  const functions = [...module.functions];
  const symbols = [...module.variables, ...module.aliases, ...module.ifuncs];
  prepare(source);
  // A last declaration names every node. That tells the number of each, and those above its own are unused.
  const nodes = allNodes(module).flatMap(({ kind, node }) => (kind === "DIExpression" ? [] : [node]));
  const { context } = module;
  module.addFunction(MARK, context.functionType(context.void, [])).setMetadata("all", module.tuple(nodes, true));
  const lines = printedLines(module, release);
  const [last] = lines.splice(
    lines.findIndex((line) => line.startsWith("declare !all ") && line.includes(MARK)),
    1,
  );
  const usedCount = Number(/!(\d+)/.exec(last!)![1]);
  const bodies = lines.filter((line) => /^!\d/.test(line)).map((line) => line.slice(line.indexOf("= ") + 2));
  const printed = lines.filter((line) => !/^!\d/.test(line));

  let nextNumber = source.statements.reduce((max, { text }) => Math.max(max, +(/^!(\d+)/.exec(text)?.[1] ?? -1)), -1);
  const names: (string | null)[] = [];
  for (const [index, number] of (bodies[usedCount]!.match(/\d+/g) ?? []).entries()) {
    const name = source.nodeNames.get(nodes[index]!);
    if (name !== undefined) names[Number(number)] = name;
  }
  for (const number of bodies.keys()) {
    const isUnwritable = names[number] === null && bodies[number]!.startsWith("distinct");
    if (number !== usedCount && (names[number] === undefined || isUnwritable)) names[number] = `!${++nextNumber}`;
  }
  const withNames = (text: string): string =>
    text.replace(NODE_USE, (use) =>
      use[0] === '"' ? use : (names[+use.slice(1)] ?? withNames(bodies[+use.slice(1)]!)),
    );

  const definitions = new Map<string, number>();
  for (const [at, { kind, text }] of source.statements.entries()) {
    if (kind === "entity") definitions.set(nameDefinedBy(text), at);
  }
  const named = (text: string): Line => ({ at: definitions.get(nameDefinedBy(text)) ?? NOWHERE, text });
  const entities: Line[] = [];
  const rest = printed.map(withNames).values();
  let [symbolCount, functionCount] = [0, 0];
  for (const text of rest) {
    if (text.startsWith("@")) {
      entities.push({ at: source.indexAt(symbols[symbolCount++]!.sourceOffset), text });
    } else if (/^de(?:clare|fine) /.test(text)) {
      const fn = functions[functionCount++]!;
      const header = { at: source.indexAt(fn.sourceOffset), text: text.replace(/ \{$/, "") };
      entities.push(fn.isDeclaration ? header : { ...header, body: bodyOf(fn, source, () => rest.next().value!) });
    } else if (text !== "}") {
      entities.push(named(text));
    }
  }
  names.forEach((name, number) => {
    if (name !== null)
      entities.push({ ...named(`${name} = ${withNames(bodies[number]!)}`), isUnused: number > usedCount });
  });
  const isLoose = (line: string): boolean => /^(?:declare |[%$])/.test(line);
  const digest = [printed.filter((line) => !isLoose(line)), printed.filter(isLoose).sort(), bodies.slice(0, usedCount)];
  return { entities, digest: digest.flat() };
}

function prepare(source: Source): void {
  const { module } = source;
  const number = <T extends { name: string; sourceOffset: number }>(items: readonly T[]): [T, string][] => {
    let last = -1;
    const place = ({ sourceOffset }: T): number => (sourceOffset < 0 ? source.text.length : sourceOffset);
    const unnamed = items.filter(({ name }) => name === "").sort((a, b) => place(a) - place(b));
    return unnamed.map((item) => {
      last = Number(/^[%@](\d+)/.exec(source.text.slice(place(item), place(item) + 12))?.[1] ?? last + 1);
      return [item, MARK + last];
    });
  };
  for (const [struct, name] of number(module.structs)) module.renameStruct(struct, name);
  for (const [global, name] of number(module.globals)) global.name = name;
  // Every reader gives an intrinsic its attributes, whatever the text says.
  for (const fn of module.functions) if (fn.isIntrinsic && fn.isDeclaration) fn.attributes = AttributeList.empty;
}

/** One line for each statement, without comments, and with attributes in place of groups. */
function printedLines(module: Module, release: Release): string[] {
  let text: string;
  try {
    text = printModule(module, { extensions: true, release });
  } catch (error) {
    // The source may be newer than the release, or not yet upgraded.
    if (!(error instanceof IrError)) throw error;
    text = printModule(module, { extensions: true });
  }
  const groups = new Map<string, string>();
  for (const [, name, items] of text.matchAll(/^attributes (#\d+) = \{ (.*) \}$/gm)) {
    groups.set(name!, items!.replace(/\balignstack=(\d+)/, "alignstack($1)"));
  }
  return text
    .replace(MARKED_NUMBER, "")
    .split(/\n(?! {4}(?!#dbg_)| {2}\])/)
    .filter((line) => line !== "" && !/^(?:;|(?:attributes|source_filename|module) )/.test(line))
    .map((line) => line.replace(/^((?:"[^"]*"|[^\s"]+):) +;.*/, "$1").trimStart())
    .map((line) => line.replace(GROUP_USE, (use) => groups.get(use) ?? use));
}

function bodyOf(fn: IrFunction, source: Source, nextLine: () => string): Line[] {
  const lines: Line[] = [];
  for (let block = fn.entry; block !== null; block = block.next) {
    const blockStart = source.blockStarts.get(block);
    if (block !== fn.entry || block.name !== "") {
      const isLabelled = blockStart !== undefined && source.statements[blockStart - 1]!.kind === "label";
      lines.push({ at: isLabelled ? blockStart - 1 : NOWHERE, text: nextLine(), blockStart });
    }
    for (let at = block.first; at !== null; at = at.next) {
      for (const { sourceOffset } of [...at.debugRecords, at]) {
        lines.push({ at: source.indexAt(sourceOffset), text: nextLine() });
      }
    }
  }
  return lines;
}
