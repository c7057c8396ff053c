/**
 * Gives a module the data layout of an older release, and keeps every size, offset and alignment as it was.
 *
 *   before: %S = type { i64, i128 }                    after: %S = type <{ i64, [8 x i8], i128 }>
 *           @s = global %S zeroinitializer                    @s = global %S zeroinitializer, align 16
 *
 * Cost: one walk of the module if the layout or the passing of arguments differs, and more only if a type is affected.
 */
import { DataLayout, type Module, type Type } from "@wyrm/ir-core";
import { keepLayout, MemoryTypes, type Target } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { argumentRuleFor, WideArguments, wideArguments, wideArguments32 } from "./arguments.ts";
import { layoutSteps, textAfter } from "./layout-string.ts";
import { surveyOf } from "./survey.ts";

const padding: Rule = {
  id: "keep-layout",
  release: 22,
  outcome: "expanded",
  construct: "A size, offset or alignment that an older data layout would change",
  action:
    "It stays. A struct whose fields would move becomes a packed one with explicit padding, and variables and " +
    "`byval` arguments state their alignment. A pointer that would change its width is an error.",
};

const pointerFlags: Rule = {
  id: "layout-pointer-flags",
  release: 22,
  outcome: "refused",
  construct: "`pe` and `pu` in the data layout",
  action: "",
};

export const layoutRules: readonly Rule[] = [
  ...layoutSteps.map(({ rule }) => rule),
  padding,
  pointerFlags,
  wideArguments,
  wideArguments32,
];

/** A layout, and the rule that led to it from the one before. */
interface Stage {
  readonly rule: Rule;
  readonly layout: DataLayout;
}

export function downgradeLayout(run: DowngradeRun): void {
  const { module, target } = run;
  const offset = module.origin.declarationOffsets.get("datalayout") ?? -1;
  const flagged = /(?:^|-)(p[eu][^-]*)/.exec(module.dataLayout.text);
  if (flagged !== null) run.refuse(pointerFlags, `${flagged[1]} in the data layout`, offset);

  const isStated = module.dataLayout.text !== "";
  const before = isStated ? module.dataLayout : impliedLayout(module, target);
  const stages: Stage[] = [];
  for (const step of layoutSteps) {
    const { text } = stages.at(-1)?.layout ?? before;
    const older = run.needs(step.rule) && step.concerns(target) ? textAfter(step, text) : text;
    if (older === text) continue;
    stages.push({ rule: step.rule, layout: DataLayout.parse(older) });
    if (isStated) run.applied(step.rule, offset);
  }
  const argumentRule = argumentRuleFor(target);
  const movesArguments = argumentRule !== null && run.needs(argumentRule);
  if (stages.length === 0 && !movesArguments) return;

  const survey = surveyOf(module);
  if (movesArguments) {
    const wide = new WideArguments(run, argumentRule);
    for (const fn of module.functions) wide.function(fn);
    for (const call of survey.wideCalls) wide.call(call);
  }
  if (stages.length === 0) return;
  if (isStated) module.dataLayout = stages.at(-1)!.layout;
  for (const [space, { sourceOffset, name }] of survey.addressSpaces) {
    const stage = stages.find(({ layout }) => layout.pointerBits(space) !== before.pointerBits(space));
    const what = `a pointer of ${before.pointerBits(space)} bits in address space ${space}, in @${name}`;
    if (stage !== undefined) run.refuse(stage.rule, what, sourceOffset);
  }
  pad(run, before, stages, survey.memoryTypes);
}

/** A back end supplies the layout that a module leaves out. For one of an old release, that was the old layout. */
function impliedLayout({ dataLayout, origin }: Module, { family, architecture }: Target): DataLayout {
  const isX64 = family === "x86" && !architecture.startsWith("i");
  return isX64 && origin.latest >= 18 ? DataLayout.parse("i64:64-i128:128-f80:128") : dataLayout;
}

function pad(run: DowngradeRun, before: DataLayout, stages: readonly Stage[], memoryTypes: ReadonlySet<Type>): void {
  const { module } = run;
  let sourceOffset = -1;
  const refuse = (problem: string): never => {
    const affects = ({ layout }: Stage): boolean => {
      const types = new MemoryTypes({ module, before, after: layout, refuse });
      return [...memoryTypes].some((type) => types.isAffected(type));
    };
    return run.refuse(stages.find(affects)!.rule, `this layout of memory: ${problem}`, sourceOffset);
  };
  const visit = (offset: number): void => {
    sourceOffset = offset;
  };
  const report = (): void => run.applied(padding, sourceOffset);
  keepLayout({ module, before, after: stages.at(-1)!.layout, refuse, visit, report }, memoryTypes);
}
