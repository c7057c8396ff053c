import { rawInstruction } from "../instructions/instruction.ts";
import type { Module } from "../module.ts";
import type { Attachment } from "./attachments.ts";
import { isNode, type MetadataNode } from "./nodes.ts";
import type { ValueHolder } from "./value-holders.ts";

/**
 * Replaces each node that the module holds from outside the metadata graph by what `map` makes of it: named
 * metadata, attachments, debug locations, debug records and metadata arguments.
 */
export function mapMetadataRoots(module: Module, map: (node: MetadataNode) => MetadataNode): void {
  const mapAttachments = (attachments: readonly Attachment[]): readonly Attachment[] =>
    attachments.every(({ node }) => map(node) === node)
      ? attachments
      : attachments.map(({ kind, node }) => ({ kind, node: map(node) }));
  const mapHolder = (holder: ValueHolder): void => {
    holder.operands.forEach((operand, index) => {
      if (isNode(operand)) holder.setOperand(index, map(operand));
    });
  };

  for (const nodes of module.namedMetadata.values()) for (let i = 0; i < nodes.length; i++) nodes[i] = map(nodes[i]!);
  for (const global of module.globals) global.attachments = mapAttachments(global.attachments);
  for (const fn of module.functions) {
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let instruction = block.first; instruction !== null; instruction = instruction.next) {
        const { info, operands, extras } = rawInstruction(instruction);
        if (info.form === "call") for (const operand of operands) if (operand.kind === "metadata") mapHolder(operand);
        if (extras === null) continue;
        extras.debugLocation &&= map(extras.debugLocation);
        extras.attachments = mapAttachments(extras.attachments);
        for (const record of extras.debugRecords) {
          mapHolder(record);
          record.debugLocation &&= map(record.debugLocation);
        }
      }
    }
  }
}
