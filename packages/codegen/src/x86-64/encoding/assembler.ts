import type { Constant, IrFunction, MetadataNode } from "@wyrm/ir-core";
import type { UnwindDirective } from "../../dwarf/call-frames.ts";
import type { Handlers } from "../../low/function.ts";
import type { GcTables } from "../../object/gc-tables.ts";
import type { ObjectSymbol, Position, SymbolTable } from "../../object/symbols.ts";

/** A place in the current function. Labels are dense, and count from 0 in each function. */
export type Label = number;

/**
 * Turns one module's instructions into an ELF object or into AT&T text, a function at a time.
 *
 *   asm.beginFunction(fn);
 *   asm.emit(form("mov r32, rm32"), RAX, asm.at(RDI, 8));
 *   asm.emit(form("ret"));
 *   asm.endFunction();
 *
 * Variables, aliases, constructors, linkage, sections and debug information are taken from the module.
 */
export interface Assembler {
  readonly symbols: SymbolTable;
  readonly gcTables: GcTables;
  /** Read-only bytes, aligned to their size up to 16 and shared by all who ask for the same. */
  constant(bytes: Uint8Array): ObjectSymbol;

  /** `align` is the least that the caller wants for the entry. */
  beginFunction(fn: IrFunction, align?: number): void;
  /** `typeInfos` are the types that the call sites' handlers number from 1. */
  endFunction(typeInfos?: readonly Constant[]): void;
  /** Where a label of the function just ended came to lie. */
  positionOf(label: Label): Position;
  /** Adds the module's data and gives the file. Text is UTF-8. */
  finish(): Uint8Array;

  /** Operands come in the order of the form's name: registers, immediates, conditions and at most one address. */
  emit(form: number, first?: number, second?: number, third?: number): void;
  /** Code that must be exactly these bytes. */
  raw(bytes: readonly number[]): void;

  // Each of these notes the address for the next instruction, and gives the operand `MEMORY` that stands for it.
  at(base: number, displacement: number): number;
  /** Either register may be `NO_REGISTER`. The scale is 1, 2, 4 or 8. */
  indexed(base: number, index: number, scale: number, displacement: number): number;
  /** Only for a symbol that is not `needsGot`. */
  atSymbol(symbol: ObjectSymbol, offset?: number): number;
  /** The slot that holds the symbol's address. */
  atGotEntry(symbol: ObjectSymbol): number;
  atLabel(label: Label): number;
  /** Makes the address just noted relative to a segment: `inSegment("fs", at(NO_REGISTER, 40))`. */
  inSegment(segment: "fs" | "gs", address: number): number;

  call(symbol: ObjectSymbol): void;
  tailCall(symbol: ObjectSymbol): void;
  /**
   * Puts a thread-local variable's address in `register`, by its `threadLocalModel`. "generaldynamic" is a C call that
   * needs an aligned stack, and `register` must be rax. The others change only the register and the flags.
   */
  threadLocalAddress(register: number, symbol: ObjectSymbol): void;

  /** Gives the first of `count` new labels, which are consecutive. */
  newLabel(count?: number): Label;
  bind(label: Label): void;
  jump(target: Label): void;
  branch(condition: number, target: Label): void;
  /** Pads with no-ops. */
  align(bytes: number): void;
  /** Labels a table, placed after the function, of each target's signed 32-bit distance from the table's start. */
  jumpTable(targets: ArrayLike<Label>): Label;

  /**
   * As the `.cfi_` directive of that name, after the instruction that it describes. Registers have our numbers.
   * def_cfa(register, offset), def_cfa_register(register), def_cfa_offset(NO_REGISTER, offset),
   * offset(register, offset from the CFA), restore(register), remember_state(), restore_state().
   */
  unwind(directive: UnwindDirective, register?: number, offset?: number): void;
  /** What is thrown between two labels lands at `pad`. Give these in the order of the code. Other calls need none. */
  callSite(start: Label, end: Label, pad: Label, handlers: Handlers): void;
  /** The `DILocation` of the instructions that follow. Null, or the same one again, costs nothing and changes nothing. */
  location(node: MetadataNode | null): void;
}
