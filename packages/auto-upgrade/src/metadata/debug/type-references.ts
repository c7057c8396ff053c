/** Until LLVM 3.9, a type with an identifier could be named by that string. */
import { type DIKind, type DINode, dwarf, isNode, type Metadata } from "@wyrm/ir-core";
import { allNodes, diLayout, elementsOf } from "@wyrm/ir-core/internal";
import { typeReferences } from "../rules.ts";
import type { DebugEdit } from "./debug-edit.ts";

const TYPE_FIELDS = new Set(["scope", "type", "baseType", "containingType", "vtableHolder", "entity", "extraData"]);
const TYPE_LIST_FIELDS = new Set(["types", "retainedTypes"]);

/** With `declaresMissing`, an unknown identifier gets a forward declaration. */
export function resolveTypeReferences(edit: DebugEdit, declaresMissing: boolean): void {
  const { module } = edit;
  const nodes = allNodes(module).filter(({ kind }) => kind !== "tuple" && kind !== "DIExpression");
  if (nodes.length === 0) return;
  const declarationFlag = dwarf("DIFlagFwdDecl");
  const types = new Map<string, DINode<"DICompositeType">>();
  for (const node of edit.all("DICompositeType")) {
    if (node.get("identifier") === "") continue;
    const known = types.get(node.get("identifier"));
    if (known === undefined || known.get("flags") & declarationFlag) types.set(node.get("identifier"), node);
  }

  const resolve = (identifier: string, sourceOffset: number): Metadata => {
    let type = types.get(identifier);
    if (type === undefined && !declaresMissing) return identifier;
    type ??= module.diNode("DICompositeType", {
      tag: dwarf("DW_TAG_structure_type"),
      flags: declarationFlag,
      identifier,
    });
    edit.changed(typeReferences, { sourceOffset });
    return type;
  };
  const seenLists = new Set<unknown>();
  for (const node of nodes) {
    for (const { name, index, type } of diLayout(node.kind as DIKind).fields) {
      const value = node.values[index];
      if (type !== "node") continue;
      if (typeof value === "string" && TYPE_FIELDS.has(name)) node.setElement(index, resolve(value, node.sourceOffset));
      if (!isNode(value, "tuple") || !TYPE_LIST_FIELDS.has(name) || seenLists.has(value)) continue;
      seenLists.add(value);
      elementsOf(value).forEach((element, position) => {
        if (typeof element === "string") value.setElement(position, resolve(element, value.sourceOffset));
      });
    }
  }
}
