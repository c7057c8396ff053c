/** Giving copied code alias scopes of its own. */
import { intrinsicOf } from "@wyrm/analyses";
import { type Instruction, isNode, type MetadataNode, type MetadataOperand } from "@wyrm/ir-core";
import { SCOPE_DECLARATION } from "./copier.ts";

/** Puts a new scope in the place of each one that these instructions declare, among them only. */
export function renewScopes(instructions: readonly Instruction[]): void {
  const declarations = instructions
    .filter((instruction) => intrinsicOf(instruction) === SCOPE_DECLARATION)
    .flatMap(({ operands: [list] }) => (list?.kind === "metadata" ? list : []));
  const renewed = new Map<unknown, MetadataNode>();
  for (const { content } of declarations) {
    for (const scope of isNode(content, "tuple") ? content.elements : []) {
      if (!isNode(scope, "tuple")) continue;
      const copy = scope.module.tuple(scope.elements, true);
      copy.setElement(0, copy);
      renewed.set(scope, copy);
    }
  }
  if (renewed.size === 0) return;
  const renew = <List extends MetadataOperand | null>(list: List): List | MetadataNode =>
    isNode(list, "tuple") ? list.module.tuple(list.elements.map((scope) => renewed.get(scope) ?? scope)) : list;
  for (const declaration of declarations) declaration.setOperand(0, renew(declaration.content));
  for (const instruction of instructions) {
    if (instruction.attachments.length === 0) continue;
    for (const kind of ["alias.scope", "noalias"]) instruction.setMetadata(kind, renew(instruction.getMetadata(kind)));
  }
}
