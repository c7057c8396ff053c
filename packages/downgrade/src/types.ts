/** The types that a target lacks. None has a stand-in that is passed and computed with in the same way. */
import type { Type } from "@wyrm/ir-core";
import { eras, partsOf } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "./downgrade-run.ts";
import { dated, RuleFamily, refused } from "./rule-family.ts";

export const typeRules = {
  kinds: new RuleFamily({
    id: "types",
    outcome: "refused",
    noun: "The type",
    action: "",
    names: () => dated(["bfloat", "x86_amx", "target"], eras.types),
  }),
  scalable: refused("scalable-vectors", 9, "Scalable vectors"),
  scalableStructs: refused("scalable-structs", 17, "Structs of scalable vectors in memory"),
  scalableArrays: refused("scalable-arrays", 18, "Arrays of scalable vectors"),
};

const isScalable = (type: Type): boolean => type.kind === "vector" && type.isScalable;

export class TypeChecker {
  private readonly run: DowngradeRun;
  private readonly passed = new Set<Type>();

  constructor(run: DowngradeRun) {
    this.run = run;
  }

  check(type: Type): void {
    const { kind } = type;
    if (kind === "integer" || kind === "pointer" || kind === "void" || this.passed.has(type)) return;
    const { run } = this;
    // A set visits what is added to it, so long chains of named structs need no recursion.
    const pending = new Set<Type>([type]);
    for (const part of pending) {
      let rule = typeRules.kinds.neededFor(part.kind === "float" ? part.format : part.kind, run);
      if (isScalable(part)) rule = typeRules.scalable;
      else if (part.kind === "array" && isScalable(part.element)) rule = typeRules.scalableArrays;
      if (rule !== null) run.forbid(rule, `the type ${part}`);
      this.passed.add(part);
      for (const inner of partsOf(part)) if (!this.passed.has(inner)) pending.add(inner);
    }
  }

  /** For what is allocated, loaded or stored. */
  checkInMemory(type: Type): void {
    this.check(type);
    if (type.kind === "struct" && type.fields.length > 0 && isScalable(type.fields[0]!)) {
      this.run.forbid(typeRules.scalableStructs, `the type ${type} in memory`);
    }
  }
}
