/** Calls of the C library: those on constant strings are folded, and some others become intrinsics. */
import { constantOffsetOf, definitiveInitializerOf } from "@wyrm/analyses";
import { hasCallAttribute } from "@wyrm/analyses/internal";
import { type CallInstruction, constantInt, type DataLayout, type IntegerType, type Value } from "@wyrm/ir-core";
import { bitsOf, fits, isZeroInt } from "../../simplify/patterns.ts";
import type { Family, Rewriter, Rule } from "./rewriter.ts";

/** The callee's name, if the call may be taken to mean what the language's standard says. */
export function libraryNameOf(call: CallInstruction): string | null {
  const callee = call.calledFunction;
  if (callee === null || !callee.isDeclaration || callee.isIntrinsic || callee.linkage === "extern_weak") return null;
  if (call.callingConvention !== 0 || call.bundles.length > 0 || call.functionType.isVariadic) return null;
  if (call.tailKind === "musttail" || call.tailKind === "notail") return null;
  if (hasCallAttribute(call, "nobuiltin") && !call.attributes.fn.has("builtin")) return null;
  const isBarred = (name: string): boolean =>
    (call.function!.attributes.fn.getString(name) ?? call.attributes.fn.getString(name)) !== undefined;
  return isBarred("no-builtins") || isBarred(`no-builtin-${callee.name}`) ? null : callee.name;
}

/** A letter for the result and for each parameter: `p`ointer, `i`nteger, `f`loat, `d`ouble or `v`oid. */
export function signatureOf({ functionType }: CallInstruction): string {
  const letters = [functionType.result, ...functionType.parameters].map((type) => {
    const word = type.kind === "float" ? type.format : type.kind;
    return ["pointer", "integer", "float", "double", "void"].includes(word) ? word[0] : "?";
  });
  return letters.join("");
}

/** How many bytes of a constant are read. */
const MAX_BYTES = 4096;

/** The bytes from a pointer on, if it points into a constant string. */
function bytesAt(pointer: Value, layout: DataLayout): Uint8Array | null {
  const { base, offset } = constantOffsetOf(pointer, layout);
  const content = base.kind === "variable" && base.isConstant ? definitiveInitializerOf(base) : null;
  if (content === null || offset < 0n) return null;
  const start = Number(offset);
  if (content.kind === "bytes") return content.bytes.subarray(start, start + MAX_BYTES);
  const { type } = content;
  const isZeros = content.kind === "zero" && type.kind === "array" && type.element === type.context.i8;
  return isZeros ? new Uint8Array(Math.max(0, Math.min(MAX_BYTES, type.length - start))) : null;
}

function resultOf(call: CallInstruction, number: number): Value | null {
  return fits(BigInt(number), bitsOf(call), true) ? constantInt(call.type as IntegerType, number) : null;
}

function foldLength(call: CallInstruction, { layout }: Rewriter): Value | null {
  const length = bytesAt(call.operands[0]!, layout)?.indexOf(0) ?? -1;
  return length < 0 ? null : resultOf(call, length);
}

function foldComparison(stopsAtZero: boolean): Rule<CallInstruction> {
  return (call, { layout }) => {
    const [left, right, count] = call.arguments as [Value, Value, Value?];
    if (left === right || (count !== undefined && isZeroInt(count))) return resultOf(call, 0);
    const [a, b] = [bytesAt(left, layout), bytesAt(right, layout)];
    if (a === null || b === null || (count !== undefined && count.kind !== "int")) return null;
    const limit = count === undefined ? Number.POSITIVE_INFINITY : Number(count.unsigned);
    for (let index = 0; index < limit; index++) {
      if (index >= a.length || index >= b.length) return null;
      if (a[index] !== b[index]) return resultOf(call, a[index]! < b[index]! ? -1 : 1);
      if (stopsAtZero && a[index] === 0) break;
    }
    return resultOf(call, 0);
  };
}

function toBlockCopy(name: string): Rule<CallInstruction> {
  return (call, edit) => {
    const [destination, source, length] = call.arguments as [Value, Value, Value];
    if (call.type !== destination.type) return null;
    const values = [destination, source, length];
    const overloads = values.map(({ type }) => type);
    edit.intrinsic(name, [...values, edit.boolean(false)], overloads);
    return destination;
  };
}

function toBlockFill(call: CallInstruction, edit: Rewriter): Value | null {
  const [destination, filler, length] = call.arguments as [Value, Value, Value];
  if (call.type !== destination.type) return null;
  const byte = edit.resize("zext", filler, call.type.context.i8);
  edit.intrinsic("llvm.memset", [destination, byte, length, edit.boolean(false)], [destination.type, length.type]);
  return destination;
}

function toAbsoluteValue(call: CallInstruction, edit: Rewriter): Value | null {
  const argument = call.operands[0]!;
  return argument.type === call.type ? edit.intrinsic("llvm.abs", [argument, edit.boolean(true)]) : null;
}

type Entry = readonly [name: string, meaning: readonly [signature: string, rule: Rule<CallInstruction>]];

/** For a function that never sets `errno`, in its `double` and `float` forms. */
function mathEntries(name: string, arity: number): Entry[] {
  const rule: Rule<CallInstruction> = (call, edit) => {
    if (edit.fn.attributes.fn.has("strictfp")) return null;
    const replacement = edit.intrinsic(`llvm.${name}`, call.arguments);
    replacement.flags = call.flags;
    return replacement;
  };
  return [
    [name, ["d".repeat(arity + 1), rule]],
    [`${name}f`, ["f".repeat(arity + 1), rule]],
  ];
}

const known = new Map<string, Entry[1]>([
  ["strlen", ["ip", foldLength]],
  ["strcmp", ["ipp", foldComparison(true)]],
  ["strncmp", ["ippi", foldComparison(true)]],
  ["memcmp", ["ippi", foldComparison(false)]],
  ["memcpy", ["pppi", toBlockCopy("llvm.memcpy")]],
  ["memmove", ["pppi", toBlockCopy("llvm.memmove")]],
  ["memset", ["ppii", toBlockFill]],
  ...["abs", "labs", "llabs"].map((name): Entry => [name, ["ii", toAbsoluteValue]]),
  ...["fabs", "floor", "ceil", "trunc", "round"].flatMap((name) => mathEntries(name, 1)),
  ...mathEntries("copysign", 2),
]);

function rewriteLibraryCall(call: CallInstruction, edit: Rewriter): Value | null {
  const { callee } = call;
  const meaning = callee.kind === "function" ? known.get(callee.name) : undefined;
  if (meaning === undefined || libraryNameOf(call) === null || signatureOf(call) !== meaning[0]) return null;
  return meaning[1](call, edit);
}

export const library: Family = { statistic: "library calls rewritten", rules: { call: [rewriteLibraryCall] } };
