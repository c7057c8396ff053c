/** Finds an earlier instruction that computes the same. Flags and metadata play no part; they are merged later. */
import { hasSideEffects, mayWriteMemory } from "@wyrm/analyses";
import { hasCallAttribute } from "@wyrm/analyses/internal";
import {
  type AttributeName,
  type CallInstruction,
  type DominatorTree,
  type Instruction,
  type IntCompareInstruction,
  isConstant,
  isLocal,
  type Predicate,
  type Value,
} from "@wyrm/ir-core";
import { dependsOnPlacement, rawInstruction, sameItems } from "@wyrm/ir-core/internal";
import { inverseOf, mirrorOf } from "../instcombine/predicates.ts";
import { ScopedTable } from "./scoped-table.ts";

/** How many instructions with one hash are compared. */
const BUCKET_BUDGET = 12;

/** Calls that depend on more than their arguments and memory, or that must stay apart. */
const UNMERGEABLE: readonly AttributeName[] = ["convergent", "nomerge", "returns_twice", "strictfp"];

function isMergeableCall(call: CallInstruction): boolean {
  if (mayWriteMemory(call) || call.tailKind === "musttail" || call.bundles.length > 0) return false;
  // A coroutine may resume on another thread, where the same call gives another result.
  if (call.function!.attributes.fn.has("presplitcoroutine")) return false;
  return !UNMERGEABLE.some((name) => hasCallAttribute(call, name));
}

/** Whether an instruction's result depends only on its operands and, for a call, on the state of memory. */
export function isExpression(instruction: Instruction): boolean {
  const { opcode, type } = instruction;
  if (type.kind === "void" || type.kind === "token" || opcode === "alloca" || opcode === "load") return false;
  if (dependsOnPlacement(instruction)) return false;
  if (opcode === "call") return isMergeableCall(instruction);
  return !instruction.isTerminator && !instruction.isPad && !hasSideEffects(instruction);
}

export function hashOfValue(value: Value): number {
  const number = isLocal(value) ? value.id + 1 : isConstant(value) ? -value.serial : 0;
  const product = Math.imul(number, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The same for any order of the operands, and for any predicate. */
function hashOf(instruction: Instruction): number {
  const { info, detail } = rawInstruction(instruction);
  let hash = Math.imul(info.index, 0x1f3d5b79) + instruction.type.serial;
  if (detail !== null) hash += "serial" in detail ? 31 * detail.serial : 31 * detail.at(-1)!;
  if (instruction.opcode === "phi") hash += hashOfValue(instruction.parent!);
  for (const operand of instruction.operands) hash = (hash + hashOfValue(operand)) | 0;
  return hash & 0x3fffffff;
}

function haveSwappedOperands({ operands }: Instruction, other: Instruction): boolean {
  return operands[0] === other.operands[1] && operands[1] === other.operands[0];
}

/** Whether `other` is what `compare` would be with this predicate. */
function isComparison(other: Instruction, predicate: Predicate, compare: Instruction): boolean {
  if ((other.opcode !== "icmp" && other.opcode !== "fcmp") || other.opcode !== compare.opcode) return false;
  if (other.predicate === predicate && sameItems(other.operands, compare.operands)) return true;
  return other.predicate === mirrorOf(predicate) && haveSwappedOperands(other, compare);
}

function passArgumentsAlike(a: CallInstruction, b: CallInstruction): boolean {
  const { parameters } = a.attributes;
  return (
    a.callingConvention === b.callingConvention &&
    parameters.length === b.attributes.parameters.length &&
    parameters.every(({ key }, index) => key === b.attributes.parameter(index).key)
  );
}

function areEqual(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type) return false;
  if (a.opcode === "icmp" || a.opcode === "fcmp") return isComparison(b, a.predicate, a);
  const { info, detail } = rawInstruction(a);
  if (!sameItems(a.operands, b.operands)) return info.isCommutative && haveSwappedOperands(a, b);
  if (a.opcode === "phi") return a.parent === b.parent;
  if (a.opcode === "extractvalue" || a.opcode === "insertvalue") return sameItems(a.path, rawInstruction(b).path);
  if (a.opcode === "call" && b.opcode === "call" && !passArgumentsAlike(a, b)) return false;
  return detail === rawInstruction(b).detail;
}

export class ExpressionTable {
  private readonly table: ScopedTable<number, Instruction>;

  constructor(tree: DominatorTree) {
    this.table = new ScopedTable(tree);
  }

  /** A dominating instruction that equals this one and that `accept` takes. Failing that, it is entered itself. */
  findOrAdd(instruction: Instruction, accept: (earlier: Instruction) => boolean): Instruction | null {
    const hash = hashOf(instruction);
    const found = this.find(hash, instruction, (earlier) => areEqual(instruction, earlier) && accept(earlier));
    if (found === null) this.table.add(hash, instruction, instruction.parent!);
    return found;
  }

  /** A dominating comparison with the opposite result. */
  findInverse(compare: IntCompareInstruction): Instruction | null {
    const predicate = inverseOf(compare.predicate);
    return this.find(hashOf(compare), compare, (earlier) => isComparison(earlier, predicate, compare));
  }

  private find(hash: number, { parent }: Instruction, matches: (earlier: Instruction) => boolean): Instruction | null {
    let entry = this.table.top(hash, parent!);
    for (let count = 0; entry !== null && count < BUCKET_BUDGET; count++, entry = entry.below) {
      if (entry.item.parent !== null && matches(entry.item)) return entry.item;
    }
    return null;
  }
}
