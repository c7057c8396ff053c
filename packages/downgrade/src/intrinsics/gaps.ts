/** Calls of an intrinsic that a release has, but whose types it refuses or its code generator cannot handle. */
import { type AnyCallInstruction, type Release, scalarTypeOf } from "@wyrm/ir-core";
import type { DowngradeRun } from "../downgrade-run.ts";
import { bitsOf } from "../emitter.ts";
import type { Rule } from "../rule.ts";
import { expanded, words } from "../rule-family.ts";
import { predicatedExpansions } from "./predicated.ts";

export interface Gap {
  readonly rule: Rule;
  readonly names: readonly string[];
  readonly holdsFor: (call: AnyCallInstruction, run: DowngradeRun) => boolean;
}

function gap(id: string, release: Release, construct: string, names: string, holdsFor: Gap["holdsFor"]): Gap {
  return { rule: expanded(id, release, construct, "Calls become older instructions."), names: words(names), holdsFor };
}

const always = (): boolean => true;
const takesVector = ({ operands }: AnyCallInstruction): boolean => operands[0]!.type.kind === "vector";
const onX86 = (_: AnyCallInstruction, run: DowngradeRun): boolean =>
  run.target.family === "x86" || run.target.architecture === "";

export const gaps: readonly Gap[] = [
  gap(
    "compiled-predication",
    22,
    "Code for `vp.*` on vectors of fixed length, outside RISC-V and VE",
    Object.keys(predicatedExpansions).join(" "),
    (_, { target }) => !/^(riscv|ve$)/.test(target.architecture),
  ),
  gap(
    "compiled-subvectors",
    22,
    "Code for `vector.insert` and `extract` of every fixed length",
    "vector.insert vector.extract",
    always,
  ),
  gap(
    "compiled-last-active",
    22,
    "x86 code for `experimental.vector.extract.last.active`",
    "experimental.vector.extract.last.active",
    onX86,
  ),
  gap("compiled-maximumnum", 22, "Right x86 code for `maximumnum` and `minimumnum`", "maximumnum minimumnum", onX86),
  gap("compiled-type-tests", 21, "Code for `public.type.test`", "public.type.test", always),
  gap(
    "compiled-half-rounding",
    21,
    "Code for `lrint`, `lround` and their kin of a `half`",
    "lrint llrint lround llround",
    ({ operands, type }) => scalarTypeOf(operands[0]!.type) === type.context.half,
  ),
  gap("compiled-expectations", 20, "Code for `expect.with.probability`", "expect.with.probability", always),
  gap("compiled-canonicalize", 20, "x86 code for `canonicalize`", "canonicalize", onX86),
  gap("vector-lround", 20, "`lround` and `llround` of vectors", "lround llround", takesVector),
  gap("compiled-maximum", 19, "Code for `maximum` and `minimum` on every processor", "maximum minimum", always),
  gap(
    "inline-memory-length",
    19,
    "`memcpy.inline` and `memset.inline` of a length that is not constant",
    "memcpy.inline memset.inline",
    ({ operands }) => operands[2]!.kind !== "int",
  ),
  gap("vector-lrint", 18, "`lrint` and `llrint` of vectors", "lrint llrint", takesVector),
  gap("vector-ptrmask", 18, "`ptrmask` of vectors", "ptrmask", takesVector),
  gap(
    "compiled-wide-products",
    14,
    "Code for a wide `smul.with.overflow` that needs no routine that libgcc lacks",
    "smul.with.overflow",
    ({ operands }, { module }) => bitsOf(operands[0]!.type) > module.dataLayout.pointerBits(),
  ),
  gap(
    "vector-overflow",
    9,
    "Arithmetic `with.overflow` on vectors",
    "sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow usub.with.overflow umul.with.overflow",
    takesVector,
  ),
  gap(
    "compiled-packed-accesses",
    9,
    "Code for `masked.expandload` and `masked.compressstore` on every processor",
    "masked.expandload masked.compressstore",
    always,
  ),
  gap(
    "compiled-widening",
    9,
    "Code for `experimental.widenable.condition`",
    "experimental.widenable.condition",
    always,
  ),
  gap(
    "compiled-funnel-shifts",
    8,
    "Code for `fshl` and `fshr` that can be relied on at every width",
    "fshl fshr",
    always,
  ),
];
