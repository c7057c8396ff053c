/**
 * `llvm.vp.*` on vectors of fixed length. A lane that is switched off gives poison, so most can compute every lane.
 * Division, memory and reductions must heed the mask and the length.
 */
import {
  attribute,
  type BinaryOpcode,
  type CallInstruction,
  type CastOpcode,
  type FloatPredicate,
  type IntPredicate,
  type MetadataValue,
  poisonOf,
  scalarTypeOf,
  type Value,
} from "@wyrm/ir-core";
import type { Emitter } from "../emitter.ts";
import { type Expansion, type Expansions, fixed, forAll } from "./expansion.ts";
import { combine, REDUCTIONS } from "./vectors.ts";

function activeLanes(x: Emitter, mask: Value, length: Value): Value {
  const overloads = [mask.type, length.type];
  return x.select(x.intrinsic("llvm.get.active.lane.mask", [0, length], { overloads }), mask, 0);
}

/** `operands` leave out the mask and the length. */
type Unmasked = (x: Emitter, call: CallInstruction, operands: Value[], active: () => Value) => Value | "done";

function predicated(names: string, make: (name: string) => Unmasked, prefix = "vp."): Expansions {
  const entries = Object.entries(forAll(names, make)).map(([name, expand]): [string, Expansion] => [
    prefix + name,
    fixed((x, call, ...values) =>
      expand(x, call, values.slice(0, -2), () => activeLanes(x, values.at(-2)!, values.at(-1)!)),
    ),
  ]);
  return Object.fromEntries(entries);
}

const access =
  (name: string): Unmasked =>
  (x, call, operands, active) => {
    const isLoad = name === "load" || name === "gather";
    const pointerAt = isLoad ? 0 : 1;
    const { type } = isLoad ? call : operands[0]!;
    const values = [...operands, active(), ...(isLoad ? [poisonOf(type)] : [])];
    const masked = x.intrinsic(`llvm.masked.${name}`, values, { overloads: [type, operands[pointerAt]!.type] });
    const { dataLayout } = x.module;
    const natural = dataLayout.abiAlign(name === "gather" || name === "scatter" ? scalarTypeOf(type) : type);
    const stated = call.attributes.parameter(pointerAt).get("align");
    masked.attributes = masked.attributes.with(pointerAt, stated ?? attribute("align", natural));
    return isLoad ? masked : "done";
  };

export const predicatedExpansions: Expansions = {
  ...predicated(
    "add and ashr fadd fdiv fmul frem fsub lshr mul or shl sub xor",
    (name) =>
      (x, { flags }, [a, b]) =>
        x.binary(name as BinaryOpcode, a!, b!, { flags }),
  ),
  ...predicated(
    "sdiv srem udiv urem",
    (name) =>
      (x, _, [a, b], active) =>
        x.binary(name as BinaryOpcode, a!, x.select(active(), b!, 1)),
  ),
  ...predicated(
    "fpext fptosi fptoui fptrunc inttoptr ptrtoint sext sitofp trunc uitofp zext",
    (name) =>
      (x, { type }, [value]) =>
        x.cast(name as CastOpcode, value!, type),
  ),
  ...predicated(
    `bitreverse bswap ceil copysign ctlz ctpop cttz fabs floor fma fmuladd fshl fshr is.fpclass maximum maxnum minimum
     minnum nearbyint rint round roundeven roundtozero sadd.sat smax smin sqrt ssub.sat uadd.sat umax umin usub.sat`,
    (name) =>
      (x, { flags }, operands) =>
        x.intrinsic(`llvm.${name === "roundtozero" ? "trunc" : name}`, operands, { flags }),
  ),
  ...predicated(
    "abs",
    () =>
      (x, _, [value]) =>
        x.intrinsic("llvm.abs", [value!, false]),
  ),
  ...predicated(
    "fneg",
    () =>
      (x, { flags }, [value]) =>
        x.fneg(value!, { flags }),
  ),
  ...predicated(
    "lrint llrint",
    (name) =>
      (x, { type }, [value]) =>
        x.intrinsic(`llvm.${name}`, [value!], { overloads: [type, value!.type] }),
  ),
  ...predicated("icmp fcmp", (name) => (x, _, [a, b, condition]) => {
    const predicate = (condition as MetadataValue).content;
    return name === "icmp" ? x.icmp(predicate as IntPredicate, a!, b!) : x.fcmp(predicate as FloatPredicate, a!, b!);
  }),
  ...predicated("load store gather scatter", access),
  ...predicated("cttz.elts", () => (x, { type }, [vector], active) => {
    const lanes = x.lanesOf(x.select(active(), x.icmp("ne", vector!, 0), 0));
    const length = x.resize(x.original.operands[3]!, type);
    return lanes.reduceRight((later, isSet, i) => x.select(isSet, x.int(type, i), later), length);
  }),
  ...predicated(
    REDUCTIONS,
    (operation) =>
      (x, call, [start, vector], active) =>
        x
          .lanesOf(active())
          .reduce(
            (all, isOn, i) => x.select(isOn, combine(x, operation, all, x.extractElement(vector!, i), call), all),
            start!,
          ),
    "vp.reduce.",
  ),
  "vp.select": (x, _, condition, a, b) => x.select(condition, a, b),
  "vp.merge": fixed((x, _, condition, a, b, length) => x.select(activeLanes(x, condition, length), a, b)),
};
