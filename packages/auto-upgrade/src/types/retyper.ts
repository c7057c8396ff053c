/** Gives types and constants their current form. Pointers lose their pointees and `x86_mmx` becomes a vector. */
import { type Constant, isGlobal, isZero, type Type } from "@wyrm/ir-core";
import { constantMapper, mapParts, partsOf, rebuildConstant } from "@wyrm/ir-core/internal";
import { castsAcrossAddressSpaces, constantThroughInteger } from "../instructions/address-space-casts.ts";
import { uselessCasts } from "../instructions/useless-casts.ts";
import type { Rule } from "../rule.ts";
import type { UpgradeRun } from "../upgrade-run.ts";
import { structuralMerger } from "./structural-types.ts";

export const opaquePointers: Rule = {
  id: "opaque-pointers",
  release: 15,
  change: "Pointer types no longer name what they point to: `i32*` became `ptr`.",
  action:
    "Every pointer type becomes `ptr` in its address space. Each call keeps its own signature, so a call through a " +
    "cast or through a pointer to a variadic function means what it did.",
};

export const mmxType: Rule = {
  id: "x86-mmx",
  release: 20,
  change: "The type `x86_mmx` was removed.",
  action:
    "It becomes `<1 x i64>`. That is passed in other registers, so a function that other modules can see and that " +
    "takes or returns it gets a warning.",
};

export class Retyper {
  /** True if even a type that is not legacy may change. */
  readonly mergesStructs: boolean;
  private readonly run: UpgradeRun;
  private readonly merge: ((type: Type) => Type) | null;
  private readonly types = new Map<Type, Type>();
  private readonly rules = new Map<Type, readonly Rule[]>();
  private readonly mapConstant = constantMapper((constant, operands) => this.rebuild(constant, operands));

  constructor(run: UpgradeRun) {
    this.run = run;
    this.merge = structuralMerger(run);
    this.mergesStructs = this.merge !== null;
  }

  /** The current form of a type that the thing at `run.currentOffset` has. A change is reported. */
  retype(type: Type): Type {
    if (!type.isLegacy) return this.mergesStructs ? this.type(type) : type;
    if (type.kind === "pointer") this.run.applied(opaquePointers, this.run.currentOffset);
    else for (const rule of this.rulesFor(type)) this.run.applied(rule, this.run.currentOffset);
    return this.type(type);
  }

  readonly type = (type: Type): Type => {
    if (!type.isLegacy && !this.mergesStructs) return type;
    if (type.kind === "pointer") return type.context.pointerType(type.addressSpace);
    let result = this.types.get(type);
    if (result === undefined) {
      const { context } = type;
      result =
        type.kind === "x86_mmx" ? context.vectorType(context.i64, 1) : mapParts(this.merge?.(type) ?? type, this.type);
      this.types.set(type, result);
    }
    return result;
  };

  /** The current form of a constant. Globals must have their new types already. */
  constant(constant: Constant): Constant {
    return isGlobal(constant) ? constant : this.mapConstant(constant);
  }

  rulesFor(type: Type): readonly Rule[] {
    if (!type.isLegacy) return [];
    if (type.kind === "pointer") return [opaquePointers];
    if (type.kind === "x86_mmx") return [mmxType];
    let rules = this.rules.get(type);
    if (rules === undefined) {
      rules = [...new Set(partsOf(type).flatMap((part) => this.rulesFor(part)))];
      this.rules.set(type, rules);
    }
    return rules;
  }

  private rebuild(constant: Constant, operands: readonly Constant[]): Constant {
    const { run } = this;
    const type = this.retype(constant.type);
    const isRetyped = type !== constant.type;
    if (constant.kind !== "expression") return rebuildConstant(constant, operands, isRetyped ? this.type : undefined);

    const { opcode, sourceType } = constant;
    const first = operands[0]!;
    const isIdentity =
      opcode === "bitcast" ||
      (opcode === "getelementptr" &&
        constant.inRangeIndex === null &&
        constant.inRange === null &&
        operands.every((index, i) => i === 0 || isZero(index)));
    // LLVM folds these as well, so they go even under `likeLlvm`.
    if (isIdentity && isRetyped && first.type === type) {
      run.applied(uselessCasts, run.currentOffset);
      return first;
    }
    if (opcode === "bitcast" && castsAcrossAddressSpaces(run.module, first.type, type)) {
      return constantThroughInteger(run, first, type);
    }
    const newSourceType = sourceType && this.type(sourceType);
    if (newSourceType !== null) run.memoryTypes.add(newSourceType);
    return rebuildConstant(constant, operands, isRetyped || newSourceType !== sourceType ? this.type : undefined);
  }
}
