import {
  type Constant,
  type ConstantSplat,
  constantExpression,
  constantInt,
  type GlobalValue,
  type InlineAsm,
  isGlobal,
  poisonOf,
  zeroOf,
} from "@wyrm/ir-core";
import { invalid, quoteName, shapedLike } from "@wyrm/ir-core/internal";
import { BlockAddresses } from "./block-addresses.ts";

/** What a constants block holds. */
export type PooledValue = Constant | InlineAsm;

/** A longer splat of an address is written as a shuffle, so that the file stays in proportion to the module. */
const LONGEST_LISTED_SPLAT = 1024;

/**
 * Numbers globals and constants, each after its operands. Those of the module come first and stay; those that only
 * function bodies use are numbered anew in each.
 */
export class ValueTable {
  /** In the order of their ids. */
  readonly values: PooledValue[];
  readonly blockAddresses = new BlockAddresses();
  private readonly moduleIds = new Map<PooledValue, number>();
  private ids = this.moduleIds;
  /** A function's arguments take the ids between the module's values and its own constants. */
  private argumentCount = 0;
  private moduleCount: number;

  constructor(globals: readonly GlobalValue[]) {
    this.values = globals.slice();
    this.moduleCount = globals.length;
    for (const [id, global] of globals.entries()) this.ids.set(global, id);
  }

  /** The id that the next value gets. */
  get limit(): number {
    return this.values.length + this.argumentCount;
  }

  /** How many values belong to the module. */
  get firstLocalId(): number {
    return this.moduleCount;
  }

  idOf(value: PooledValue): number {
    return this.moduleIds.get(value) ?? this.ids.get(value) ?? this.add(value);
  }

  enterFunction(argumentCount: number): void {
    this.ids = new Map();
    this.argumentCount = argumentCount;
  }

  leaveFunction(): void {
    this.ids = this.moduleIds;
    this.argumentCount = 0;
    this.values.length = this.moduleCount;
  }

  private add(value: PooledValue): number {
    if (isGlobal(value)) throw invalid(`@${quoteName(value.name)} is used but is not in the module`);
    if (value.kind !== "asm" && !isPacked(value)) for (const part of operandsOf(value)) this.idOf(part);
    this.blockAddresses.noteConstant(value);
    const id = this.limit;
    this.values.push(value);
    this.ids.set(value, id);
    if (this.ids === this.moduleIds) this.moduleCount++;
    return id;
  }
}

function isNumber({ kind }: Constant): boolean {
  return kind === "int" || kind === "float";
}

/** Whether a constant's record holds its elements' bits, and not their ids. */
export function isPacked(constant: Constant): boolean {
  if (constant.kind === "splat") return isNumber(constant.element);
  if (constant.kind !== "aggregate" || constant.type.kind === "struct") return false;
  const { element } = constant.type;
  const bits = element.kind === "integer" || element.kind === "float" ? element.bits : 0;
  return (bits === 8 || bits === 16 || bits === 32 || bits === 64) && constant.operands.every(isNumber);
}

export function isShuffled({ type }: ConstantSplat): boolean {
  return type.isScalable || type.length > LONGEST_LISTED_SPLAT;
}

/** The constants that the record of one that is not packed refers to. */
export function operandsOf(constant: Constant): readonly Constant[] {
  if (constant.kind !== "splat") return constant.operands;
  const { type, element } = constant;
  if (!isShuffled(constant)) return new Array<Constant>(type.length).fill(element);
  const { i32, i64 } = type.context;
  const inserted = constantExpression("insertelement", type, [poisonOf(type), element, constantInt(i64, 0)]);
  return [inserted, poisonOf(type), zeroOf(shapedLike(type, i32))];
}
