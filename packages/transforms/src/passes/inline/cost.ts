/** How much code inlining a call would add, and how much it may. The figures are near those of LLVM at `-O2`. */
import { hasSideEffects, intrinsicOf, isSimpleAccess, underlyingObjectOf } from "@wyrm/analyses";
import { hasCallAttribute, isAlloca } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type ConstantInt,
  callingConventions,
  type Instruction,
  type IrFunction,
  isCall,
  isConstant,
  type Value,
} from "@wyrm/ir-core";
import type { CallSite } from "./legality.ts";
import type { Specialization } from "./specialization.ts";

const INSTRUCTION = 5;
const CALL = 25;
const thresholds = { usual: 225, hinted: 325, small: 50, cold: 45, smallest: 5 } as const;
/** The function itself goes away with its last call. */
const LAST_CALL_BONUS = 15_000;
/** A call through a pointer that becomes direct may be inlined in turn. */
const DIRECT_CALL_BONUS = 100;
/** In bytes. A recursive caller would pay for them at every level. */
const MAX_FRAME_IN_RECURSION = 1024;
/** How many instructions are looked at, free ones included, for each that could be paid for. */
const STEPS_PER_INSTRUCTION = 10;

const FREE_INTRINSICS =
  /^llvm\.(lifetime|invariant|launder|strip|assume|expect|objectsize|is\.constant|sideeffect|experimental\.noalias)/;

/** What the caller knows of a call. */
export interface Circumstances {
  readonly isCold: boolean;
  readonly isLastCall: boolean;
  readonly isInRecursion: boolean;
}

/** Explores the callee, and says why it is not worth inlining; null if it is. */
export function objectionTo(call: CallSite, body: Specialization, circumstances: Circumstances): string | null {
  const { threshold, hasBonuses } = thresholdFor(call, body.callee, circumstances);
  const meter = new Meter(call, body);
  let limit = threshold + costOfCall(call) + (hasBonuses && circumstances.isLastCall ? LAST_CALL_BONUS : 0);
  if (body.callee.callingConvention === callingConventions.coldcc) limit = Math.min(limit, costOfCall(call));
  // Straight-line code merges with its surroundings, so it may be half as long again.
  let straightBonus = hasBonuses ? threshold / 2 : 0;
  let steps = (limit / INSTRUCTION + 20) * STEPS_PER_INSTRUCTION;
  const fits = body.explore((instruction) => {
    meter.add(instruction);
    if (instruction.isTerminator && instruction.operands.length > 1 && !body.destinations.has(instruction.parent!)) {
      straightBonus = 0;
    }
    return meter.cost <= limit + straightBonus && --steps > 0;
  });
  if (!fits) return `it costs more than ${Math.floor(limit + straightBonus)}`;
  if (meter.hasDynamicAlloca) return "the size of its frame varies";
  return circumstances.isInRecursion && meter.frameBytes > MAX_FRAME_IN_RECURSION ? "its frame is too large" : null;
}

function thresholdFor(
  call: CallSite,
  callee: IrFunction,
  { isCold }: Circumstances,
): { threshold: number; hasBonuses: boolean } {
  const caller = call.function!.attributes.fn;
  const next = call.opcode === "invoke" ? call.normalDestination : call.parent!;
  if (next.last!.opcode === "unreachable") return { threshold: 0, hasBonuses: false };
  let threshold: number = caller.has("optsize") ? thresholds.small : thresholds.usual;
  if (callee.attributes.fn.has("inlinehint")) threshold = thresholds.hinted;
  if (caller.has("minsize")) threshold = thresholds.smallest;
  const isRare = isCold || hasCallAttribute(call, "cold");
  return { threshold: isRare ? Math.min(threshold, thresholds.cold) : threshold, hasBonuses: !isRare };
}

function costOfCall(call: AnyCallInstruction): number {
  return CALL + INSTRUCTION * (1 + call.argumentCount);
}

/** Whether a value points into an alloca, which `sroa` may take apart once no call sees it. */
function isStackAddress(value: Value): boolean {
  if (value.kind !== "instruction" || value.type.kind !== "pointer") return false;
  return isAlloca(underlyingObjectOf(value));
}

/** The accesses to one of the caller's allocas. They are free unless something keeps it in memory. */
interface Saving {
  amount: number;
  isLost: boolean;
}

class Meter {
  cost = 0;
  frameBytes = 0;
  hasDynamicAlloca = false;
  private readonly body: Specialization;
  private readonly savings = new Map<Value, Saving>();

  constructor(call: CallSite, body: Specialization) {
    this.body = body;
    for (const argument of body.callee.arguments) {
      if (argument.attributes.has("byval") || isStackAddress(call.operands[argument.index]!)) {
        this.savings.set(argument, { amount: 0, isLost: false });
      }
    }
  }

  add(instruction: Instruction): void {
    if (this.body.constants.has(instruction) && !hasSideEffects(instruction)) return;
    if (this.savings.size > 0 && this.isSaved(instruction)) return;
    this.cost += this.costOf(instruction);
  }

  private isSaved(instruction: Instruction): boolean {
    const { opcode, operands } = instruction;
    let isSaved = false;
    for (let index = 0; index < operands.length; index++) {
      const saving = this.savings.get(operands[index]!);
      if (saving === undefined || saving.isLost) continue;
      if ((opcode === "load" || (opcode === "store" && index === 1)) && isSimpleAccess(instruction)) {
        saving.amount += INSTRUCTION;
        isSaved = true;
      } else if (opcode === "getelementptr" && this.variableIndexCount(instruction) === 0) {
        this.savings.set(instruction, saving);
      } else if (opcode !== "icmp" && opcode !== "ret" && !intrinsicOf(instruction)?.startsWith("llvm.mem")) {
        saving.isLost = true;
        this.cost += saving.amount;
      }
    }
    return isSaved;
  }

  private variableIndexCount({ operands }: Instruction): number {
    let count = 0;
    for (let index = 1; index < operands.length; index++) if (!isConstant(this.body.resolve(operands[index]!))) count++;
    return count;
  }

  private costOf(instruction: Instruction): number {
    const { body } = this;
    if (isCall(instruction)) return this.costOfInnerCall(instruction);
    switch (instruction.opcode) {
      case "phi":
      case "ret":
      case "unreachable":
      case "bitcast":
      case "ptrtoint":
      case "inttoptr":
      case "trunc":
      case "freeze":
      case "extractvalue":
        return 0;
      case "zext":
      case "sext":
        // Machines extend as they load.
        return instruction.value.kind === "instruction" && instruction.value.opcode === "load" ? 0 : INSTRUCTION;
      case "getelementptr":
        return this.variableIndexCount(instruction) === 0 || isAddressingMode(instruction) ? 0 : INSTRUCTION;
      case "br":
        return instruction.condition === null || body.destinations.has(instruction.parent!) ? 0 : INSTRUCTION;
      case "switch": {
        const cases = instruction.operands.length / 2 - 1;
        return body.destinations.has(instruction.parent!) ? 0 : INSTRUCTION * Math.min(2 * cases, cases + 4);
      }
      case "alloca":
        if (!body.isStatic(instruction)) {
          this.hasDynamicAlloca = true;
          return 0;
        }
        this.frameBytes +=
          body.callee.module.dataLayout.allocSize(instruction.allocatedType) *
          Number((body.resolve(instruction.count) as ConstantInt).unsigned);
        return 0;
      default:
        return INSTRUCTION;
    }
  }

  private costOfInnerCall(call: AnyCallInstruction): number {
    const { callee } = call;
    if (callee.kind === "asm") return INSTRUCTION * callee.text.split("\n").length;
    if (callee.kind === "function" && callee.isIntrinsic) return FREE_INTRINSICS.test(callee.name) ? 0 : INSTRUCTION;
    const target = this.body.constants.get(callee);
    return costOfCall(call) - (target?.kind === "function" && !target.isDeclaration ? DIRECT_CALL_BONUS : 0);
  }
}

/** Whether a `getelementptr` is a base plus an index into plain values, which a load or store can do itself. */
function isAddressingMode(gep: Instruction & { opcode: "getelementptr" }): boolean {
  const { sourceType, operands } = gep;
  const element = sourceType.kind === "array" && operands.length === 3 ? sourceType.element : sourceType;
  return element.kind !== "struct" && element.kind !== "array";
}
