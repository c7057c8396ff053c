/**
 * The `.debug_info` section in DWARF 4: functions and inlined calls, without variables or types.
 * An object has one unit, named after the module's first, because assembly text can have only one line table.
 */
import { type DINode, dwarf, type IrFunction, isNode, type Module } from "@wyrm/ir-core";
import { Fragment } from "../object/fragment.ts";
import type { ObjectWriter, Section } from "../object/sections.ts";
import type { ObjectSymbol, Position, SymbolTable } from "../object/symbols.ts";
import { type InlinedCall, SourceMap, type Subprogram, withoutZeros } from "./source-map.ts";

type Unit = DINode<"DICompileUnit">;

const form = {
  address: 0x01,
  u16: 0x05,
  u32: 0x06,
  string: 0x08,
  u8: 0x0b,
  flag: 0x0c,
  leb: 0x0f,
  entry: 0x13,
  offset: 0x17,
};
const attributes = {
  name: [0x03, form.string],
  lines: [0x10, form.offset],
  start: [0x11, form.address],
  size: [0x12, form.u32],
  language: [0x13, form.u16],
  directory: [0x1b, form.string],
  inline: [0x20, form.u8],
  producer: [0x25, form.string],
  origin: [0x31, form.entry],
  file: [0x3a, form.leb],
  line: [0x3b, form.leb],
  external: [0x3f, form.flag],
  ranges: [0x55, form.offset],
  callColumn: [0x57, form.leb],
  callFile: [0x58, form.leb],
  callLine: [0x59, form.leb],
  linkageName: [0x6e, form.string],
} as const;

type Shape = readonly [tag: number, hasChildren: 0 | 1, ...attributes: (keyof typeof attributes)[]];

/** The kinds of entry. Each one's code is its index plus 1. */
const shapes: readonly Shape[] = [
  [0x11, 1, "producer", "language", "name", "directory", "lines", "start", "ranges"],
  [0x2e, 1, "name", "file", "line", "external", "start", "size"],
  [0x2e, 1, "linkageName", "name", "file", "line", "external", "start", "size"],
  [0x2e, 0, "name", "file", "line", "inline"],
  [0x2e, 0, "linkageName", "name", "file", "line", "inline"],
  [0x1d, 1, "origin", "ranges", "callFile", "callLine", "callColumn"],
];
const codes = { unit: 1, function: 2, inlinedFunction: 4, inlinedCall: 6 };
const WITH_LINKAGE_NAME = 1;
const END_OF_CHILDREN = 0;

function isEmitted(unit: unknown): unit is Unit {
  return isNode(unit, "DICompileUnit") && unit.get("emissionKind") !== dwarf("NoDebug");
}

/** Null for a function that is to have no debug information. */
export function subprogramOf(fn: IrFunction): Subprogram | null {
  const subprogram = fn.getMetadata("dbg");
  return isNode(subprogram, "DISubprogram") && isEmitted(subprogram.get("unit")) ? subprogram : null;
}

export class DebugInfoWriter {
  readonly sources: SourceMap;
  private readonly info = new Fragment();
  private readonly functionRanges = new Fragment();
  private readonly callRanges = new Fragment();
  private readonly starts: Readonly<Record<"abbrev" | "line" | "functionRanges" | "callRanges", ObjectSymbol>>;
  /** The offset of the entry that describes each function that was inlined. */
  private readonly origins = new Map<Subprogram, number>();

  constructor(module: Module, symbols: SymbolTable, first: Subprogram) {
    const unit = module.namedMetadata.get("llvm.dbg.cu")?.find(isEmitted) ?? (first.get("unit") as Unit);
    const file = unit.get("file") as DINode<"DIFile">;
    const start = (): ObjectSymbol => symbols.temporary("debug");
    this.starts = { abbrev: start(), line: start(), functionRanges: start(), callRanges: start() };
    this.sources = new SourceMap(file.get("directory"));
    const { info, starts } = this;
    info.u32(0); // the length, which is set at the end
    info.u16(4); // version
    info.address(4, starts.abbrev);
    info.u8(8); // the size of an address
    info.u8(codes.unit);
    this.string(unit.get("producer"));
    info.u16(unit.get("language"));
    this.string(file.get("filename"));
    this.string(file.get("directory"));
    info.address(4, starts.line);
    info.u64(0);
    info.address(4, starts.functionRanges);
  }

  /** Describes the function whose locations `sources` has just seen. */
  addFunction(
    subprogram: Subprogram,
    symbol: ObjectSymbol,
    [start, end]: readonly [Position, Position],
    positionOf: (label: number) => Position,
  ): void {
    const { info } = this;
    const calls = inOrder(this.sources.outermostCalls);
    for (const call of calls) if (call !== null && !this.origins.has(call.callee)) this.addOrigin(call.callee);
    this.beginSubprogram(codes.function, subprogram);
    info.u8(symbol.isLocal ? 0 : 1);
    info.address(8, start.symbol, start.offset);
    info.distance(start, end);
    addRange(this.functionRanges, start, end);
    for (const call of calls) {
      if (call === null) info.u8(END_OF_CHILDREN);
      else this.beginCall(call, positionOf);
    }
    info.u8(END_OF_CHILDREN);
  }

  /** Gives the section of the line table, which is still empty. */
  finish(writer: ObjectWriter): Section {
    const { info, starts } = this;
    const add = (name: string, start: ObjectSymbol | null, contents: Fragment): Section => {
      const section = writer.section({ name, type: "progbits", flags: "" });
      if (start !== null) section.define(start);
      section.add(contents.view(), contents.relocations);
      return section;
    };
    info.u8(END_OF_CHILDREN);
    info.setU32(0, info.length - 4);
    this.functionRanges.zeros(16);
    add(".debug_info", null, info);
    add(".debug_abbrev", starts.abbrev, abbreviations());
    add(".debug_ranges", starts.callRanges, this.callRanges);
    add(".debug_ranges", starts.functionRanges, this.functionRanges);
    return add(".debug_line", starts.line, new Fragment());
  }

  private addOrigin(callee: Subprogram): void {
    this.origins.set(callee, this.info.length);
    this.beginSubprogram(codes.inlinedFunction, callee);
    this.info.u8(1); // was inlined
  }

  private beginSubprogram(code: number, subprogram: Subprogram): void {
    const linkageName = subprogram.get("linkageName");
    this.info.u8(linkageName === "" ? code : code + WITH_LINKAGE_NAME);
    if (linkageName !== "") this.string(linkageName);
    this.string(subprogram.get("name") || linkageName);
    this.info.unsignedLeb(this.sources.fileOf(subprogram));
    this.info.unsignedLeb(subprogram.get("line"));
  }

  private beginCall({ callee, at, bounds }: InlinedCall, positionOf: (label: number) => Position): void {
    const { info, callRanges } = this;
    info.u8(codes.inlinedCall);
    info.u32(this.origins.get(callee)!);
    info.address(4, this.starts.callRanges, callRanges.length);
    info.unsignedLeb(this.sources.fileOf(at.get("scope")));
    info.unsignedLeb(at.get("line"));
    info.unsignedLeb(at.get("column"));
    for (let i = 0; i < bounds.length; i += 2) addRange(callRanges, positionOf(bounds[i]!), positionOf(bounds[i + 1]!));
    callRanges.zeros(16);
  }

  private string(text: string): void {
    this.info.terminatedString(withoutZeros(text));
  }
}

function addRange(list: Fragment, start: Position, end: Position): void {
  if (start.symbol === end.symbol && start.offset === end.offset) return;
  list.address(8, start.symbol, start.offset);
  list.address(8, end.symbol, end.offset);
}

/** Each call, then its children, then null. */
function inOrder(outermost: readonly InlinedCall[]): (InlinedCall | null)[] {
  const order: (InlinedCall | null)[] = [];
  for (const stack: (InlinedCall | null)[] = outermost.toReversed(); stack.length > 0; ) {
    const call = stack.pop() as InlinedCall | null;
    order.push(call);
    if (call === null) continue;
    stack.push(null);
    for (const child of call.children.toReversed()) stack.push(child);
  }
  return order;
}

function abbreviations(): Fragment {
  const out = new Fragment();
  shapes.forEach(([tag, hasChildren, ...names], index) => {
    out.append([index + 1, tag, hasChildren, ...names.flatMap((name) => attributes[name]), 0, 0]);
  });
  out.u8(0);
  return out;
}
