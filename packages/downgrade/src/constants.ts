/** Constants, restated from the leaves up. */
import {
  type Constant,
  type ConstantExpression,
  type ConstantWrapper,
  constantExpression,
  isGlobal,
  isZero,
  undefOf,
} from "@wyrm/ir-core";
import { expressionFlagBits, flagsOf, rebuildConstant } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "./downgrade-run.ts";
import { keptFlagBits } from "./instructions/flags.ts";
import { dropped, expanded, refused } from "./rule-family.ts";
import type { TypeChecker } from "./types.ts";

export const constantRules = {
  poison: expanded("poison", 12, "`poison`", "It becomes `undef`."),
  localEquivalent: expanded(
    "dso-local-equivalent",
    12,
    "`dso_local_equivalent`",
    "It becomes the function itself. It is refused if the function may be in another shared object.",
  ),
  noCfi: expanded("no-cfi", 14, "`no_cfi`", "It becomes the function itself. It is refused if that has a `!type`."),
  inRange: dropped("inrange", 19, "`inrange` with a range of bytes"),
  signedPointers: refused("ptrauth-constants", 19, "`ptrauth` constants"),
  deactivation: refused("ptrauth-deactivation", 22, "The deactivation symbol of a `ptrauth` constant"),
  pointerAddress: expanded("ptrtoaddr", 22, "`ptrtoaddr`", "It becomes `ptrtoint`."),
};

/** Gives a function that restates a constant for the target. One with parts is restated and reported only once. */
export function constantDowngrader(run: DowngradeRun, types: TypeChecker): (constant: Constant) => Constant {
  const results = new Map<Constant, Constant>();
  const restate = (constant: Constant): Constant => {
    const { kind, operands } = constant;
    if (kind === "int" || kind === "function" || kind === "variable") return constant;
    if (operands.length === 0) {
      types.check(constant.type);
      if (kind !== "poison" || !run.needs(constantRules.poison)) return constant;
      run.applied(constantRules.poison);
      return undefOf(constant.type);
    }
    let result = results.get(constant);
    if (result === undefined) {
      types.check(constant.type);
      const parts = operands.map(restate);
      result = parts.every((part, i) => part === operands[i]) ? constant : rebuildConstant(constant, parts);
      if (result.kind === "expression") result = oldExpression(run, types, result);
      else if (isWrapper(result)) result = unwrapped(run, result);
      results.set(constant, result);
    }
    return result;
  };
  return restate;
}

function oldExpression(run: DowngradeRun, types: TypeChecker, expression: ConstantExpression): Constant {
  const { sourceType } = expression;
  let { opcode, inRange } = expression;
  if (sourceType !== null) types.check(sourceType);
  const bits = expressionFlagBits(expression);
  const keptBits = keptFlagBits(run, opcode, expression.type, bits);
  if (inRange !== null && run.needs(constantRules.inRange)) {
    run.dropped(constantRules.inRange, "inrange");
    inRange = null;
  }
  if (opcode === "ptrtoaddr") {
    run.applied(constantRules.pointerAddress);
    opcode = "ptrtoint";
  }
  if (keptBits === bits && inRange === expression.inRange && opcode === expression.opcode) return expression;
  const details = { sourceType, inRange, flags: flagsOf(keptBits) };
  return constantExpression(opcode, expression.type, expression.operands, details);
}

function isWrapper(constant: Constant): constant is ConstantWrapper {
  return constant.kind === "ptrauth" || constant.kind === "no_cfi" || constant.kind === "dso_local_equivalent";
}

function unwrapped(run: DowngradeRun, wrapper: ConstantWrapper): Constant {
  const { kind, operands } = wrapper;
  if (kind === "ptrauth") {
    if (!isZero(operands[4]!)) run.forbid(constantRules.deactivation, "a ptrauth constant with a deactivation symbol");
    run.forbid(constantRules.signedPointers, "a ptrauth constant");
    return wrapper;
  }
  const rule = kind === "no_cfi" ? constantRules.noCfi : constantRules.localEquivalent;
  if (!run.needs(rule)) return wrapper;
  const target = operands[0]!;
  const isSame =
    isGlobal(target) &&
    (kind === "no_cfi"
      ? target.getMetadata("type") === null
      : target.isDsoLocal || target.hasLocalLinkage || target.visibility !== "default");
  if (!isSame) run.forbid(rule, `a ${kind} constant`);
  run.applied(rule);
  return target;
}
