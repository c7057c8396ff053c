/** `!prof` and `!memprof` on instructions. Each flaw is worded to follow the attachment's name. */
import type { RawInstruction } from "../instructions/instruction.ts";
import type { NodeValue } from "../metadata/di-table.ts";
import type { Problem } from "./faults.ts";
import { type Elements, elementsOf, integerIn, isInteger } from "./metadata-queries.ts";
import { firstProblem } from "./verdicts.ts";
import { counted } from "./wording.ts";

export function profileFlaw(instruction: RawInstruction, elements: Elements): Problem {
  const [name] = elements;
  if (name === "VP") return valueProfileFlaw(instruction, elements);
  if (name !== "branch_weights" && name !== "unknown") return `must start with "branch_weights", "VP" or "unknown"`;
  const { opcode } = instruction;
  const wanted = weightCount(instruction);
  if (wanted === 0) return `cannot weigh ${opcode}, which makes no choice`;
  if (name === "unknown") return unknownProfileFlaw(elements);
  // A string after the name says where the weights came from.
  const weights = elements.slice(typeof elements[1] === "string" && elements.length > 2 ? 2 : 1);
  if (weights.length !== wanted && !(opcode === "invoke" && weights.length === 1)) {
    return `must have ${counted(wanted, "weight")} for this ${opcode}, not ${weights.length}`;
  }
  return weights.every((weight) => isInteger(weight)) ? null : "must have integers as weights";
}

function weightCount(instruction: RawInstruction): number {
  switch (instruction.opcode) {
    case "call":
      return 1;
    case "select":
      return 2;
    case "br":
    case "switch":
    case "indirectbr":
    case "invoke":
    case "callbr":
      return instruction.successors.length;
    default:
      return 0;
  }
}

export function unknownProfileFlaw([, source, ...rest]: Elements): Problem {
  const isSound = typeof source === "string" && source !== "" && rest.length === 0;
  return isSound ? null : `must follow "unknown" with just the name of a pass`;
}

/** Indirect call targets, sizes of memory operations and vtables. Only the last may be on other than a call. */
const VTABLE_PROFILE = 2;

function valueProfileFlaw(instruction: RawInstruction, elements: Elements): Problem {
  const kind = integerIn(elements[1]) ?? -1;
  if (kind < 0 || kind > VTABLE_PROFILE || elements.length < 5 || elements.length % 2 === 0) {
    return `must follow "VP" with a kind from 0 to ${VTABLE_PROFILE}, a total, and pairs of a value and a count`;
  }
  return kind === VTABLE_PROFILE || instruction.info.form === "call" ? null : `of kind ${kind} is only for calls`;
}

export function callStackFlaw(stack: NodeValue | undefined): Problem {
  const frames = elementsOf(stack);
  return frames.length > 0 && frames.every((id) => isInteger(id)) ? null : "needs a call stack: a list of integers";
}

export function memoryProfileFlaw(blocks: Elements): Problem {
  if (blocks.length === 0) return "must hold at least one entry";
  return firstProblem(blocks, (block) => {
    const [stack, kind, ...sizes] = elementsOf(block);
    const isSize = (size: Elements): boolean => size.length === 2 && size.every((part) => isInteger(part));
    const isSound = typeof kind === "string" && sizes.every((size) => isSize(elementsOf(size)));
    return (
      callStackFlaw(stack) ?? (isSound ? null : "needs a string after each call stack, then only pairs of integers")
    );
  });
}
