/**
 * Upgrades the attributes of functions and calls. Readers share lists among many calls, so what does not depend on
 * the call is worked out once for each list and each set.
 */
import {
  type AnyCallInstruction,
  type Attribute,
  AttributeList,
  type AttributeSet,
  attribute,
  callingConventions,
  type GlobalVariable,
  type IrFunction,
  isGlobal,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { seemsToPredate } from "../era.ts";
import type { Rule } from "../rule.ts";
import type { Retyper } from "../types/retyper.ts";
import type { UpgradeRun } from "../upgrade-run.ts";
import { type Fit, misfitAttributes, removableAttributes } from "./misfits.ts";
import { functionRespellings, parameterRespellings, type Respelling } from "./spellings.ts";

export const typedAttributes: Rule = {
  id: "typed-attributes",
  release: 12,
  change: "`byval`, `sret` and, since 13, `inalloca` must name a type.",
  action: "The parameter's pointee becomes the attribute's type.",
};

export const interruptFrames: Rule = {
  id: "interrupt-frame-byval",
  release: 12,
  change: "The first parameter of an `x86_intrcc` function must be `byval`.",
  action: "It gets `byval` of its pointee.",
};

export const trailingResultAttributes: Rule = {
  id: "trailing-result-attributes",
  release: 3.0,
  change: "`zeroext`, `signext` and `inreg` can no longer follow the parameters to describe the result.",
  action: "They move to the result.",
};

export const strictCalls: Rule = {
  id: "strictfp-calls",
  release: 11,
  change: "A call can only be `strictfp` in a function that is `strictfp` itself.",
  action: "Elsewhere it only kept the callee from being treated as a library function, and becomes `nobuiltin`.",
};

interface SetPlan {
  readonly set: AttributeSet;
  readonly rules: readonly Rule[];
  /** What is left to do once the value's type is known. */
  readonly untyped: readonly Attribute[];
  readonly checks: readonly (readonly [Attribute, Fit])[];
}

interface ListPlan {
  readonly list: AttributeList;
  readonly rules: readonly Rule[];
  /** The places whose plans have something left to do. */
  readonly pending: readonly (readonly ["result" | number, SetPlan])[];
  readonly isStrict: boolean;
}

export class AttributeUpgrader {
  private readonly run: UpgradeRun;
  private readonly retyper: Retyper;
  private readonly oldTypeOf: (value: Value) => Type;
  private readonly removable: ReadonlyMap<string, Fit>;
  private readonly hasTrailingResults: boolean;
  private readonly lists = new Map<AttributeList, ListPlan>();
  private readonly functionSets = new Map<AttributeSet, SetPlan>();
  private readonly valueSets = new Map<AttributeSet, SetPlan>();
  private readonly strictFunctions = new Set<Value>();

  /** `oldTypeOf` gives the type that a value had before the upgrade. */
  constructor(run: UpgradeRun, retyper: Retyper, oldTypeOf: (value: Value) => Type) {
    this.run = run;
    this.retyper = retyper;
    this.oldTypeOf = oldTypeOf;
    this.removable = removableAttributes(run.module);
    this.hasTrailingResults = seemsToPredate(run.module, trailingResultAttributes.release);
  }

  /** The function must still have its old signature. All functions come before any call. */
  upgradeFunction(fn: IrFunction): void {
    if (this.upgradeList(fn).isStrict) this.strictFunctions.add(fn);
  }

  /** A variable may name a function's group of attributes. */
  upgradeVariable(variable: GlobalVariable): void {
    const { set, rules } = this.planSet(variable.attributes, this.functionSets, functionRespellings);
    variable.attributes = set;
    for (const rule of rules) this.run.applied(rule, variable.sourceOffset);
  }

  /** The call must still have its old signature and arguments. */
  upgradeCall(call: AnyCallInstruction): void {
    const { strictFunctions } = this;
    const { isStrict } = this.upgradeList(call);
    if (!isStrict && (strictFunctions.size === 0 || !strictFunctions.has(call.callee))) return;
    const { callee, attributes } = call;
    if (strictFunctions.has(call.function!) || (!isStrict && attributes.fn.has("nobuiltin"))) return;
    if (callee.kind === "function" && callee.name.startsWith("llvm.experimental.constrained.")) return;
    call.attributes = attributes.withSet("fn", attributes.fn.without("strictfp").with("nobuiltin"));
    this.run.applied(strictCalls, call.sourceOffset);
  }

  private upgradeList(owner: IrFunction | AnyCallInstruction): ListPlan {
    const { attributes } = owner;
    let plan = this.lists.get(attributes);
    if (plan === undefined) {
      plan = this.planList(attributes);
      this.lists.set(attributes, plan);
    }
    if (plan.list !== attributes) owner.attributes = plan.list;
    for (const rule of plan.rules) this.run.applied(rule, owner.sourceOffset);
    for (const [place, setPlan] of plan.pending) this.finishSet(owner, place, setPlan);
    if (owner.callingConvention === callingConventions.x86_intrcc) this.passFrameByValue(owner);
    return plan;
  }

  private planList(old: AttributeList): ListPlan {
    let list = old;
    if (this.hasTrailingResults) {
      const moved = (["zeroext", "signext", "inreg"] as const).filter((name) => old.fn.has(name));
      if (moved.length > 0) list = old.withSet("fn", old.fn.without(...moved)).with("result", ...moved);
    }
    const fn = this.planSet(list.fn, this.functionSets, functionRespellings);
    const result = this.planSet(list.result, this.valueSets, parameterRespellings);
    const parameters = list.parameters.map((set) => this.planSet(set, this.valueSets, parameterRespellings));
    const rules = [fn, result, ...parameters].flatMap((plan) => plan.rules);
    if (list !== old) rules.push(trailingResultAttributes);

    const sets = parameters.map((plan) => plan.set);
    const isSame = fn.set === old.fn && result.set === old.result && sets.every((set, i) => set === old.parameters[i]);
    return {
      list: isSame ? old : new AttributeList(fn.set, result.set, sets),
      rules,
      pending: [["result", result] as const, ...parameters.entries()].filter(
        ([, plan]) => plan.untyped.length + plan.checks.length > 0,
      ),
      isStrict: fn.set.has("strictfp"),
    };
  }

  private planSet(old: AttributeSet, plans: Map<AttributeSet, SetPlan>, respellings: readonly Respelling[]): SetPlan {
    let plan = plans.get(old);
    if (plan !== undefined) return plan;
    let set = old;
    const rules: Rule[] = [];
    for (const { rule, respell } of respellings) {
      if (!this.run.applies(rule)) continue;
      const before = set;
      set = respell(before);
      if (set !== before) rules.push(rule);
    }
    for (const item of set.items) {
      if (item.kind !== "type" || item.type === null) continue;
      const type = this.retyper.type(item.type);
      this.run.memoryTypes.add(type);
      if (type !== item.type) set = set.with(attribute(item.name, type));
      rules.push(...this.retyper.rulesFor(item.type));
    }
    plan = {
      set,
      rules,
      untyped: set.items.filter((item) => item.kind === "type" && item.type === null),
      checks: set.items.flatMap((item) => {
        const fit = item.kind === "string" ? undefined : this.removable.get(item.name);
        return fit === undefined ? [] : [[item, fit] as const];
      }),
    };
    plans.set(old, plan);
    return plan;
  }

  private finishSet(owner: IrFunction | AnyCallInstruction, place: "result" | number, plan: SetPlan): void {
    const type = this.typeAt(owner, place);
    if (type === null) return;
    let { set } = plan;
    for (const [item, fits] of plan.checks) {
      if (fits(type, item)) continue;
      set = set.filter((other) => other !== item);
      this.run.applied(misfitAttributes, owner.sourceOffset);
    }
    for (const item of plan.untyped) {
      const pointee = this.pointeeOf(type);
      if (pointee === null || item.kind !== "type") continue;
      set = set.with(attribute(item.name, pointee));
      this.run.applied(typedAttributes, owner.sourceOffset);
    }
    if (set !== plan.set) owner.attributes = owner.attributes.withSet(place, set);
  }

  private passFrameByValue(owner: IrFunction | AnyCallInstruction): void {
    const type = this.typeAt(owner, 0);
    const frame = type && this.pointeeOf(type);
    if (frame === null || owner.attributes.parameter(0).has("byval")) return;
    owner.attributes = owner.attributes.with(0, attribute("byval", frame));
    this.run.applied(interruptFrames, owner.sourceOffset);
  }

  /** The old type of the result or of an argument; null if there is no such argument. */
  private typeAt(owner: IrFunction | AnyCallInstruction, place: "result" | number): Type | null {
    const { result, parameters } = owner.kind === "function" ? owner.valueType : owner.functionType;
    if (place === "result") return result;
    if (place < parameters.length) return parameters[place]!;
    if (owner.kind === "function" || place >= owner.argumentCount) return null;
    const extra = owner.operands[place]!;
    // A global is opaque already, and knows what it points to.
    return isGlobal(extra) ? extra.type.context.typedPointerType(extra.valueType) : this.oldTypeOf(extra);
  }

  private pointeeOf(type: Type): Type | null {
    if (type.kind !== "pointer" || type.pointee === null) return null;
    const pointee = this.retyper.type(type.pointee);
    this.run.memoryTypes.add(pointee);
    return pointee;
  }
}
