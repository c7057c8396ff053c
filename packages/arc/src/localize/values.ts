/** The pointer sets of one function's values. */
import { fixedSizeOf } from "@wyrm/analyses/internal";
import { type DataLayout, type Instruction, type IrFunction, isConstant, type Type, type Value } from "@wyrm/ir-core";
import { type Escape, escapeAt } from "./escapes.ts";
import type { Globals } from "./globals.ts";
import { PointerSet } from "./regions.ts";
import { type Offsets, START, shapeOf, sumOf } from "./shapes.ts";
import type { Solver } from "./solver.ts";

/** The result of `getelementptr`. It gets a set of its own only if it is used other than as an address. */
interface Address {
  /** What the chain of `getelementptr` starts from. */
  readonly base: Value;
  readonly offsets: Offsets;
}

/** Values are defined in an order in which each comes before its uses, except those by phis. */
export class Values {
  readonly solver: Solver;
  readonly globals: Globals;
  readonly layout: DataLayout;
  /** By value id. Null for what holds no pointer, not even as an integer. */
  private readonly sets: (PointerSet | null)[];
  private readonly addresses: (Address | null)[];

  constructor(fn: IrFunction, solver: Solver, globals: Globals) {
    this.solver = solver;
    this.globals = globals;
    this.layout = fn.module.dataLayout;
    this.sets = new Array<PointerSet | null>(fn.valueIdLimit).fill(null);
    this.addresses = new Array<Address | null>(fn.valueIdLimit).fill(null);
    for (const [index, set] of globals.signatureOf(fn).parameters.entries()) this.sets[index] = set;
  }

  setOf(value: Value): PointerSet | null {
    if (value.kind !== "instruction" && value.kind !== "argument") {
      return isConstant(value) ? this.globals.setOf(value) : null;
    }
    const address = this.addresses[value.id] ?? null;
    if (address !== null && this.sets[value.id] === null) {
      const base = this.setOf(address.base);
      this.sets[value.id] = base && this.solver.shifted(base, address.offsets);
    }
    return this.sets[value.id] ?? null;
  }

  /** As `setOf`, once no constraint may be added. An address is taken for its base. Undefined for a new value. */
  solvedSetOf(value: Value): PointerSet | null | undefined {
    const { base } = this.addressOf(value);
    return base.kind === "instruction" || base.kind === "argument"
      ? this.sets[base.id]
      : this.globals.solvedSetOf(base);
  }

  define(instruction: Instruction, set: PointerSet | null): void {
    this.sets[instruction.id] = set;
  }

  defineAddress(instruction: Instruction, pointer: Value, step: Offsets): void {
    const { base, offsets } = this.addressOf(pointer);
    this.addresses[instruction.id] = { base, offsets: sumOf(offsets, step) };
  }

  /** A set that holds what any of some values may. It may be that of one of them. */
  unionOf(values: readonly Value[]): PointerSet | null {
    const parts = values.flatMap((value) => this.setOf(value) ?? []);
    if (parts.length <= 1) return parts[0] ?? null;
    const union = new PointerSet();
    for (const part of parts) this.solver.copy(part, union);
    return union;
  }

  /** Makes all that some values may hold escape. */
  leak(values: readonly Value[], exit: Escape): void {
    for (const value of values) {
      const set = this.setOf(value);
      if (set !== null) this.solver.leak(set, exit);
    }
  }

  sizeOf(type: Type): number {
    return fixedSizeOf(type, this.layout) === null ? Number.POSITIVE_INFINITY : this.layout.storeSize(type);
  }

  /** What `size` bytes hold that lie `step` after a pointer. */
  load(pointer: Value, size: number, step: Offsets = START): PointerSet | null {
    const { base, offsets } = this.addressOf(pointer);
    const set = this.setOf(base);
    return set && this.solver.load(set, shapeOf(sumOf(offsets, step), size));
  }

  store(at: Instruction, pointer: Value, size: number, value: PointerSet | null, step: Offsets = START): void {
    if (value === null) return;
    const { base, offsets } = this.addressOf(pointer);
    const set = this.setOf(base);
    const global = base.kind === "expression" ? base.operands[0]! : base;
    const exit = global.kind === "variable" ? escapeAt("storedInGlobal", at, global) : escapeAt("stored", at);
    if (set === null) this.solver.leak(value, exit);
    else this.solver.store(set, shapeOf(sumOf(offsets, step), size), value, exit);
  }

  private addressOf(pointer: Value): Address {
    return (pointer.kind === "instruction" && this.addresses[pointer.id]) || { base: pointer, offsets: START };
  }
}
