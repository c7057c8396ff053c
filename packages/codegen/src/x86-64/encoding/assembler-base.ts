/** What the two assemblers share: addresses, and the tables that describe each function. */

import type { Constant, IrFunction, MetadataNode, Module } from "@wyrm/ir-core";
import type { ExceptionInfo, UnwindDirective } from "../../dwarf/call-frames.ts";
import { DebugInfoWriter, subprogramOf } from "../../dwarf/debug-info.ts";
import { EXCEPTION_TABLES, ExceptionTableWriter } from "../../dwarf/exception-table.ts";
import type { Location, Subprogram } from "../../dwarf/source-map.ts";
import type { Handlers } from "../../low/function.ts";
import { GcTables } from "../../object/gc-tables.ts";
import { ModuleData } from "../../object/module-data.ts";
import { functionSection } from "../../object/section-choice.ts";
import type { ObjectWriter, Section } from "../../object/sections.ts";
import type { ObjectSymbol, Position, SymbolTable } from "../../object/symbols.ts";
import type { Assembler, Label } from "./assembler.ts";
import { TO_LABEL } from "./code-buffer.ts";
import { form } from "./forms.ts";
import { MEMORY, NO_REGISTER, RDI } from "./operands.ts";
import { GOTPCREL, GOTTPOFF, PC32, TLSGD, TPOFF32 } from "./relocation-types.ts";

/** The base of an address that counts from the next instruction. */
export const RIP = -2;
/** The `reference` of an address that mentions no label or symbol. */
export const NO_REFERENCE = -1;
/** DWARF's number for each of our registers. */
export const dwarfRegisters = [0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15].concat(
  Array.from({ length: 16 }, (_, xmm) => 17 + xmm),
);

const LOAD = form("mov r64, rm64");
const ADD = form("add r64, rm64");
const LEA = form("lea r64, m");
/** The personalities that do nothing in a function without landing pads. */
const PASSIVE_PERSONALITY = /^(__g(xx|cc)_personality_v0|__objc_personality_v0|.*rust_eh_personality)$/;

export abstract class AssemblerBase<S extends Section> implements Assembler {
  readonly symbols: SymbolTable;
  readonly gcTables: GcTables;
  protected readonly writer: ObjectWriter<S>;
  private readonly module: Module;
  private readonly data: ModuleData<S>;
  private readonly exceptionTables = new ExceptionTableWriter();
  protected debug: DebugInfoWriter | null = null;

  // The address of the next instruction.
  protected base = NO_REGISTER;
  protected index = NO_REGISTER;
  protected scale = 1;
  protected displacement = 0;
  protected segment: "fs" | "gs" | null = null;
  /** `NO_REFERENCE`, `TO_LABEL` or a relocation; `referent` is then a label or a symbol's id. */
  protected reference = NO_REFERENCE;
  protected referent = 0;

  // The current function.
  protected section!: S;
  protected symbol!: ObjectSymbol;
  /** Where its code starts. Unlike `symbol`, it cannot come to mean another object's definition. */
  protected start!: ObjectSymbol;
  protected subprogram: Subprogram | null = null;
  private fn!: IrFunction;
  private lastLocation: MetadataNode | null = null;
  private isInPrologue = false;
  private readonly calls: { start: Label; end: Label; pad: Label; handlers: Handlers }[] = [];
  private readonly jumpTables: { label: Label; targets: Label[] }[] = [];

  constructor(module: Module, symbols: SymbolTable, writer: ObjectWriter<S>) {
    this.module = module;
    this.symbols = symbols;
    this.writer = writer;
    this.data = new ModuleData(module, symbols, writer);
    this.gcTables = new GcTables(module, symbols, writer);
  }

  abstract emit(form: number, first?: number, second?: number, third?: number): void;
  abstract call(symbol: ObjectSymbol): void;
  abstract tailCall(symbol: ObjectSymbol): void;
  abstract newLabel(count?: number): Label;
  abstract bind(label: Label): void;
  abstract jump(target: Label): void;
  abstract branch(condition: number, target: Label): void;
  abstract align(bytes: number): void;
  abstract unwind(directive: UnwindDirective, register?: number, offset?: number): void;
  abstract positionOf(label: Label): Position;
  abstract raw(bytes: readonly number[]): void;
  protected abstract markLine(file: number, line: number, column: number, endsPrologue: boolean): void;
  protected abstract tableEntry(table: Label, index: number, target: Label): void;
  protected abstract beginCode(): void;
  /** `end` is where the instructions stop and the jump tables start. */
  protected abstract endCode(end: Label, exceptions: ExceptionInfo | null): void;
  protected abstract finishLineTable(section: Section, debug: DebugInfoWriter): void;

  constant(bytes: Uint8Array): ObjectSymbol {
    return this.data.constant(bytes);
  }

  beginFunction(fn: IrFunction, align = 1): void {
    const section = this.data.sectionOf(fn, functionSection(fn));
    this.fn = fn;
    this.section = section;
    this.symbol = this.symbols.of(fn);
    this.start = this.symbols.temporary("start");
    this.calls.length = this.jumpTables.length = 0;
    section.align(Math.max(align, fn.align));
    if (fn.prefix !== null) this.data.appendConstant(section, fn.prefix, fn);
    section.define(this.symbol);
    if (fn.prologue !== null) this.data.appendConstant(section, fn.prologue, fn);
    section.define(this.start);
    this.beginCode();

    const subprogram = subprogramOf(fn);
    this.subprogram = subprogram;
    if (subprogram === null) return;
    this.debug ??= new DebugInfoWriter(this.module, this.symbols, subprogram);
    this.debug.sources.beginFunction();
    this.lastLocation = null;
    this.isInPrologue = true;
    this.markLine(
      this.debug.sources.fileOf(subprogram),
      subprogram.get("scopeLine") || subprogram.get("line"),
      0,
      false,
    );
  }

  endFunction(typeInfos: readonly Constant[] = []): void {
    const end = this.here();
    for (const { label, targets } of this.jumpTables) {
      this.align(4);
      this.bind(label);
      for (const [index, target] of targets.entries()) this.tableEntry(label, index, target);
    }
    const exceptions = this.exceptionInfo();
    this.endCode(end, exceptions);
    if (exceptions === null && this.subprogram === null) return;
    const bounds = [{ symbol: this.start, offset: 0 }, this.positionOf(end)] as const;
    if (exceptions !== null) this.addExceptionTable(exceptions.table, bounds, typeInfos);
    if (this.subprogram === null) return;
    this.debug!.sources.enter(null, end);
    this.debug!.addFunction(this.subprogram, this.symbol, bounds, (label) => this.positionOf(label));
  }

  finish(): Uint8Array {
    this.data.finish();
    this.gcTables.finish();
    if (this.debug !== null) this.finishLineTable(this.debug.finish(this.writer), this.debug);
    return this.writer.finish();
  }

  at(base: number, displacement: number): number {
    return this.indexed(base, NO_REGISTER, 1, displacement);
  }

  indexed(base: number, index: number, scale: number, displacement: number): number {
    this.base = base;
    this.index = index;
    this.scale = scale;
    this.displacement = displacement;
    this.segment = null;
    this.reference = NO_REFERENCE;
    return MEMORY;
  }

  atSymbol(symbol: ObjectSymbol, offset = 0): number {
    return this.referring(RIP, PC32, symbol.id, offset);
  }

  atGotEntry(symbol: ObjectSymbol): number {
    return this.referring(RIP, GOTPCREL, symbol.id, 0);
  }

  atLabel(label: Label): number {
    return this.referring(RIP, TO_LABEL, label, 0);
  }

  inSegment(segment: "fs" | "gs", address: number): number {
    this.segment = segment;
    return address;
  }

  /** Linkers know these sequences byte for byte, needless prefixes included, and rewrite them to cheaper ones. */
  threadLocalAddress(register: number, symbol: ObjectSymbol): void {
    if (symbol.threadLocalModel === "generaldynamic") {
      this.raw([0x66]);
      this.emit(LEA, RDI, this.referring(RIP, TLSGD, symbol.id, 0));
      this.raw([0x66, 0x66, 0x48]);
      this.call(this.symbols.named("__tls_get_addr"));
      return;
    }
    this.emit(LOAD, register, this.inSegment("fs", this.at(NO_REGISTER, 0)));
    if (symbol.threadLocalModel === "localexec")
      this.emit(LEA, register, this.referring(register, TPOFF32, symbol.id, 0));
    else this.emit(ADD, register, this.referring(RIP, GOTTPOFF, symbol.id, 0));
  }

  jumpTable(targets: ArrayLike<Label>): Label {
    const label = this.newLabel();
    this.jumpTables.push({ label, targets: Array.from(targets) });
    return label;
  }

  callSite(start: Label, end: Label, pad: Label, handlers: Handlers): void {
    this.calls.push({ start, end, pad, handlers });
  }

  location(node: MetadataNode | null): void {
    if (node === null || node === this.lastLocation || this.subprogram === null) return;
    this.lastLocation = node;
    const location = node as Location;
    const { sources } = this.debug!;
    const call = sources.callToEnter(location);
    if (call !== undefined) sources.enter(call, this.here());
    const line = location.get("line");
    const endsPrologue = this.isInPrologue && line !== 0;
    if (endsPrologue) this.isInPrologue = false;
    this.markLine(sources.fileOf(location.get("scope")), line, location.get("column"), endsPrologue);
  }

  protected here(): Label {
    const label = this.newLabel();
    this.bind(label);
    return label;
  }

  private referring(base: number, reference: number, referent: number, offset: number): number {
    this.at(base, offset);
    this.reference = reference;
    this.referent = referent;
    return MEMORY;
  }

  private exceptionInfo(): ExceptionInfo | null {
    const { personality } = this.fn;
    if (personality === null || personality.kind === "zero") return null;
    const isPassive = personality.kind === "function" && PASSIVE_PERSONALITY.test(personality.name);
    if (this.calls.length === 0 && isPassive) return null;
    return {
      personality: this.data.pointerToPersonality(personality, this.fn),
      table: this.symbols.temporary("exceptions"),
    };
  }

  private addExceptionTable(
    symbol: ObjectSymbol,
    [start, end]: readonly [Position, Position],
    typeInfos: readonly Constant[],
  ): void {
    const calls = this.calls.map((call) => ({
      start: this.positionOf(call.start),
      end: this.positionOf(call.end),
      pad: this.positionOf(call.pad),
      handlers: call.handlers,
    }));
    const types = typeInfos.map((type) => (type.kind === "zero" ? null : this.data.pointerTo(type, this.fn)));
    const table = this.exceptionTables.write(start, end, calls, types);
    const section = this.writer.section(EXCEPTION_TABLES, this.fn.comdat);
    section.define(symbol);
    section.add(table.view(), table.relocations);
  }
}
