/** A subprogram and an assignment's id belong to one function, so a copy of the function needs its own. */
import type { IrFunction } from "../function.ts";
import { isNode, type MetadataNode, RawNode, rawNode } from "../metadata/nodes.ts";

/** The kinds that can lie between an instruction and its subprogram. Types, units and the like stay shared. */
const localKinds: ReadonlySet<MetadataNode["kind"]> = new Set([
  "tuple",
  "DILocation",
  "DILexicalBlock",
  "DILexicalBlockFile",
  "DILocalVariable",
  "DILabel",
  "DIImportedEntity",
  "DIAssignID",
]);

/** Copies the function's subprogram, its assignment ids and each local node that leads to one. */
export function cloneLocalMetadata(fn: IrFunction): Map<MetadataNode, MetadataNode> {
  const subprogram = fn.getMetadata("dbg");
  const usersByNode = new Map<MetadataNode, MetadataNode[]>();
  const meet = (value: unknown, user: MetadataNode | null = null): void => {
    if (!isNode(value) || (value !== subprogram && !localKinds.has(value.kind))) return;
    if (!usersByNode.has(value)) usersByNode.set(value, []);
    if (user !== null) usersByNode.get(value)!.push(user);
  };
  for (const { node } of fn.attachments) meet(node);
  for (const instruction of fn.instructions()) {
    meet(instruction.debugLocation);
    for (const { node } of instruction.attachments) meet(node);
    for (const operand of instruction.operands) if (operand.kind === "metadata") meet(operand.content);
    for (const record of instruction.debugRecords)
      for (const held of [...record.operands, record.debugLocation]) meet(held);
  }
  // A Map's iterator also visits the entries added on the way, so each of these loops is a worklist.
  for (const node of usersByNode.keys()) for (const value of rawNode(node).values) meet(value, node);

  const copies = new Map<MetadataNode, MetadataNode>();
  const copy = (node: MetadataNode): void => {
    if (!copies.has(node)) copies.set(node, new RawNode(fn.module, node.kind, [], node.isDistinct).node);
  };
  for (const node of usersByNode.keys()) if (node === subprogram || node.kind === "DIAssignID") copy(node);
  for (const node of copies.keys()) usersByNode.get(node)!.forEach(copy);

  for (const [node, clone] of copies) {
    const raw = rawNode(clone);
    rawNode(node).values.forEach((value, index) => {
      raw.setElement(index, (isNode(value) && copies.get(value)) || value);
    });
    if (!raw.isDistinct) fn.module.nodeTable.intern(raw.kind, raw.values, () => raw);
  }
  return copies;
}
