/** Where `undef` and poison may come from. */
import { type Constant, type Instruction, isBinary, isConstant, type Value } from "@wyrm/ir-core";
import { hasCallAttribute } from "../calls.ts";
import { factsOf } from "./facts.ts";
import { uniformIntOf } from "./integers.ts";

/** How many values one query looks at. */
const BUDGET = 32;

/** Whether a value is sure to have no `undef` or poison in it, so that every use of it sees the same. */
export function isWellDefined(value: Value): boolean {
  // A value met again is on a cycle, which cannot bring in what none of its members makes.
  const reached = new Set([value]);
  for (const each of reached) {
    if (each.kind === "block" || isDefinedByItself(each)) continue;
    if (each.kind === "instruction" ? mayCreatePoison(each) : !isConstant(each) || mayBeUndefined(each)) return false;
    const { operands } = each as Instruction | Constant;
    if (reached.size + operands.length > BUDGET) return false;
    for (const operand of operands) reached.add(operand);
  }
  return true;
}

function isDefinedByItself(value: Value): boolean {
  if (value.kind === "instruction" && (value.opcode === "freeze" || value.opcode === "alloca")) return true;
  return value.kind === "int" || factsOf(value).isNoUndef;
}

function mayBeUndefined(constant: Constant): boolean {
  if (constant.kind !== "expression") return constant.kind === "undef" || constant.kind === "poison";
  const { opcode, flags, inRange } = constant;
  return flags.length > 0 || inRange !== null || !TOTAL_OPCODES.has(opcode);
}

/** Whether an instruction may give `undef` or poison though its operands are well defined. */
function mayCreatePoison(instruction: Instruction): boolean {
  if (instruction.flags.length > 0) return true;
  const { operands } = instruction;
  const isBelow = (index: Value, limit: number): boolean => (uniformIntOf(index)?.unsigned ?? limit) < limit;
  switch (instruction.opcode) {
    case "shl":
    case "lshr":
    case "ashr":
      return !isBelow(instruction.right, uniformIntOf(instruction.right)?.type.bits ?? 0);
    case "extractelement":
    case "insertelement": {
      const vector = operands[0]!.type;
      return vector.kind !== "vector" || !isBelow(instruction.index, vector.length);
    }
    case "inttoptr":
      return !instruction.attributes.isEmpty;
    case "call": {
      const { isNonNull, align, range, noFloatClasses } = factsOf(instruction);
      const hasPromise =
        isNonNull || align > 1 || range !== null || noFloatClasses !== 0 || !instruction.attributes.isEmpty;
      return hasPromise || !hasCallAttribute(instruction, "nocreateundeforpoison");
    }
    default:
      return !isBinary(instruction) && !TOTAL_OPCODES.has(instruction.opcode);
  }
}

const TOTAL_OPCODES: ReadonlySet<string> = new Set([
  ...["trunc", "zext", "sext", "fptrunc", "fpext", "uitofp", "sitofp", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast"],
  ...["icmp", "fcmp", "fneg", "select", "phi", "freeze", "getelementptr", "extractvalue", "insertvalue"],
]);
