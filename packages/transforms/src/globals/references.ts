/** Finds the globals that other things mention. */
import { type Constant, type GlobalValue, isConstant, isGlobal } from "@wyrm/ir-core";
import { belongsToModule } from "@wyrm/ir-core/internal";

/** A function that reports the globals in a constant. Over all its calls, it looks at each part once. */
export function globalFinder(report: (global: GlobalValue) => void): (value: unknown) => void {
  const seen = new Set<Constant>();
  return function find(value: unknown): void {
    if (!isConstant(value) || !belongsToModule(value) || seen.has(value)) return;
    seen.add(value);
    if (isGlobal(value)) report(value);
    else for (const operand of value.operands) find(operand);
  };
}

/** A function that tells whether a constant mentions a global that passes `test`, and remembers its answers. */
export function mentionTester(test: (global: GlobalValue) => boolean): (value: unknown) => boolean {
  const answers = new Map<Constant, boolean>();
  return function mentions(value: unknown): boolean {
    if (!isConstant(value) || !belongsToModule(value)) return false;
    if (isGlobal(value)) return test(value);
    if (!answers.has(value)) answers.set(value, value.operands.some(mentions));
    return answers.get(value)!;
  };
}

/** The constants that a global holds outside any function body. */
export function contentsOf(global: GlobalValue): (Constant | null)[] {
  if (global.kind === "function") return [global.personality, global.prefix, global.prologue];
  if (global.kind === "variable") return [global.initializer];
  return [global.kind === "alias" ? global.aliasee : global.resolver];
}
