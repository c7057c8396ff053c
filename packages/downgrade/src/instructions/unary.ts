/** `fneg` and `freeze`. */
import { type FloatType, scalarTypeOf, type UnaryInstruction, type Value, zeroOf } from "@wyrm/ir-core";
import type { Emitter } from "../emitter.ts";
import { expanded } from "../rule-family.ts";

export const unaryRules = {
  fneg: expanded("fneg", 8, "`fneg`", "The sign bit is flipped as an integer, since `fsub` may change a NaN."),
  freeze: expanded("freeze", 10, "`freeze`", "It becomes a volatile store and load of a stack slot."),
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
  return value.kind === "int" || value.kind === "float" || value.kind === "zero" ? value : x.launder(value);
}
