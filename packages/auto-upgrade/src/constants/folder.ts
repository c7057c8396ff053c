import { type Constant, type ConstantExpression, constantExpression, DataLayout, poisonOf } from "@wyrm/ir-core";
import { constantMapper, expressionProblem, foldOperation, rebuildConstant } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { rangeOfMarkedIndex } from "./offsets.ts";
import { expressionSearch, isRemoved } from "./removed.ts";
import { restater } from "./restate.ts";
import { foldedConstants, inRangeIndex, removalOf } from "./rules.ts";

/** Unlike the default layout in byte order, pointer size and the alignments that differ between common targets. */
const CONTRASTING_LAYOUT = "E-p:32:32-i64:64-f64:32";

/** Brings one module's constants up to date, each distinct one once. */
export class Folder {
  /** That of whatever holds the constant at hand. */
  sourceOffset = -1;
  /** The first expression in a constant that LLVM 22 lacks. */
  readonly findRemoved = expressionSearch((expression) => this.isRemoved(expression));
  private readonly findOutdated = expressionSearch((part) => this.isRemoved(part) || this.hasMarkedIndex(part));
  private readonly foldWhole = constantMapper((part, operands) => this.foldPart(rebuildConstant(part, operands)));
  private readonly upgrade: Upgrade;
  private readonly restate: (constant: Constant) => Constant;
  private restateForOtherTarget: ((constant: Constant) => Constant) | null = null;
  /** LLVM's bitcode reader makes instructions of removed expressions without trying to fold them. */
  readonly expandsEagerly: boolean;

  constructor(upgrade: Upgrade) {
    this.upgrade = upgrade;
    this.restate = restater(upgrade.module.dataLayout);
    this.expandsEagerly = upgrade.likeLlvm && upgrade.module.origin.format === "bitcode";
  }

  /** Folds without the data layout. Removed expressions that depend on an address or a size remain. */
  fold(constant: Constant): Constant {
    const isNeeded = this.upgrade.applies(foldedConstants) || this.findOutdated(constant) !== null;
    return isNeeded ? this.foldWhole(constant) : constant;
  }

  private isRemoved(expression: ConstantExpression): boolean {
    return isRemoved(expression) && this.upgrade.applies(removalOf(expression.opcode));
  }

  private hasMarkedIndex(expression: ConstantExpression): boolean {
    return expression.inRangeIndex !== null && this.upgrade.applies(inRangeIndex);
  }

  private foldPart(part: Constant): Constant {
    if (part.kind !== "expression") return part;
    const { upgrade, sourceOffset } = this;
    const problem = expressionProblem(part);
    if (problem !== null) upgrade.refuse("invalid", problem, sourceOffset);
    const expression = this.hasMarkedIndex(part) ? this.withByteRange(part) : part;
    const { opcode, type, operands } = expression;
    if (this.isRemoved(expression)) upgrade.applied(removalOf(opcode), sourceOffset);
    const holdsRemoved = this.findRemoved(expression) !== null;
    if (holdsRemoved && this.expandsEagerly) return expression;
    const folded = foldOperation(opcode, type, operands, expression) ?? expression;
    // One vector instruction is better than an instruction for each lane.
    if (folded.kind === "aggregate" && type.kind === "vector" && this.findRemoved(folded) !== null) return expression;
    if (folded !== expression && !holdsRemoved) upgrade.applied(foldedConstants, sourceOffset);
    return folded;
  }

  private withByteRange(address: ConstantExpression): ConstantExpression {
    const { upgrade, sourceOffset } = this;
    const inRange = upgrade.likeLlvm ? null : rangeOfMarkedIndex(address, upgrade.module.dataLayout);
    if (inRange === null) upgrade.dropped(inRangeIndex, "an inrange marker", false, sourceOffset);
    else upgrade.applied(inRangeIndex, sourceOffset);
    const { type, operands, flags, sourceType } = address;
    return constantExpression("getelementptr", type, operands, { flags, sourceType, inRange });
  }

  /** Whether the module names no layout, and the constant comes out differently under another. */
  private dependsOnUnknownLayout(constant: Constant): boolean {
    if (this.upgrade.module.dataLayout.text !== "") return false;
    this.restateForOtherTarget ??= restater(DataLayout.parse(CONTRASTING_LAYOUT));
    return this.restateForOtherTarget(constant) !== this.restate(constant);
  }

  /** A folded constant without its removed expressions, if that is possible and certainly the same. */
  tryRestating(folded: Constant): Constant | null {
    const restated = this.restate(folded);
    return this.findRemoved(restated) !== null || this.dependsOnUnknownLayout(folded) ? null : restated;
  }

  /** A constant that LLVM 22 has, for `place`, where no instruction can stand. */
  require(constant: Constant, place: () => string): Constant {
    const folded = this.fold(constant);
    const removed = this.findRemoved(folded);
    if (removed === null) return folded;
    const restated = this.restate(folded);
    const obstacle = this.findRemoved(restated)?.opcode;
    if (obstacle !== undefined) {
      const problem =
        `${place()} needs a constant '${obstacle}' whose value is not known before linking; LLVM ` +
        `${removalOf(obstacle).release} removed that expression, and no instruction can stand there`;
      this.upgrade.refuse("unsupported", problem, this.sourceOffset);
    }
    if (this.dependsOnUnknownLayout(folded)) {
      const what = "a constant's dependence on the target (there is no data layout, so LLVM's default was used)";
      this.upgrade.dropped(removalOf(removed.opcode), what, true, this.sourceOffset);
    }
    return restated;
  }

  /** A constant that LLVM 22 has, for metadata, which the program's meaning does not depend on. */
  describe(constant: Constant): Constant {
    const folded = this.fold(constant);
    const removed = this.findRemoved(folded);
    if (removed === null) return folded;
    const restated = this.tryRestating(folded);
    if (restated !== null) return restated;
    this.upgrade.dropped(removalOf(removed.opcode), "a constant expression in metadata", true, this.sourceOffset);
    return poisonOf(constant.type);
  }
}
