import { isWellDefined } from "@wyrm/analyses";
import {
  type BasicBlock,
  Builder,
  type BuildOptions,
  type Constant,
  constantInt,
  type Instruction,
  type IntegerType,
  isConstant,
  scalarTypeOf,
  type Type,
  undefOf,
  type Value,
} from "@wyrm/ir-core";
import { partsOf, rawInstruction, shapedLike, uniform } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "./downgrade-run.ts";

/** Fills the one block of a loop, but for its branch. It gives the condition for leaving, and the result if any. */
type LoopBody = (entry: BasicBlock) => { readonly isDone: Value; readonly result: Value | null };

/**
 * Builds what replaces one instruction. It builds current IR, which the walk then visits like any other, so an
 * expansion may use whatever has an expansion of its own.
 */
export class Emitter extends Builder {
  readonly run: DowngradeRun;
  private readonly oldConstant: (constant: Constant) => Constant;
  private subject: Instruction | null = null;
  private readonly slots = new Map<Type, Instruction>();
  private readonly pendingLoops: (readonly [Instruction, LoopBody])[] = [];

  constructor(run: DowngradeRun, oldConstant: (constant: Constant) => Constant) {
    super(run.module);
    this.run = run;
    this.oldConstant = oldConstant;
  }

  /** The instruction that is being replaced. */
  get original(): Instruction {
    return this.subject!;
  }

  before(instruction: Instruction): this {
    this.subject = instruction;
    this.debugLocation = instruction.debugLocation;
    return this.moveTo(instruction);
  }

  override insert<T extends Instruction>(instruction: T, options?: BuildOptions | string): T {
    instruction.sourceOffset = this.original.sourceOffset;
    return super.insert(instruction, options);
  }

  /** Removes the original, whose users get `value`. */
  replaceWith(value: Value | null): void {
    const { original } = this;
    // In unreachable code, a call may be its own argument.
    const result = value === original ? undefOf(value.type) : value;
    if (result !== null) {
      // Some of the users have been visited already.
      original.replaceAllUsesWith(isConstant(result) ? this.oldConstant(result) : result);
      if (result.kind === "instruction") result.name ||= original.name;
    }
    rawInstruction(original).unlink();
  }

  /** Has the original replaced by a loop once its function has been walked. */
  replaceWithLoop(body: LoopBody): void {
    this.pendingLoops.push([this.original, body]);
  }

  /** Makes the loops of a function and gives their blocks. The last goes first, so no instruction moves twice. */
  finishFunction(): BasicBlock[] {
    if (this.pendingLoops.length > 0) keepInEntry(this.pendingLoops[0]![0]);
    const loops = this.pendingLoops.splice(0).reverse();
    return loops.map(([instruction, body]) => {
      const entry = instruction.parent!;
      const exit = entry.splitBefore(instruction);
      const loop = entry.parent!.addBlock();
      entry.parent!.insertBlock(loop, exit);
      entry.terminator!.setOperand(0, loop);
      this.before(instruction).moveTo(loop);
      const { isDone, result } = body(entry);
      this.brIf(isDone, exit, loop);
      this.replaceWith(result);
      return loop;
    });
  }

  /** Stack space for a value that is needed only within one expansion. */
  slotFor(type: Type): Value {
    let slot = this.slots.get(type);
    if (slot === undefined || slot.function !== this.function) {
      slot = new Builder(this.module).moveTo(this.function.entry!.first!).alloca(type);
      this.slots.set(type, slot);
    }
    return slot;
  }

  /** The same value, of which no optimiser knows anything. */
  launder(value: Value): Value {
    const { type } = value;
    if (!hasSpareBits(type)) {
      const slot = this.slotFor(type);
      this.store(value, slot, { isVolatile: true });
      return this.load(slot, { type, isVolatile: true });
    }
    // A store of `undef` may leave the slot as it was, and a load of an `i1` trusts the spare bits to be zero.
    if (type.kind !== "struct" && type.kind !== "array") {
      return this.trunc(this.launder(this.zext(value, this.integersLike(type, Math.ceil(bitsOf(type) / 8) * 8))), type);
    }
    const count = type.kind === "struct" ? type.fields.length : type.length;
    return this.struct(
      type,
      range(count).map((i) => this.launder(this.extractValue(value, i))),
    );
  }

  /** The value, such that each read of it sees the same. */
  steady(value: Value): Value {
    return isWellDefined(value) ? value : this.freeze(value);
  }

  /** An integer constant, in every lane if the type is a vector. */
  int(type: Type, value: number | bigint): Constant {
    return uniform(type, constantInt(scalarTypeOf(type) as IntegerType, value));
  }

  /** Integers of some width, as many as `shape` has lanes. */
  integersLike(shape: Type, bits = bitsOf(shape)): Type {
    return shapedLike(shape, this.module.context.integerType(bits));
  }

  /** Extends or cuts an integer, if need be. */
  resize(value: Value, type: Type, isSigned = false): Value {
    if (value.type === type) return value;
    return this.cast(bitsOf(type) < bitsOf(value.type) ? "trunc" : isSigned ? "sext" : "zext", value, type);
  }

  /** The lanes of a vector of fixed length, or else the value itself. */
  lanesOf(value: Value): Value[] {
    const { type } = value;
    return type.kind === "vector" ? range(type.length).map((lane) => this.extractElement(value, lane)) : [value];
  }

  /** The reverse of `lanesOf`. */
  fromLanes(type: Type, lanes: readonly Value[]): Value {
    if (type.kind !== "vector") return lanes[0]!;
    return lanes.reduce<Value>((vector, lane, i) => this.insertElement(vector, lane, i), undefOf(type));
  }

  struct(type: Type, fields: readonly Value[]): Value {
    return fields.reduce<Value>((struct, field, i) => this.insertValue(struct, field, i), undefOf(type));
  }
}

/** Before the entry block is split at `cut`, moves up the stack slots and what else must stay in it. */
function keepInEntry(cut: Instruction): void {
  if (cut.parent !== cut.function!.entry) return;
  for (let at = cut.next; at !== null; ) {
    const { next }: Instruction = at;
    const stays =
      at.opcode === "alloca"
        ? at.count.kind === "int" && !at.isInAlloca
        : at.opcode === "call" && at.calledFunction?.name === "llvm.localescape";
    if (stays) at.insertBefore(cut);
    at = next;
  }
}

function hasSpareBits(type: Type): boolean {
  return type.kind === "integer" ? type.bits % 8 !== 0 : partsOf(type).some(hasSpareBits);
}

/** The width of a number, or of each in a vector. */
export function bitsOf(type: Type): number {
  return (scalarTypeOf(type) as IntegerType).bits;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, i) => i);
}
