/** `fneg` and `freeze`. */
import { isWellDefined } from "@wyrm/analyses";
import { type FloatType, scalarTypeOf, type UnaryInstruction, type Value, zeroOf } from "@wyrm/ir-core";
import { holdsManagedPointer } from "@wyrm/ir-core/internal";
import type { Emitter } from "../emitter.ts";
import { expanded } from "../rule-family.ts";

export const unaryRules = {
  fneg: expanded("fneg", 8, "`fneg`", "The sign bit is flipped as an integer, since `fsub` may change a NaN."),
  freeze: expanded(
    "freeze",
    10,
    "`freeze`",
    "It becomes a volatile store and load of a stack slot, unless its operand is sure to be defined. For a pointer that a garbage collector manages, that is refused.",
  ),
};

/** Returns whether the instruction was replaced. */
export function expandUnary(emitter: Emitter, instruction: UnaryInstruction): boolean {
  const isNegation = instruction.opcode === "fneg";
  const rule = isNegation ? unaryRules.fneg : unaryRules.freeze;
  if (!emitter.run.needs(rule)) return false;
  emitter.before(instruction).replaceWith((isNegation ? negated : frozen)(emitter, instruction.value));
  emitter.run.applied(rule);
  return true;
}

function negated(x: Emitter, value: Value): Value {
  const { bits, format } = scalarTypeOf(value.type) as FloatType;
  // A `ppc_fp128` is the sum of two doubles.
  const signs = (1n << BigInt(bits - 1)) | (format === "ppc_fp128" ? 1n << 63n : 0n);
  const integers = x.integersLike(value.type);
  return x.bitcast(x.xor(x.bitcast(value, integers), x.int(integers, signs)), value.type);
}

function frozen(x: Emitter, value: Value): Value {
  if (value.kind === "undef" || value.kind === "poison") return zeroOf(value.type);
  if (isWellDefined(value)) return value;
  // Once loaded from a slot, a pointer into an object would be taken for its start.
  const strategy = x.function.gcStrategy;
  if (strategy !== null && holdsManagedPointer(value.type, strategy)) {
    x.run.forbid(unaryRules.freeze, "a freeze of a managed pointer");
  }
  return x.launder(value);
}
