/** Finds what a global brings with it into the linked module. */
import { type GlobalValue, type IrFunction, isNode, type MetadataNode, type ValueHolder } from "@wyrm/ir-core";
import { rawNode, valuesIn } from "@wyrm/ir-core/internal";
import { contentsOf, globalFinder } from "../globals/references.ts";

/** Reports each global that others mention once, even if it is only by way of metadata. */
export class MentionScanner {
  readonly scanConstant: (value: unknown) => void;
  private readonly seenNodes = new Set<MetadataNode>();

  constructor(report: (global: GlobalValue) => void) {
    this.scanConstant = globalFinder(report);
  }

  scanAttachments({ attachments }: Pick<GlobalValue, "attachments">): void {
    for (const { node } of attachments) this.scanNode(node);
  }

  scanDefinition(global: GlobalValue): void {
    contentsOf(global).forEach(this.scanConstant);
    this.scanAttachments(global);
    if (global.kind === "function") this.scanBody(global);
  }

  private scanBody(fn: IrFunction): void {
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) {
        for (const operand of at.operands) {
          if (operand.kind === "metadata") this.scanHolder(operand);
          else this.scanConstant(operand);
        }
        this.scanAttachments(at);
        this.scanNode(at.debugLocation);
        for (const record of at.debugRecords) this.scanHolder(record);
      }
    }
  }

  private scanHolder({ operands }: ValueHolder): void {
    for (const operand of operands) {
      if (isNode(operand)) this.scanNode(operand);
      else valuesIn(operand).forEach(this.scanConstant);
    }
  }

  private scanNode(root: MetadataNode | null): void {
    if (root === null || this.seenNodes.has(root)) return;
    this.seenNodes.add(root);
    const pending = [root];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      for (const value of rawNode(node).values) {
        if (!isNode(value)) {
          this.scanConstant(value);
        } else if (!this.seenNodes.has(value)) {
          this.seenNodes.add(value);
          pending.push(value);
        }
      }
    }
  }
}
