/** Gives types and constants their current form. Pointers lose their pointees and `x86_mmx` becomes a vector. */
import { type Constant, isGlobal, type Type, zeroOf } from "@wyrm/ir-core";
import { constantMapper, mapParts, rebuildConstant } from "@wyrm/ir-core/internal";
import { castsAcrossAddressSpaces, constantThroughInteger } from "../instructions/address-space-casts.ts";
import { hasOnlyZeroIndices, uselessCasts } from "../instructions/useless-casts.ts";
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

/** The current form of a type, and the rules that lead to it. */
interface Conversion {
  readonly type: Type;
  readonly rules: readonly Rule[];
}

const NO_RULES: readonly Rule[] = [];
const POINTER_RULES: readonly Rule[] = [opaquePointers];

export class Retyper {
  /** True if even a type that is not legacy may change. */
  readonly mergesStructs: boolean;
  private readonly run: UpgradeRun;
  private readonly merge: ((type: Type) => Type) | null;
  private readonly conversions = new Map<Type, Conversion>();
  private readonly mapConstant = constantMapper((constant, operands) => this.rebuild(constant, operands));

  constructor(run: UpgradeRun) {
    this.run = run;
    this.merge = structuralMerger(run);
    this.mergesStructs = this.merge !== null;
  }

  /** The current form of a type that the thing at `run.currentOffset` has. A change is reported. */
  retype(type: Type): Type {
    const { run } = this;
    if (!type.isLegacy && !this.mergesStructs) return type;
    if (type.kind === "pointer") {
      if (type.isLegacy) run.applied(opaquePointers, run.currentOffset);
      return type.context.pointerType(type.addressSpace);
    }
    const conversion = this.conversionOf(type);
    for (const rule of conversion.rules) run.applied(rule, run.currentOffset);
    return conversion.type;
  }

  /** The current form of a type, with nothing reported. */
  readonly type = (type: Type): Type => {
    if (!type.isLegacy && !this.mergesStructs) return type;
    return type.kind === "pointer" ? type.context.pointerType(type.addressSpace) : this.conversionOf(type).type;
  };

  rulesFor(type: Type): readonly Rule[] {
    if (!type.isLegacy) return NO_RULES;
    return type.kind === "pointer" ? POINTER_RULES : this.conversionOf(type).rules;
  }

  private conversionOf(type: Type): Conversion {
    let conversion = this.conversions.get(type);
    if (conversion === undefined) {
      conversion = this.convert(type);
      this.conversions.set(type, conversion);
    }
    return conversion;
  }

  private convert(type: Type): Conversion {
    const { context } = type;
    if (type.kind === "x86_mmx" && this.run.applies(mmxType))
      return { type: context.vectorType(context.i64, 1), rules: [mmxType] };
    let rules = NO_RULES;
    const converted = mapParts(this.merge?.(type) ?? type, (part) => {
      const more = this.rulesFor(part);
      if (more !== rules && more.length > 0) rules = rules.length === 0 ? more : [...new Set([...rules, ...more])];
      return this.type(part);
    });
    return { type: converted, rules };
  }

  /** The current form of a constant. Globals must have their new types already. */
  constant(constant: Constant): Constant {
    if (isGlobal(constant)) return constant;
    // Most constants are null or a cast of a global, and are quicker to convert again than to look up.
    if (constant.kind === "zero") return zeroOf(this.retype(constant.type));
    const first = constant.operands[0];
    return isGlobal(first) && this.dropsCast(constant, first) ? first : this.mapConstant(constant);
  }

  /** Reports a constant that only changed the pointee of `operand`. LLVM folds these too, so they always go. */
  private dropsCast(constant: Constant, operand: Constant): boolean {
    if (constant.kind !== "expression" || !constant.type.isLegacy) return false;
    const { opcode, inRange, inRangeIndex, operands, type } = constant;
    const isZeroOffset =
      opcode === "getelementptr" && inRange === null && inRangeIndex === null && hasOnlyZeroIndices(operands);
    if ((opcode !== "bitcast" && !isZeroOffset) || this.type(type) !== operand.type) return false;
    this.run.applied(uselessCasts, this.run.currentOffset);
    return true;
  }

  private rebuild(constant: Constant, operands: readonly Constant[]): Constant {
    const { run } = this;
    const first = operands[0]!;
    if (this.dropsCast(constant, first)) return first;
    const type = this.retype(constant.type);
    let isRetyped = type !== constant.type;
    if (constant.kind === "expression") {
      const { opcode, sourceType } = constant;
      if (opcode === "bitcast" && castsAcrossAddressSpaces(run.module, first.type, type)) {
        return constantThroughInteger(run, first, type);
      }
      if (sourceType !== null) {
        run.memoryTypes.add(this.type(sourceType));
        isRetyped ||= this.type(sourceType) !== sourceType;
      }
    }
    return rebuildConstant(constant, operands, isRetyped ? this.type : undefined);
  }
}
