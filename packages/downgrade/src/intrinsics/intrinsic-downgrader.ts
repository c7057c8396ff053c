/** Rewrites the calls of each intrinsic that the target lacks, or has in another form, and then its declaration. */
import {
  type AnyCallInstruction,
  AttributeList,
  AttributeSet,
  type Instruction,
  type IrFunction,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { findIntrinsic, mangleType, matchIntrinsic, rawInstruction } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Emitter } from "../emitter.ts";
import type { Rule } from "../rule.ts";
import { type Gap, gaps } from "./gaps.ts";
import { freezeRereads } from "./rereads.ts";
import { expansions, intrinsicRules as rules } from "./rules.ts";
import { formerNames, type OldCall, type Restatement, type SignatureChange, signatureChanges } from "./signatures.ts";

/** What the target needs for one declaration. */
interface Plan {
  /** Without `llvm.` and suffixes. */
  readonly name: string;
  readonly overloads: Type[];
  /** The rule, if the target has no intrinsic of this name. */
  readonly lacked: Rule | null;
  readonly gaps: readonly Gap[];
  readonly change: SignatureChange | undefined;
  /** Whether any call has been left as it is. */
  isKept: boolean;
}

export class IntrinsicDowngrader {
  private readonly emitter: Emitter;
  private readonly run: DowngradeRun;
  private readonly plans = new Map<IrFunction, Plan | null>();
  /** By the name that each gets at the end. Until then a current declaration may have it. */
  private readonly oldDeclarations = new Map<string, IrFunction>();

  constructor(emitter: Emitter) {
    this.emitter = emitter;
    this.run = emitter.run;
  }

  /** Returns whether the call is gone or has new instructions before it. */
  rewrite(call: AnyCallInstruction): boolean {
    const { callee } = call;
    if (callee.kind !== "function" || !callee.isIntrinsic) return false;
    const plan = this.planFor(callee);
    if (plan === null) return false;
    const { run } = this;
    const { name, lacked, change } = plan;
    const rule = lacked ?? plan.gaps.find((gap) => gap.holdsFor(call, run))?.rule;
    if (rule !== undefined && this.expand(call, name, rule)) return call.parent === null;
    if (lacked !== null) {
      const what = `a call of @${callee.name}`;
      run.forbid(rules.scalable.neededFor(name, run), what);
      return this.restate(call, plan, lacked, formerNames[name]?.[1] ?? (() => "impossible"));
    }
    if (change !== undefined) return this.restate(call, plan, change.rule, change.restate);
    if (name === "assume") this.dropAssumptions(call);
    plan.isKept = true;
    return false;
  }

  /** Removes the declarations that have been replaced, used or not. */
  finish(): void {
    for (const fn of this.run.module.functions) {
      const plan = fn.isIntrinsic ? this.planFor(fn) : null;
      if (plan !== null && !plan.isKept) fn.remove();
    }
    for (const [name, fn] of this.oldDeclarations) fn.name = name;
  }

  private planFor(fn: IrFunction): Plan | null {
    let plan = this.plans.get(fn);
    if (plan === undefined) {
      plan = makePlan(this.run, fn);
      this.plans.set(fn, plan);
    }
    return plan;
  }

  private expand(call: AnyCallInstruction, name: string, rule: Rule): boolean {
    const expansion = expansions[name];
    if (expansion === undefined || call.opcode !== "call") return false;
    // Zero will do for `undef`, and needs no `freeze`.
    const values = call.arguments.map((value) => (value.kind === "undef" ? zeroOf(value.type) : value));
    const { emitter } = this;
    const { previous } = call;
    const outcome = expansion(emitter.before(call), call, ...values);
    if (outcome === "impossible") return false;
    if (outcome !== "looped") {
      const built: Instruction[] = [];
      for (let at = previous?.next ?? call.parent!.first!; at !== call; at = at.next!) built.push(at);
      freezeRereads(emitter, name, values, built);
      emitter.replaceWith(outcome === "done" ? null : outcome);
    }
    if (rule.outcome === "dropped") this.run.dropped(rule, `a call of llvm.${name}`);
    else this.run.applied(rule);
    return true;
  }

  private restate(call: AnyCallInstruction, plan: Plan, rule: Rule, restate: Restatement): boolean {
    const old = restate(this.emitter.before(call), call, plan.overloads);
    if (old === "impossible") this.run.forbid(rule, `a call of @${(call.callee as IrFunction).name}`);
    else if (old === "done") this.emitter.replaceWith(null);
    else this.redirect(call, plan, old);
    this.run.applied(rule);
    return true;
  }

  private redirect(call: AnyCallInstruction, plan: Plan, old: OldCall): void {
    const { module } = this.run;
    const current = call.callee as IrFunction;
    const before = call.arguments;
    const { name = plan.name, overloads = plan.overloads, values = before, result = call.type } = old;
    const symbol = ["llvm", name, ...overloads.map(mangleType)].join(".");
    let callee = this.oldDeclarations.get(symbol);
    if (callee === undefined) {
      const { parameters, isVariadic } = current.valueType;
      const types = isVariadic ? parameters : values.map(({ type }) => type);
      callee = module.addFunction(
        module.freeName(`${symbol}.old`),
        module.context.functionType(result, types, isVariadic),
      );
      callee.attributes = following(current.attributes, before, values);
      callee.sourceOffset = current.sourceOffset;
      this.oldDeclarations.set(symbol, callee);
      this.plans.set(callee, null);
    }
    const raw = rawInstruction(call);
    if (!call.attributes.isEmpty) call.attributes = following(call.attributes, before, values);
    raw.setOperands([...values, ...raw.operands.slice(before.length, -1), callee]);
    raw.detail = callee.valueType;
    raw.type = result;
  }

  private dropAssumptions(call: AnyCallInstruction): void {
    const { run } = this;
    if (call.bundles.length === 0) return;
    const rule = run.needs(rules.assumptions) ? rules.assumptions : rules.newAssumptions;
    call.bundles = call.bundles.filter(({ tag }) => {
      const isKept = rule === rules.newAssumptions && (tag === "align" || tag === "nonnull");
      if (!isKept) run.dropped(rule, `the assumption "${tag}"`);
      return isKept;
    });
  }
}

function makePlan(run: DowngradeRun, fn: IrFunction): Plan | null {
  const intrinsic = findIntrinsic(fn.name);
  if (intrinsic === null) return planForMmx(run, fn) ?? planForAmdgpu(run, fn);
  const name = intrinsic.name.slice("llvm.".length);
  const concerns = ({ rule, names }: Gap | SignatureChange): boolean => run.needs(rule) && names.includes(name);
  const plan: Plan = {
    name,
    overloads: matchIntrinsic(intrinsic, fn.valueType) ?? [],
    lacked:
      rules.expanded.neededFor(name, run) ?? rules.dropped.neededFor(name, run) ?? rules.refused.neededFor(name, run),
    gaps: gaps.filter(concerns),
    change: signatureChanges.find(concerns),
    isKept: false,
  };
  return plan.lacked !== null || plan.gaps.length > 0 || plan.change !== undefined || name === "assume" ? plan : null;
}

function planForMmx(run: DowngradeRun, { name, valueType }: IrFunction): Plan | null {
  const { context } = valueType;
  const vector = context.vectorType(context.i64, 1);
  const isMmx = name.startsWith("llvm.x86.") && [valueType.result, ...valueType.parameters].includes(vector);
  if (!isMmx || !run.needs(rules.mmx)) return null;
  const restate: Restatement = (x, call) => {
    const values = call.arguments.map((value) => (value.type === vector ? x.bitcast(value, context.x86_mmx) : value));
    if (call.type !== vector) return { values };
    const { uses, holders } = call;
    const cast = x.moveTo(call.next!).bitcast(call, vector);
    for (const { user, index } of uses) user.setOperand(index, cast);
    for (const holder of holders) holder.mapValues((value) => (value === call ? cast : value));
    return { values, result: context.x86_mmx };
  };
  return targetPlan(name.slice("llvm.".length), rules.mmx, restate);
}

/** With a suffix, an older release takes these for ordinary functions. */
function planForAmdgpu(run: DowngradeRun, { name, valueType }: IrFunction): Plan | null {
  const base = /^llvm\.(amdgcn\.(mul\.[iu]24|(read|readfirst|write)lane|permlane(x?16|64)))(\.\w+)?$/.exec(name)?.[1];
  const rule = base?.includes(".mul.") ? rules.wideProducts : rules.laneMoves;
  if (base === undefined || /\.(var|swap)$/.test(name) || !run.needs(rule)) return null;
  return targetPlan(base, rule, () => (valueType.result === valueType.context.i32 ? {} : "impossible"));
}

function targetPlan(name: string, rule: Rule, restate: Restatement): Plan {
  return { name, overloads: [], lacked: null, gaps: [], change: { rule, names: [], restate }, isKept: false };
}

/** The attributes for the new arguments. Each that is an old argument, moved by at most one place, keeps its own. */
function following(list: AttributeList, before: readonly Value[], after: readonly Value[]): AttributeList {
  const sets = after.map((value, i) => {
    const from = [i, i - 1].find((index) => before[index] === value);
    return from === undefined ? AttributeSet.empty : list.parameter(from);
  });
  return new AttributeList(list.fn, list.result, sets);
}
