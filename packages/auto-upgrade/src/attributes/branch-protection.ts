import { type AttributeSet, type ConstantInt, constantInt, type Module, stringAttribute } from "@wyrm/ir-core";
import { targetOf } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { withoutStrings } from "./spellings.ts";

export const branchProtection: Rule = {
  id: "arm-branch-protection",
  release: 22,
  change: "On ARM and AArch64, module flags no longer turn on branch protection for functions that do not mention it.",
  action: "The flags are copied to each function's attributes, and get the value 2 that says so.",
};

/** Each is the name of a module flag and of a function attribute. */
const SWITCHES = ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];
const SIGN = "sign-return-address";
const SIGN_KEY = "sign-return-address-key";
const SIGN_ALL = "sign-return-address-all";
const SIGN_WITH_B = "sign-return-address-with-bkey";
const FLAGS = [...SWITCHES, SIGN, SIGN_ALL, SIGN_WITH_B];
const ON = 1;
const COPIED = 2;
/** The behaviour of a module flag of which linking keeps the least value. */
const MINIMUM = 8;

export function copyBranchProtection(upgrade: Upgrade): void {
  const { module } = upgrade;
  const { family } = targetOf(module.targetTriple);
  if ((family !== "arm" && family !== "aarch64") || !upgrade.applies(branchProtection)) return;
  const flags = protectionFlagsOf(module);
  if (flags.some(({ value }) => value.compact === COPIED)) return;
  const enabled = new Set(flags.filter(({ value }) => value.compact === ON).map(({ name }) => name));

  for (const fn of module.functions) {
    const set = fn.isDeclaration ? fn.attributes.fn : protectedSet(fn.attributes.fn, enabled);
    if (set === fn.attributes.fn) continue;
    fn.attributes = fn.attributes.withSet("fn", set);
    upgrade.applied(branchProtection, fn.sourceOffset);
  }
  const nodes = module.namedMetadata.get("llvm.module.flags") ?? [];
  const { i32 } = module.context;
  for (const { name, index } of flags) {
    if (!enabled.has(name) || (name.startsWith(SIGN) && !enabled.has(SIGN))) continue;
    const { sourceOffset } = nodes[index]!;
    upgrade.applied(branchProtection, sourceOffset);
    nodes[index] = module.tuple([constantInt(i32, MINIMUM), name, constantInt(i32, COPIED)]);
    nodes[index].sourceOffset = sourceOffset;
  }
}

function protectionFlagsOf(module: Module): { name: string; value: ConstantInt; index: number }[] {
  return (module.namedMetadata.get("llvm.module.flags") ?? []).flatMap((node, index) => {
    if (node.kind !== "tuple" || node.elements.length !== 3) return [];
    const [, name, value] = node.elements;
    if (typeof name !== "string" || !FLAGS.includes(name)) return [];
    return typeof value === "object" && value?.kind === "int" ? [{ name, value, index }] : [];
  });
}

function protectedSet(old: AttributeSet, enabled: ReadonlySet<string>): AttributeSet {
  let set = old;
  const addDefault = (name: string, value: string): void => {
    if (set.getString(name) === undefined) set = set.with(stringAttribute(name, value));
  };
  if (enabled.has(SIGN)) {
    addDefault(SIGN, enabled.has(SIGN_ALL) ? "all" : "non-leaf");
    addDefault(SIGN_KEY, enabled.has(SIGN_WITH_B) ? "b_key" : "a_key");
  } else if (set.getString(SIGN) === "none") {
    set = withoutStrings(set, SIGN, SIGN_KEY);
  }
  for (const name of SWITCHES) {
    const value = set.getString(name);
    if (value === "false") set = withoutStrings(set, name);
    else if (value === "true") set = set.with(stringAttribute(name));
    else if (enabled.has(name)) addDefault(name, "");
  }
  return set;
}
