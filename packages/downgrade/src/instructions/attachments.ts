/** Attachments whose form or meaning changed. A release ignores the kinds that it does not know, so those stay. */
import { type Attachment, type Instruction, isCall } from "@wyrm/ir-core";
import { elementsOf } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { dropped } from "../rule-family.ts";

export const attachmentRules = {
  castPromises: dropped("inttoptr-metadata", 10, "`!dereferenceable` on `inttoptr`"),
  invokeWeights: dropped("invoke-weights", 11, "Branch weights on `invoke`"),
  scopes: dropped(
    "declared-scopes",
    12,
    "Alias scopes that hold only from a `llvm.experimental.noalias.scope.decl` on",
    "If the module declares any scope, every `!noalias` and `!alias.scope` goes.",
  ),
  assignments: dropped("assignment-ids", 16, "`!DIAssignID`"),
  poisonPromises: dropped(
    "poison-metadata",
    17,
    "`!range`, `!nonnull` and `!align` that give poison when broken",
    "They stay only beside `noundef`, since breaking them was undefined behaviour. `!range` on a vector goes.",
  ),
  annotations: dropped("annotation-tuples", 17, "Tuples in `!annotation`"),
  expectedWeights: dropped("expected-weights", 19, 'The marker `!"expected"` of branch weights', "The weights stay."),
  memoryProfiles: dropped("memory-profiles", 20, "The current form of `!memprof` and `!callsite`"),
  unknownProfiles: dropped("unknown-profiles", 22, '`!prof` that says `!"unknown"`'),
};

export function isUnknownProfile({ kind, node }: Attachment): boolean {
  return kind === "prof" && elementsOf(node)[0] === "unknown";
}

export class AttachmentDowngrader {
  private readonly run: DowngradeRun;
  private readonly declaresScopes: boolean;

  constructor(run: DowngradeRun) {
    this.run = run;
    this.declaresScopes = run.module.getFunction("llvm.experimental.noalias.scope.decl") !== null;
  }

  /** It must run while the instruction still has its `noundef`. */
  downgrade(instruction: Instruction): void {
    const { run } = this;
    for (const attachment of instruction.attachments) {
      const { kind, node } = attachment;
      const rule = this.ruleAgainst(instruction, attachment);
      if (rule === null || !run.needs(rule)) continue;
      const isMarker = rule === attachmentRules.expectedWeights && node.kind === "tuple";
      instruction.setMetadata(kind, isMarker ? run.module.tuple(node.elements.toSpliced(1, 1)) : null);
      run.dropped(rule, isMarker ? "the origin of branch weights" : `!${kind}`);
    }
  }

  private ruleAgainst(instruction: Instruction, attachment: Attachment): Rule | null {
    const rules = attachmentRules;
    switch (attachment.kind) {
      case "range":
      case "nonnull":
      case "align":
        return isDefined(instruction) && instruction.type.kind !== "vector" ? null : rules.poisonPromises;
      case "dereferenceable":
      case "dereferenceable_or_null":
        return instruction.opcode === "load" ? null : rules.castPromises;
      case "noalias":
      case "alias.scope":
        return this.declaresScopes ? rules.scopes : null;
      case "DIAssignID":
        return rules.assignments;
      case "annotation":
        return elementsOf(attachment.node).every((element) => typeof element === "string") ? null : rules.annotations;
      case "memprof":
      case "callsite":
        return rules.memoryProfiles;
      case "prof": {
        const [kind, origin] = elementsOf(attachment.node);
        if (isUnknownProfile(attachment)) return rules.unknownProfiles;
        if (kind !== "branch_weights") return null;
        if (instruction.opcode === "invoke" && this.run.needs(rules.invokeWeights)) return rules.invokeWeights;
        return typeof origin === "string" ? rules.expectedWeights : null;
      }
      default:
        return null;
    }
  }
}

/** Whether a result that is poison is undefined behaviour anyway. */
function isDefined(instruction: Instruction): boolean {
  if (isCall(instruction)) return instruction.attributes.result.has("noundef");
  return instruction.getMetadata("noundef") !== null;
}
