/**
 * Reads a block of constants. One that is made of others may come before them, so it waits as a recipe until the end
 * of the block, when recipes are carried out from the leaves up with a stack of their own.
 */
import {
  type Constant,
  constantAggregate,
  constantBytes,
  constantFloatBits,
  constantInt,
  type FloatType,
  inlineAsm,
  poisonOf,
  scalarTypeOf,
  type Type,
  undefOf,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { invalid, uniform } from "@wyrm/ir-core/internal";
import type { BlockExtent, EntryPlace } from "../bitstream/reader.ts";
import { ConstantCode } from "../format/codes.ts";
import { AsmBit } from "../format/encodings.ts";
import type { BlockAddresses } from "./block-addresses.ts";
import { type Recipe, readRecipe } from "./constant-recipes.ts";
import type { Source } from "./source.ts";
import { pointeeOf, type ValueTable } from "./values.ts";

interface Pending {
  readonly id: number;
  readonly type: Type;
  readonly recipe: Recipe;
  readonly place: EntryPlace;
  /** How many of its operands have been seen to; -1 until it is begun. */
  progress: number;
}

export class ConstantReader {
  private readonly source: Source;
  private readonly values: ValueTable;
  private readonly blockAddresses: BlockAddresses;

  constructor(source: Source, values: ValueTable, blockAddresses: BlockAddresses) {
    this.source = source;
    this.values = values;
    this.blockAddresses = blockAddresses;
  }

  read(block: BlockExtent): void {
    this.source.stream.enter(block);
    const firstId = this.values.list.length;
    const pending = this.readRecords();
    for (const root of pending) if (root !== null) this.build(root, pending, firstId);
  }

  /** Gives an entry for each constant of the block, which is null unless it waits. */
  private readRecords(): (Pending | null)[] {
    const pending: (Pending | null)[] = [];
    const { source } = this;
    const { list } = this.values;
    const standIn = poisonOf(source.context.ptr);
    let type: Type = source.context.i32;
    while (source.nextRecord()) {
      if (source.record.code === ConstantCode.SETTYPE) {
        type = source.takeType();
        continue;
      }
      const leaf = readLeaf(source, type);
      if (leaf === null) {
        const recipe = readRecipe(source, type, this.values, this.blockAddresses);
        pending.push({ id: list.length, type, recipe, place: source.stream.place, progress: -1 });
      } else {
        pending.push(null);
      }
      list.push(leaf ?? standIn);
    }
    return pending;
  }

  /** Builds a constant and those that it waits for, and takes them out of `pending`. */
  private build(root: Pending, pending: (Pending | null)[], firstId: number): void {
    const { values } = this;
    const stack = [root];
    let top = root;
    try {
      while (stack.length > 0) {
        top = stack[stack.length - 1]!;
        const { operandIds, make } = top.recipe;
        if (++top.progress < operandIds.length) {
          const index = operandIds[top.progress]! - firstId;
          const operand = index < 0 ? null : pending[index];
          if (!operand) continue;
          if (operand.progress >= 0) throw invalid("a constant cannot be made of itself");
          stack.push(operand);
        } else {
          values.list[top.id] = values.expectType(make(operandIds.map((id) => values.constant(id))), top.type);
          pending[top.id - firstId] = null;
          stack.pop();
        }
      }
    } catch (error) {
      throw this.source.stream.placed(error, top.place);
    }
  }
}

/** The current record's value, or null if it is made of other constants. */
function readLeaf(source: Source, type: Type): Value | null {
  const { code } = source.record;
  switch (code) {
    case ConstantCode.NULL:
      return zeroOf(type);
    case ConstantCode.UNDEF:
      return undefOf(type);
    case ConstantCode.POISON:
      return poisonOf(type);
    case ConstantCode.INTEGER:
    case ConstantCode.WIDE_INTEGER: {
      const scalar = scalarTypeOf(type);
      if (scalar.kind !== "integer") throw invalid(`an integer constant cannot have type ${type}`);
      const value = code === ConstantCode.INTEGER ? source.takeSigned() : source.takeWide(source.remaining);
      return uniform(type, constantInt(scalar, value));
    }
    case ConstantCode.FLOAT: {
      const scalar = scalarTypeOf(type);
      if (scalar.kind !== "float") throw invalid(`a floating-point constant cannot have type ${type}`);
      return uniform(type, takeFloat(source, scalar));
    }
    case ConstantCode.STRING:
    case ConstantCode.CSTRING:
    case ConstantCode.DATA:
      return readData(source, type);
    case ConstantCode.INLINEASM_OLD:
    case ConstantCode.INLINEASM_OLD2:
    case ConstantCode.INLINEASM_OLD3:
      return readAsm(source, pointeeOf(type));
    case ConstantCode.INLINEASM:
      return readAsm(source, source.takeType());
    default:
      return null;
  }
}

function takeFloat(source: Source, type: FloatType): Constant {
  const first = source.record.bigint(source.step());
  if (type.bits <= 64) return constantFloatBits(type, first);
  const second = source.record.bigint(source.step());
  return constantFloatBits(type, type.bits === 80 ? (first << 16n) | (second & 0xffffn) : (second << 64n) | first);
}

/** An array or a vector whose operands are its elements' bits. */
function readData(source: Source, type: Type): Constant {
  const { record, context } = source;
  const length = record.count + (record.code === ConstantCode.CSTRING ? 1 : 0);
  if ((type.kind !== "array" && type.kind !== "vector") || type.length !== length) {
    throw invalid(`a list of ${length} numbers cannot have type ${type}`);
  }
  const { element } = type;
  if (type.kind === "array" && element === context.i8) {
    return constantBytes(context, record.borrowBytes(length));
  }
  if ((element.kind !== "integer" && element.kind !== "float") || element.bits > 64 || length !== record.count) {
    throw invalid(`a list of numbers cannot have type ${type}`);
  }
  // Tables are long, and `Array.from` costs more than making their members does.
  const members: Constant[] = [];
  for (let i = 0; i < length; i++) {
    members.push(
      element.kind === "integer" ? constantInt(element, record.exact(i)) : constantFloatBits(element, record.bigint(i)),
    );
  }
  return constantAggregate(type, members);
}

function readAsm(source: Source, signature: Type): Value {
  if (signature.kind !== "function") throw invalid(`expected the function type of inline assembly, found ${signature}`);
  const bits = source.take();
  return inlineAsm(signature, source.takeText(source.takeCount()), source.takeText(source.takeCount()), {
    hasSideEffects: (bits & AsmBit.SIDE_EFFECTS) !== 0,
    alignsStack: (bits & AsmBit.ALIGN_STACK) !== 0,
    isIntelDialect: (bits & AsmBit.INTEL_DIALECT) !== 0,
    canUnwind: (bits & AsmBit.CAN_UNWIND) !== 0,
  });
}
