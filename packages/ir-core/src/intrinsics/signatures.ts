/** Goes between an intrinsic's overloaded types and its signature. */
import type { AttributeList } from "../attributes/attributes.ts";
import type { Context } from "../context.ts";
import { scalarTypeOf, shapedLike } from "../types/type-queries.ts";
import type { FunctionType, Type } from "../types/types.ts";
import type { Intrinsic, TypePattern } from "./notation.ts";

/** The type that a pattern stands for; null if the overloads do not fit it. */
function typeOf(pattern: TypePattern, context: Context, overloads: readonly Type[]): Type | null {
  if (pattern.kind === "fixed") return context[pattern.name];
  if (pattern.kind === "overload") return accepts(pattern, overloads) ? overloads[pattern.index]! : null;
  const base = overloads[pattern.of]!;
  switch (pattern.kind) {
    case "same":
      return base.kind === "void" ? null : base;
    case "mask":
      return shapedLike(base, context.i1);
    case "element":
      return base.kind === "vector" ? base.element : null;
    case "part":
      if (base.kind !== "vector" || base.length % pattern.divisor !== 0) return null;
      return context.vectorType(base.element, base.length / pattern.divisor, base.isScalable);
  }
}

function accepts(pattern: TypePattern & { kind: "overload" }, overloads: readonly Type[]): boolean {
  const type = overloads[pattern.index]!;
  const scalar = scalarTypeOf(type);
  switch (pattern.accepts) {
    case "any":
      return true;
    case "anyint":
      return scalar.kind === "integer";
    case "anyfloat":
      return scalar.kind === "float";
    case "anyvector":
      return type.kind === "vector";
    case "anyptr":
      return type.kind === "pointer";
    case "anyptrs":
      return scalar.kind === "pointer" && type === shapedLike(overloads[pattern.of]!, scalar);
  }
}

/** The signature that a choice of overloaded types gives; null if the intrinsic does not take them. */
export function intrinsicSignature(
  intrinsic: Intrinsic,
  context: Context,
  overloads: readonly Type[],
): FunctionType | null {
  if (overloads.length !== intrinsic.overloadCount) return null;
  const results = intrinsic.results.map((pattern) => typeOf(pattern, context, overloads));
  const parameters = intrinsic.parameters.map((pattern) => typeOf(pattern, context, overloads));
  if (!areKnown(results) || !areKnown(parameters)) return null;
  const result = results.length === 1 ? results[0]! : context.structType(results);
  return context.functionType(result, parameters, intrinsic.isVariadic);
}

function areKnown(types: (Type | null)[]): types is Type[] {
  return !types.includes(null);
}

/** The overloaded types that give this signature; null if none do. */
export function matchIntrinsic(intrinsic: Intrinsic, signature: FunctionType): Type[] | null {
  const { result, parameters, context } = signature;
  const results = intrinsic.results.length > 1 && result.kind === "struct" ? result.fields : [result];
  if (results.length !== intrinsic.results.length || parameters.length !== intrinsic.parameters.length) return null;
  const patterns = [...intrinsic.results, ...intrinsic.parameters];
  const overloads = [...results, ...parameters].filter((_, i) => patterns[i]!.kind === "overload");
  return intrinsicSignature(intrinsic, context, overloads) === signature ? overloads : null;
}

/** The attributes that LLVM 22 gives a declaration of the intrinsic with this signature. */
export function intrinsicAttributes(intrinsic: Intrinsic, signature: FunctionType): AttributeList {
  const type = scalarTypeOf(signature.result);
  if (!intrinsic.returnsSign || type.kind !== "integer") return intrinsic.attributes;
  const range = { lower: -1n, upper: BigInt.asIntN(type.bits, 2n) };
  return intrinsic.attributes.with("result", { kind: "range", name: "range", type, range });
}
