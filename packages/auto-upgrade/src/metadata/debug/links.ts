/** The links between units, subprograms, globals and their descriptions, several of which changed direction. */
import { type DINode, isConstant, isNode, type Metadata, type MetadataNode } from "@wyrm/ir-core";
import { elementsOf, rawNode } from "@wyrm/ir-core/internal";
import { localImports, subprogramLinks, variableExpressions } from "../rules.ts";
import { addTo, type Element, extended } from "../tuples.ts";
import { isDefinition, type Subprogram } from "./chains.ts";
import type { DebugEdit } from "./debug-edit.ts";
import { CONSTU, STACK_VALUE } from "./expressions.ts";

type Description = DINode<"DIGlobalVariable">;

const FULL_DEBUG = 1;

export function linkSubprograms(edit: DebugEdit, isEarly: boolean): void {
  const { format, latest } = edit.module.origin;
  // Only LLVM 3.7 did not ask for `distinct`. A file with no list of units and no other sign of it has just forgotten.
  const mayOmitDistinct = format !== "text" || latest < 3.9 || edit.module.namedMetadata.has("llvm.dbg.cu");
  const makeDistinct = (node: DINode<"DICompileUnit"> | Subprogram): void => {
    if (node.isDistinct) return;
    if (!mayOmitDistinct)
      edit.upgrade.refuse("invalid", `this ${node.kind} must be marked 'distinct'`, node.sourceOffset);
    rawNode(node).isDistinct = true;
    edit.changed(subprogramLinks, node);
  };
  for (const unit of edit.all("DICompileUnit")) {
    makeDistinct(unit);
    const list = unit.get("subprograms");
    if (list === null) continue;
    for (const listed of elementsOf(list)) {
      if (isNode(listed, "DISubprogram") && isDefinition(listed)) listed.set("unit", unit);
    }
    unit.set("subprograms", null);
    // Text could leave the kind out, and zero did not yet mean "emit nothing".
    if (isEarly && format === "text" && unit.get("emissionKind") === 0) unit.set("emissionKind", FULL_DEBUG);
    edit.changed(subprogramLinks, unit);
  }
  for (const subprogram of edit.all("DISubprogram")) {
    if (isDefinition(subprogram)) makeDistinct(subprogram);
    const fn = subprogram.get("function");
    if (fn === null) continue;
    if (isConstant(fn) && fn.kind === "function" && !fn.isDeclaration && isDefinition(subprogram)) {
      fn.setMetadata("dbg", subprogram);
    }
    subprogram.set("function", null);
    edit.changed(subprogramLinks, subprogram);
  }
}

export function linkGlobals(edit: DebugEdit): void {
  const { module, likeLlvm } = edit.upgrade;
  // Unless it computes something, LLVM makes one expression for the unit and another for the global.
  const expressions = new Map<Description, MetadataNode>();
  const wrap = (variable: Description, expr: Element = module.diExpression()): MetadataNode => {
    const expression = module.diNode("DIGlobalVariableExpression", { var: variable, expr }, true);
    expression.sourceOffset = variable.sourceOffset;
    edit.changed(variableExpressions, variable);
    return expression;
  };
  const attached = new Map<Metadata, MetadataNode[]>();
  for (const variable of edit.all("DIGlobalVariable")) {
    const value = variable.get("variable") ?? variable.get("expr");
    if (value === null) continue;
    variable.set("variable", null);
    variable.set("expr", null);
    const isNumber = isConstant(value) && value.kind === "int" && value.type.bits <= 64;
    const computation = isNumber ? module.diExpression([CONSTU, value.unsigned, STACK_VALUE]) : value;
    const expression = isNode(computation) ? wrap(variable, computation) : wrap(variable);
    if (!likeLlvm || isNode(computation)) expressions.set(variable, expression);
    if (isConstant(value) && value.kind === "variable") addTo(attached, value, expression);
  }
  for (const expression of edit.all("DIGlobalVariableExpression")) {
    if (expression.get("expr") !== null) continue;
    expression.set("expr", module.diExpression());
    edit.changed(variableExpressions, expression);
  }

  const isBare = (node: Element): node is Description => isNode(node, "DIGlobalVariable");
  const expressionFor = (variable: Description): MetadataNode => {
    const expression = expressions.get(variable) ?? wrap(variable);
    if (!likeLlvm) expressions.set(variable, expression);
    return expression;
  };
  for (const unit of edit.all("DICompileUnit")) {
    const list = elementsOf(unit.get("globals"));
    if (list.some(isBare))
      unit.set("globals", module.tuple(list.map((node) => (isBare(node) ? expressionFor(node) : node))));
  }
  if (edit.all("DIGlobalVariable").length === 0) return;
  for (const global of module.variables) {
    if (!attached.has(global) && !global.attachments.some(({ node }) => isBare(node))) continue;
    global.attachments = [
      ...global.attachments.map(({ kind, node }) => ({
        kind,
        node: kind === "dbg" && isBare(node) ? expressionFor(node) : node,
      })),
      ...(attached.get(global) ?? []).map((node) => ({ kind: "dbg", node })),
    ];
  }
}

export function moveLocalImports(edit: DebugEdit): void {
  const { module } = edit;
  const ownerOf = (entity: Element): Subprogram | null =>
    isNode(entity, "DIImportedEntity") ? edit.subprogramOf(entity.get("scope")) : null;
  for (const unit of edit.all("DICompileUnit")) {
    const imports = elementsOf(unit.get("imports"));
    const moved = new Map<Subprogram, Element[]>();
    for (const entity of new Set(imports)) {
      const owner = ownerOf(entity);
      if (owner !== null) addTo(moved, owner, entity);
    }
    if (moved.size === 0) continue;
    for (const [owner, entities] of moved)
      owner.set("retainedNodes", extended(module, owner.get("retainedNodes"), entities));
    unit.set("imports", module.tuple(imports.filter((entity) => ownerOf(entity) === null)));
    edit.changed(localImports, unit);
  }
}
