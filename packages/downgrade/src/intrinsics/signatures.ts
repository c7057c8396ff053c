/** Intrinsics that a target has under another name, with other suffixes or with other parameters. */
import {
  type AnyCallInstruction,
  type Constant,
  constantExpression,
  constantInt,
  isConstant,
  type Release,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { isRelocation } from "@wyrm/ir-core/internal";
import { bitsOf, type Emitter } from "../emitter.ts";
import type { Rule } from "../rule.ts";
import { expanded, words } from "../rule-family.ts";
import { immediate } from "./expansion.ts";

/** How the target calls an intrinsic. What is left out is as it is now. */
export interface OldCall {
  readonly name?: string;
  readonly overloads?: readonly Type[];
  readonly values?: Value[];
  readonly result?: Type;
}

/** `"done"` if the call can go, and `"impossible"` if the target cannot make it. */
export type Restatement = (x: Emitter, call: AnyCallInstruction, overloads: Type[]) => OldCall | "done" | "impossible";

export interface SignatureChange {
  readonly rule: Rule;
  /** Without `llvm.`. */
  readonly names: readonly string[];
  readonly restate: Restatement;
}

function change(id: string, release: Release, names: string, what: string, restate: Restatement): SignatureChange {
  const list = words(names).map((name) => `\`${name}\``);
  return {
    rule: expanded(id, release, `The current signature of ${list.join(", ")}`, what),
    names: words(names),
    restate,
  };
}

const isPlainPointer = (type: Type): boolean => type === type.context.ptr;

function lessOverloaded(release: Release, names: string): SignatureChange {
  const action = "The name loses its pointer type. Another address space than 0 is refused.";
  return change(`overloads-${release}`, release, names, action, (_x, _call, overloads) =>
    overloads.every(isPlainPointer) ? { overloads: [] } : "impossible",
  );
}

const sizedLifetime: Restatement = ({ module }, call) => {
  const slot = call.operands[0]!;
  if (slot.kind !== "instruction" || slot.opcode !== "alloca") return "done";
  const { dataLayout, context } = module;
  const { count, allocatedType } = slot;
  // -1 stands for the whole slot, whatever its size.
  const isKnown = count.kind === "int" && dataLayout.text !== "" && hasFixedSize(allocatedType);
  const size = isKnown ? BigInt(dataLayout.allocSize(allocatedType)) * count.unsigned : -1;
  return { values: [constantInt(context.i64, size), slot] };
};

function hasFixedSize(type: Type): boolean {
  let first: Type | undefined = type;
  while (first?.kind === "array" || first?.kind === "struct")
    first = first.kind === "array" ? first.element : first.fields[0];
  return first?.kind !== "target" && !(first?.kind === "vector" && first.isScalable);
}

const maskedAccess: Restatement = (x, call) => {
  const pointerAt = call.type.kind === "void" ? 1 : 0;
  const set = call.attributes.parameter(pointerAt);
  const bytes = Math.min(Number(set.get("align")?.value ?? 1), 2 ** 29);
  call.attributes = call.attributes.withSet(pointerAt, set.without("align"));
  return { values: call.arguments.toSpliced(pointerAt + 1, 0, constantInt(x.module.context.i32, bytes)) };
};

/** The last overload is the type of the strings. Before 12 there was no pointer to the annotation's arguments. */
const annotation: Restatement = (x, call, overloads) => {
  const { ptr } = x.module.context;
  const kept = call.type.kind === "void" ? [] : overloads.slice(0, 1);
  const values = call.arguments.map((value, i) => {
    if (i < kept.length || value.type.kind !== "pointer" || value.type === ptr) return value;
    return isConstant(value) ? constantExpression("addrspacecast", ptr, [value]) : x.addrspacecast(value, ptr);
  });
  if (x.run.release >= 12 || values.length < 5) return { overloads: kept, values };
  if (call.operands[4]!.kind !== "zero") x.run.dropped(annotations.rule, "the arguments of an annotation", true);
  return { overloads: kept, values: values.slice(0, 4) };
};

const annotations = change(
  "annotations",
  16,
  "annotation var.annotation ptr.annotation",
  "The name loses the type of the strings, which are cast to address space 0. Before 12, an annotation's arguments are dropped with a warning.",
  annotation,
);

const coroutineEnd: Restatement = ({ run, module }, call) => {
  const result = module.context.i1;
  if (run.release >= 18 || call.functionType.isVariadic) return { result };
  return call.operands[2]!.kind === "zero" ? { result, values: call.arguments.slice(0, 2) } : "impossible";
};

/** Each list follows its length, but for the live pointers, which relocations then count from the first argument. */
const inlineStatepoint: Restatement = ({ module }, call) => {
  const number = (value: number): Constant => constantInt(module.context.i32, value);
  const tags = ["gc-transition", "deopt", "gc-live"];
  const [transition, deopt, live] = tags.map((tag) => call.bundles.find((bundle) => bundle.tag === tag)?.values ?? []);
  const head = [
    ...call.arguments.slice(0, -2),
    ...[transition!, deopt!].flatMap((list) => [number(list.length), ...list]),
  ];
  const tokens = call.opcode === "invoke" ? [call, call.unwindDestination.firstNonPhi!] : [call];
  for (const { user } of tokens.flatMap((token) => token.uses)) {
    if (!isRelocation(user)) continue;
    for (const index of [1, 2]) user.setOperand(index, number(head.length + immediate(user.operands[index]!)));
  }
  call.bundles = call.bundles.filter(({ tag }) => !tags.includes(tag));
  return { values: [...head, ...live!] };
};

export const signatureChanges: readonly SignatureChange[] = [
  change("lifetime-size", 22, "lifetime.start lifetime.end", "Calls pass the size of the `alloca`.", sizedLifetime),
  change(
    "masked-alignment",
    22,
    "masked.load masked.store masked.gather masked.scatter",
    "The pointer's `align` becomes an argument.",
    maskedAccess,
  ),
  change(
    "coroutine-end",
    22,
    "coro.end coro.end.async",
    "Calls give an `i1`. Before 18, one that passes results is refused.",
    coroutineEnd,
  ),
  lessOverloaded(21, "thread.pointer"),
  lessOverloaded(19, "va_start va_end va_copy eh.typeid.for"),
  lessOverloaded(18, "stacksave stackrestore"),
  change("xray-events", 17, "xray.customevent xray.typedevent", "The integers are narrowed.", (x, call) => {
    const { i16, i32 } = x.module.context;
    const narrow = (value: Value, i: number): Value =>
      value.type.kind === "integer" ? x.trunc(value, i === 0 ? i16 : i32) : value;
    return { values: call.arguments.map(narrow) };
  }),
  annotations,
  change(
    "matrix-strides",
    14,
    "matrix.column.major.load matrix.column.major.store",
    "The stride is an `i64`.",
    (x, call, [vector]) => {
      const strideAt = call.argumentCount - 4;
      const stride = x.resize(call.operands[strideAt]!, x.module.context.i64);
      return { overloads: [vector!], values: call.arguments.with(strideAt, stride) };
    },
  ),
  change(
    "powi-exponent",
    13,
    "powi",
    "The exponent is an `i32`. A wider one is refused.",
    (x, call, [base, exponent]) => {
      if (exponent!.kind !== "integer" || bitsOf(exponent!) > 32) return "impossible";
      return {
        overloads: [base!],
        values: [call.operands[0]!, x.resize(call.operands[1]!, x.module.context.i32, true)],
      };
    },
  ),
  change("statepoint-bundles", 12, "experimental.gc.statepoint", "Its bundles become arguments.", inlineStatepoint),
  lessOverloaded(10, "frameaddress addressofreturnaddress sponentry prefetch"),
  change("object-size", 9, "objectsize", "The size is never computed at run time.", (_x, call) => ({
    values: call.arguments.slice(0, 3),
  })),
];

const renamed =
  (name: string): Restatement =>
  () => ({ name });

const spliced =
  (sign: number): Restatement =>
  (x, call) => ({
    name: x.run.release < 19 ? "experimental.vector.splice" : "vector.splice",
    values: call.arguments.with(2, x.int(x.module.context.i32, sign * immediate(call.operands[2]!))),
  });

/** What an intrinsic was called before it got its name, and from which release on. */
export const formerNames: Readonly<Record<string, readonly [since: Release, restate: Restatement]>> = {
  "eh.recoverfp": [7, renamed("x86.seh.recoverfp")],
  "get.rounding": [7, renamed("flt.rounds")],
  "experimental.patchpoint": [7, (x, { type }) => (type === x.module.context.i64 ? {} : "impossible")],
  "vector.insert": [12, renamed("experimental.vector.insert")],
  "vector.extract": [12, renamed("experimental.vector.extract")],
  "vector.reverse": [13, renamed("experimental.vector.reverse")],
  "vector.splice.left": [13, spliced(1)],
  "vector.splice.right": [13, spliced(-1)],
  stepvector: [13, renamed("experimental.stepvector")],
  "vector.interleave2": [17, renamed("experimental.vector.interleave2")],
  "vector.deinterleave2": [17, renamed("experimental.vector.deinterleave2")],
  "vector.partial.reduce.add": [19, renamed("experimental.vector.partial.reduce.add")],
};
