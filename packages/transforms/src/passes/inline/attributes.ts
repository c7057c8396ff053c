/** Whether two functions' attributes allow one to run inside the other, and what the caller's then become. */
import { type Attribute, type AttributeName, type AttributeSet, type IrFunction, stringAttribute } from "@wyrm/ir-core";

/** They change what the code means, so not even `alwaysinline` gets past a difference. */
const SEMANTIC = /^(strictfp$|denormal-fp-math|use-soft-float$|aarch64_)/;
/** They say how the code is to be instrumented or hardened. */
const INSTRUMENTING =
  /^(sanitize_|sign-return-address|(safestack|shadowcallstack|noprofile|use-sample-profile|target-cpu)$)/;
/** The caller keeps these only if the callee has them too. */
const PROMISES = /^(mustprogress|less-precise-fpmad|(unsafe|approx-func|no-infs|no-nans|no-signed-zeros)-fp-math)$/;
/** The caller gains these from the callee. */
const DEMANDS = /^(noimplicitfloat|speculative_load_hardening|null_pointer_is_valid|no-jump-tables|probe-stack)$/;
/** From the weakest to the strongest. */
const STACK_PROTECTORS = ["ssp", "sspstrong", "sspreq"] as const satisfies readonly AttributeName[];

function protectionOf(set: AttributeSet): number {
  return STACK_PROTECTORS.findLastIndex((name) => set.has(name));
}

function includes(set: AttributeSet, item: Attribute): boolean {
  return item.kind === "string" ? set.getString(item.name) === item.value : set.has(item.name);
}

/** The first attribute of `set` that matches `names` and that `other` lacks. */
function missingFrom(other: AttributeSet, set: AttributeSet, names: RegExp): Attribute | undefined {
  return set.items.find((item) => names.test(item.name) && !includes(other, item));
}

/** The name of an attribute on which they disagree too much; null if there is none. */
export function conflictBetween(
  caller: IrFunction,
  callee: IrFunction,
  isForced: boolean,
  passesVectors: boolean,
): string | null {
  const [outer, inner] = [caller.attributes.fn, callee.attributes.fn];
  if (outer === inner) return null;
  const differing = (names: RegExp): Attribute | undefined =>
    missingFrom(outer, inner, names) ?? missingFrom(inner, outer, names);
  const conflict =
    differing(SEMANTIC) ??
    (isForced
      ? undefined
      : (differing(INSTRUMENTING) ?? missingFrom(outer, inner, /^(no-builtin|null_pointer_is_valid$)/)));
  if (conflict !== undefined) return conflict.name;
  if (!isForced && protectionOf(outer) < 0 && protectionOf(inner) >= 0) return "ssp";

  const [offered = "", needed = ""] = [outer.getString("target-features"), inner.getString("target-features")];
  if (offered === needed) return null;
  // Elsewhere a feature may select a mode or an ABI, so more is not always better.
  const isOrdered = isForced || (!passesVectors && /^(x86_64|i\d86)-/.test(caller.module.targetTriple));
  return isOrdered && hasFeatures(offered.split(","), needed.split(",")) ? null : "target-features";
}

function hasFeatures(offered: readonly string[], needed: readonly string[]): boolean {
  const [has, needs] = [new Set(offered), new Set(needed)];
  return (
    needed.every((each) => each[0] !== "+" || has.has(each)) &&
    offered.every((each) => each[0] !== "-" || needs.has(each))
  );
}

/** Makes the caller's attributes, personality and collector hold for the callee's code as well. */
export function adoptAttributes(caller: IrFunction, callee: IrFunction): void {
  caller.gc ||= callee.gc;
  if (caller.personality === null && callee.personality !== null) caller.personality = callee.personality;
  const [outer, inner] = [caller.attributes.fn, callee.attributes.fn];
  if (outer === inner) return;
  const gained = inner.items.filter((item) => DEMANDS.test(item.name) && !includes(outer, item) && !isOff(item));
  let merged = outer.filter((item) => !PROMISES.test(item.name) || isOff(item) || includes(inner, item));
  if (protectionOf(outer) >= 0 && protectionOf(inner) > protectionOf(outer)) {
    merged = merged.without(...STACK_PROTECTORS).with(STACK_PROTECTORS[protectionOf(inner)]!);
  }

  const probeSize = inner.getString("stack-probe-size");
  if (probeSize !== undefined && !(Number(outer.getString("stack-probe-size")) <= Number(probeSize))) {
    gained.push(stringAttribute("stack-probe-size", probeSize));
  }
  // Without this attribute, vectors of any width may occur.
  const widthName = "min-legal-vector-width";
  const width = inner.getString(widthName);
  if (width === undefined) merged = merged.filter(({ name }) => name !== widthName);
  else if (Number(width) > Number(outer.getString(widthName))) gained.push(stringAttribute(widthName, width));

  if (gained.length > 0) merged = merged.with(...gained);
  if (merged !== outer) caller.attributes = caller.attributes.withSet("fn", merged);
}

function isOff(item: Attribute): boolean {
  return item.kind === "string" && item.value === "false";
}
