import {
  type Constant,
  type ConstantSplat,
  constantExpression,
  constantInt,
  type GlobalValue,
  isGlobal,
  poisonOf,
  type Release,
  undefOf,
  zeroOf,
} from "@wyrm/ir-core";
import { eras, invalid, quoteName, shapedLike } from "@wyrm/ir-core/internal";
import { BlockAddresses } from "./block-addresses.ts";
import { SerialList } from "./serial-list.ts";

/** A longer splat that cannot be packed is written as a shuffle, so that the file stays in proportion to the module. */
const LONGEST_LISTED_SPLAT = 1024;
/** Since then, the record of a number stands for a splat if its type is a vector. */
const FIRST_WITH_PACKED_SPLATS: Release = 19;

/**
 * Numbers globals and constants, each after its operands. Those of the module come first and stay; those that only
 * function bodies use are numbered anew in each.
 */
export class ValueTable {
  readonly blockAddresses = new BlockAddresses();
  private readonly list = new SerialList<Constant>();
  /** The id of the current function's first argument. Its constants come after the arguments. */
  firstLocalId = 0;
  private argumentCount = 0;
  private readonly release: Release;

  constructor(globals: readonly GlobalValue[], release: Release) {
    this.release = release;
    for (const global of globals) this.list.add(global);
  }

  /** In the order of their ids. */
  get constants(): readonly Constant[] {
    return this.list.items;
  }

  /** The id that the next constant gets. */
  get limit(): number {
    return this.list.items.length + this.argumentCount;
  }

  idOf(constant: Constant): number {
    const index = this.list.indexOf(constant);
    if (index < 0) return this.add(constant);
    return index < this.firstLocalId ? index : index + this.argumentCount;
  }

  enterFunction(argumentCount: number): void {
    this.firstLocalId = this.list.items.length;
    this.argumentCount = argumentCount;
  }

  leaveFunction(): void {
    this.list.items.length = this.firstLocalId;
    this.argumentCount = 0;
  }

  private add(constant: Constant): number {
    if (isGlobal(constant)) throw invalid(`@${quoteName(constant.name)} is used but is not in the module`);
    if (constant.operands.length > 0 && !isPacked(constant, this.release)) {
      for (const operand of operandsOf(constant, this.release)) this.idOf(operand);
      this.blockAddresses.noteConstant(constant);
    }
    return this.list.add(constant) + this.argumentCount;
  }
}

function isNumber({ kind }: Constant): boolean {
  return kind === "int" || kind === "float";
}

/** Whether a constant's record holds its elements' bits, and not their ids. */
export function isPacked(constant: Constant, release: Release): boolean {
  if (constant.kind === "splat") return isNumber(constant.element) && release >= FIRST_WITH_PACKED_SPLATS;
  if (constant.kind !== "aggregate" || constant.type.kind === "struct") return false;
  const { element } = constant.type;
  const bits = element.kind === "integer" || element.kind === "float" ? element.bits : 0;
  return (bits === 8 || bits === 16 || bits === 32 || bits === 64) && constant.operands.every(isNumber);
}

export function isShuffled({ type }: ConstantSplat): boolean {
  return type.isScalable || type.length > LONGEST_LISTED_SPLAT;
}

/** The constants that the record of one that is not packed refers to. */
export function operandsOf(constant: Constant, release: Release): readonly Constant[] {
  if (constant.kind !== "splat") return constant.operands;
  const { type, element } = constant;
  if (!isShuffled(constant)) return new Array<Constant>(type.length).fill(element);
  const { i32, i64 } = type.context;
  const empty = eras.constants.has("poison", release) ? poisonOf(type) : undefOf(type);
  const inserted = constantExpression("insertelement", type, [empty, element, constantInt(i64, 0)]);
  return [inserted, empty, zeroOf(shapedLike(type, i32))];
}
