/** Brings the `DI` nodes of LLVM 3.7 and later up to date, in place. */
import {
  type DIKind,
  type DINode,
  dwarf,
  isConstant,
  isNode,
  type Metadata,
  type MetadataNode,
  type Module,
} from "@wyrm/ir-core";
import { allNodes, CURRENT_RELEASE, rawNode } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../../rule.ts";
import { debugFields, localImports, subprogramLinks, variableExpressions } from "../rules.ts";
import { addTo, type Element, elementsOf, extended } from "../tuples.ts";
import { isDefinition, type Subprogram, subprogramFinder } from "./chains.ts";
import { CONSTU, STACK_VALUE } from "./expressions.ts";
import { resolveTypeReferences } from "./type-references.ts";

type Unit = DINode<"DICompileUnit">;
type GlobalDescription = DINode<"DIGlobalVariable">;

export interface NodeUpgrade {
  /** Whether equal nodes must be merged. */
  readonly hasChanged: boolean;
  /** Whether it is from before LLVM 3.9, which began to check locations against subprograms. */
  readonly predatesChecks: boolean;
}

/** `isTranslated` says that the nodes were just made from tuples. */
export function upgradeNodes(upgrade: Upgrade, isTranslated: boolean): NodeUpgrade {
  const upgrader = new NodeUpgrader(upgrade, isTranslated);
  upgrader.run();
  return upgrader;
}

class NodeUpgrader implements NodeUpgrade {
  hasChanged: boolean;
  readonly predatesChecks: boolean;
  private readonly upgrade: Upgrade;
  private readonly module: Module;
  private readonly isOld: boolean;
  private readonly byKind = new Map<string, MetadataNode[]>();
  private readonly expressions = new Map<GlobalDescription, MetadataNode>();
  private readonly subprogramOf = subprogramFinder();

  constructor(upgrade: Upgrade, isTranslated: boolean) {
    const { module, likeLlvm } = upgrade;
    this.upgrade = upgrade;
    this.module = module;
    this.hasChanged = isTranslated;
    for (const { kind, node } of allNodes(module)) {
      if (kind !== "tuple" && kind !== "DILocation") addTo(this.byKind, kind, node);
    }
    const hasSubprogramList = this.all("DICompileUnit").some((unit) => unit.get("subprograms") !== null);
    this.isOld = isTranslated || hasSubprogramList || (module.origin.latest < 3.9 && this.byKind.size > 0);
    this.predatesChecks = this.isOld && !(likeLlvm && module.origin.format === "bitcode");
  }

  run(): void {
    const { upgrade, module } = this;
    if (this.byKind.size === 0) return;
    const { earliest, latest } = module.origin;
    if (earliest < 3.9 || this.isOld) this.hasChanged = resolveTypeReferences(upgrade, this.isOld) || this.hasChanged;
    this.linkSubprograms();
    this.linkGlobals();
    this.removeFields();
    for (const unit of this.all("DICompileUnit")) this.moveLocalImports(unit);
    if (this.predatesChecks || (!upgrade.likeLlvm && latest < CURRENT_RELEASE)) this.repair();
  }

  private all<Kind extends DIKind>(kind: Kind): readonly DINode<Kind>[] {
    return (this.byKind.get(kind) ?? []) as unknown as DINode<Kind>[];
  }

  private changed(rule: Rule, node: { readonly sourceOffset: number }): void {
    this.hasChanged = true;
    this.upgrade.applied(rule, node.sourceOffset);
  }

  private makeDistinct(node: Unit | Subprogram): void {
    if (node.isDistinct) return;
    const { origin, namedMetadata } = this.module;
    const mayBeFromItsEra = this.isOld || (origin.earliest <= 3.7 && namedMetadata.has("llvm.dbg.cu"));
    if (origin.format === "text" && !mayBeFromItsEra) {
      const what = node.kind === "DICompileUnit" ? "a compile unit" : "the definition of a subprogram";
      this.upgrade.refuse("invalid", `${what} must be marked 'distinct'`, node.sourceOffset);
    }
    rawNode(node).isDistinct = true;
    this.changed(subprogramLinks, node);
  }

  private linkSubprograms(): void {
    const units = this.all("DICompileUnit");
    for (const unit of units) {
      this.makeDistinct(unit);
      const list = unit.get("subprograms");
      if (list === null) continue;
      for (const listed of elementsOf(list)) {
        if (isNode(listed, "DISubprogram") && isDefinition(listed)) listed.set("unit", unit);
      }
      unit.set("subprograms", null);
      // Until 3.9, zero did not mean "emit nothing".
      if (this.predatesChecks && unit.get("emissionKind") === 0) unit.set("emissionKind", dwarf("FullDebug"));
      this.changed(subprogramLinks, unit);
    }
    for (const subprogram of this.all("DISubprogram")) {
      if (isDefinition(subprogram)) this.makeDistinct(subprogram);
      const fn = subprogram.get("function");
      if (fn === null) continue;
      if (isConstant(fn) && fn.kind === "function" && !fn.isDeclaration && isDefinition(subprogram)) {
        fn.setMetadata("dbg", subprogram);
      }
      subprogram.set("function", null);
      this.changed(subprogramLinks, subprogram);
    }
  }

  private expressionFor(variable: GlobalDescription, computation: Element = null): MetadataNode {
    const { module } = this;
    let expression = this.expressions.get(variable);
    if (expression === undefined) {
      const fields = { var: variable, expr: computation ?? module.diExpression() };
      expression = module.diNode("DIGlobalVariableExpression", fields, true);
      expression.sourceOffset = variable.sourceOffset;
      this.expressions.set(variable, expression);
      this.changed(variableExpressions, variable);
    }
    return expression;
  }

  private linkGlobals(): void {
    const { module } = this;
    const added = new Map<Metadata, MetadataNode[]>();
    for (const variable of this.all("DIGlobalVariable")) {
      const value = variable.get("variable") ?? variable.get("expr");
      if (value === null) continue;
      variable.set("variable", null);
      variable.set("expr", null);
      this.changed(variableExpressions, variable);
      if (isNode(value)) this.expressionFor(variable, value);
      else if (typeof value === "string") continue;
      else if (value.kind === "variable") addTo(added, value, this.expressionFor(variable));
      else if (value.kind === "int" && value.type.bits <= 64) {
        this.expressionFor(variable, module.diExpression([CONSTU, value.unsigned, STACK_VALUE]));
      }
    }
    for (const expression of this.all("DIGlobalVariableExpression")) {
      if (expression.get("expr") !== null) continue;
      expression.set("expr", module.diExpression());
      this.changed(variableExpressions, expression);
    }

    const isBare = (node: Element): node is GlobalDescription => isNode(node, "DIGlobalVariable");
    for (const unit of this.all("DICompileUnit")) {
      const list = elementsOf(unit.get("globals"));
      if (!list.some(isBare)) continue;
      unit.set("globals", module.tuple(list.map((node) => (isBare(node) ? this.expressionFor(node) : node))));
    }
    for (const global of module.variables) {
      if (!added.has(global) && !global.attachments.some(({ node }) => isBare(node))) continue;
      const attachments = global.attachments.map(({ kind, node }) => ({
        kind,
        node: kind === "dbg" && isBare(node) ? this.expressionFor(node) : node,
      }));
      global.attachments = [...attachments, ...(added.get(global) ?? []).map((node) => ({ kind: "dbg", node }))];
    }
  }

  private removeFields(): void {
    for (const namespace of this.all("DINamespace")) {
      if (namespace.get("file") === null && namespace.get("line") === 0) continue;
      namespace.set("file", null);
      namespace.set("line", 0);
      this.changed(debugFields, namespace);
    }
    for (const node of this.all("DIModule")) {
      if (node.get("isysroot") === "") continue;
      node.set("isysroot", "");
      this.changed(debugFields, node);
    }
  }

  private moveLocalImports(unit: Unit): void {
    const { module } = this;
    const moved = new Map<Subprogram, Element[]>();
    const imports = elementsOf(unit.get("imports"));
    const ownerOf = (entity: Element): Subprogram | null =>
      isNode(entity, "DIImportedEntity") ? this.subprogramOf(entity.get("scope")) : null;
    for (const entity of new Set(imports)) {
      const owner = ownerOf(entity);
      if (owner !== null) addTo(moved, owner, entity);
    }
    if (moved.size === 0) return;
    for (const [owner, entities] of moved) {
      owner.set("retainedNodes", extended(module, owner.get("retainedNodes"), entities));
    }
    unit.set("imports", module.tuple(imports.filter((entity) => ownerOf(entity) === null)));
    this.changed(localImports, unit);
  }

  /** Mends what older releases let pass, and what would make LLVM 22 discard all the debug info. */
  private repair(): void {
    // Until LLVM 8, these two bits meant "trivial" and "described elsewhere".
    const reused = this.module.origin.latest <= 8 ? dwarf("DIFlagNonTrivial") | dwarf("DIFlagExportSymbols") : 0;
    const staleFlags = reused | dwarf("DIFlagReservedBit4");
    for (const type of this.all("DICompositeType")) {
      if ((type.get("flags") & staleFlags) === 0) continue;
      type.set("flags", type.get("flags") & ~staleFlags);
      this.changed(debugFields, type);
    }
    for (const subprogram of this.all("DISubprogram")) this.keepOwnNodes(subprogram);
    if (this.isOld) this.listUnits();
  }

  private keepOwnNodes(subprogram: Subprogram): void {
    const retained = elementsOf(subprogram.get("retainedNodes"));
    const isOwn = (node: Element): boolean => {
      if (!isNode(node, "DILocalVariable") && !isNode(node, "DILabel")) return isNode(node, "DIImportedEntity");
      return this.subprogramOf(rawNode(node).get("scope")) === subprogram;
    };
    if (retained.every(isOwn)) return;
    subprogram.set("retainedNodes", this.module.tuple(retained.filter(isOwn)));
    this.changed(debugFields, subprogram);
  }

  /** Every definition must have a unit, and every unit be listed. */
  private listUnits(): void {
    const { module } = this;
    const units = new Set<MetadataNode>(module.namedMetadata.get("llvm.dbg.cu"));
    if (units.size === 0) return;
    const [first] = units;
    for (const subprogram of this.all("DISubprogram")) {
      if (!isDefinition(subprogram) || subprogram.get("unit") !== null) continue;
      subprogram.set("unit", first!);
      this.changed(subprogramLinks, subprogram);
    }
    for (const unit of this.all("DICompileUnit")) units.add(unit);
    module.namedMetadata.set("llvm.dbg.cu", [...units]);
  }
}
