/** Arithmetic, conversions and comparisons: plain, constrained and predicated. */
import type { AnyCallInstruction } from "../../instructions/instruction-types.ts";
import { floatPredicates, intPredicates } from "../../instructions/opcodes.ts";
import { haveOneShape, scalarTypeOf } from "../../types/type-queries.ts";
import type { Type } from "../../types/types.ts";
import { type Check, type CheckTable, need, needRange, needWord, scalarBits, typeAt } from "./check.ts";

const STATIC_ROUNDINGS = "round.tonearest round.tonearestaway round.downward round.upward round.towardzero";

/** A conversion of the first argument between two kinds of element, which may have to widen or narrow it. */
function conversion(from: Type["kind"], to: Type["kind"], change?: "wider" | "narrower"): Check {
  return (call) => {
    const source = typeAt(call, 0);
    const growth = Math.sign(scalarBits(call.type) - scalarBits(source));
    const fits =
      scalarTypeOf(source).kind === from &&
      scalarTypeOf(call.type).kind === to &&
      haveOneShape(source, call.type) &&
      (change === undefined || growth === (change === "wider" ? 1 : -1));
    if (fits) return null;
    const result = change === undefined ? to : `${change} ${to}`;
    return `converts ${from} values to as many ${result} values, not ${source} to ${call.type}`;
  };
}

/** A constrained operation ends in its exception behavior, after its rounding mode or predicate if it has one. */
function environmentProblem(call: AnyCallInstruction): string | null {
  const last = call.argumentCount - 1;
  const rounds = typeAt(call, last - 1).kind === "metadata" && scalarBits(call.type) !== 1;
  return (
    needWord(call, last, "an exception behavior", "fpexcept.ignore fpexcept.maytrap fpexcept.strict") ??
    (rounds ? needWord(call, last - 1, "a rounding mode", `round.dynamic ${STATIC_ROUNDINGS}`) : null)
  );
}

export function numericChecks(): CheckTable {
  const floatConditions = floatPredicates.slice(1, -1).join(" ");
  return [
    [/^bswap$/, (call) => need(scalarBits(call.type) % 16 === 0, "a width that is a multiple of 16", call.type)],
    [/^[su]cmp$/, conversion("integer", "integer")],
    [/^[su]cmp$/, (call) => need(scalarBits(call.type) >= 2, "a result of at least 2 bits", call.type)],
    [/^s(mul|div)\.fix/, (call) => needRange(call, 2, "a scale", 0, scalarBits(call.type) - 1)],
    [/^u(mul|div)\.fix/, (call) => needRange(call, 2, "a scale", 0, scalarBits(call.type))],
    [/^(vp\.)?is\.fpclass$/, (call) => needRange(call, 1, "a set of classes", 0, 0x3ff)],
    [/^fptrunc\.round$/, (call) => needWord(call, 1, "a rounding mode", STATIC_ROUNDINGS)],
    [/^(ll?(round|rint)|vp\.ll?rint|(vp|experimental\.constrained)\.fpto[su]i)$/, conversion("float", "integer")],
    [/^(vp|experimental\.constrained)\.[su]itofp$/, conversion("integer", "float")],
    [/^(vp|experimental\.constrained)\.fptrunc$/, conversion("float", "float", "narrower")],
    [/^(vp|experimental\.constrained)\.fpext$/, conversion("float", "float", "wider")],
    [/^vp\.trunc$/, conversion("integer", "integer", "narrower")],
    [/^vp\.[sz]ext$/, conversion("integer", "integer", "wider")],
    [/^vp\.ptrtoint$/, conversion("pointer", "integer")],
    [/^vp\.inttoptr$/, conversion("integer", "pointer")],
    [/^(vp|experimental\.constrained)\.fcmps?$/, (call) => needWord(call, 2, "a predicate", floatConditions)],
    [/^vp\.icmp$/, (call) => needWord(call, 2, "a predicate", intPredicates.join(" "))],
    [
      /^experimental\.constrained\.ll?(round|rint)$/,
      (call) => need(call.type.kind !== "vector" && typeAt(call, 0).kind !== "vector", "scalars", call.functionType),
    ],
    [/^experimental\.constrained\./, environmentProblem],
  ];
}
