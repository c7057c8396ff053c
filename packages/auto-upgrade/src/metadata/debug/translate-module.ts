/** Replaces the debug tuples that a module holds, in named metadata, locations and records, by `DI` nodes. */
import {
  constantInt,
  type DebugRecord,
  type DINode,
  dwarf,
  isConstant,
  isNode,
  type MetadataNode,
  type Module,
} from "@wyrm/ir-core";
import { allNodes, elementsOf } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../../rule.ts";
import { addTo, type Element, extended, integerIn } from "../tuples.ts";
import { subprogramFinder } from "./chains.ts";
import { instructionsOf } from "./debug-edit.ts";
import { type Descriptor, decimal, LOCAL_SCOPES, TYPES } from "./descriptors.ts";
import { currentOperations, DEREF, type Operations, PLUS_UCONST, placeDereference } from "./expressions.ts";
import { standInUnit } from "./repairs.ts";
import { Translator } from "./translator.ts";

type Location = DINode<"DILocation">;

export function translateTuples(upgrade: Upgrade): void {
  const { module } = upgrade;
  flattenLocations(module);
  const translator = new Translator(
    upgrade,
    allNodes(module).map(({ node }) => node),
  );
  const listed = takeNamedLists(module, translator);
  const bodies = new BodyTranslator(translator);
  for (const instruction of instructionsOf(module)) {
    const { debugLocation, debugRecords, sourceOffset } = instruction;
    if (debugRecords.length > 0) instruction.debugRecords = debugRecords.filter((record) => bodies.record(record));
    if (debugLocation === null) continue;
    instruction.debugLocation = bodies.location(debugLocation);
    if (instruction.debugLocation === null) translator.drop("a malformed debug location", sourceOffset);
  }
  translator.finish();
  const unit = mainUnit(translator);
  if (unit === null) {
    module.namedMetadata.delete("llvm.dbg.cu");
    return;
  }
  adoptListed(listed, unit, module);
  module.namedMetadata.set("llvm.dbg.cu", [...new Set([unit, ...translator.units])]);
}

/** Until 2.9, named lists such as `llvm.dbg.sp` and `llvm.dbg.lv.main` kept alive what a unit now lists. */
function takeNamedLists(module: Module, translator: Translator): MetadataNode[] {
  const listed = new Set<MetadataNode | null>();
  for (const [name, list] of module.namedMetadata) {
    if (!name.startsWith("llvm.dbg.")) continue;
    if (name !== "llvm.dbg.cu") module.namedMetadata.delete(name);
    for (const old of list) {
      listed.add(translator.node(old, ["unit", "subprogram", "globalVariable", "localVariable", ...TYPES]));
    }
  }
  return [...listed].filter((node) => node !== null);
}

/** The first unit, or a new one if there are descriptions that need one. */
function mainUnit(translator: Translator): DINode<"DICompileUnit"> | null {
  const { module, units } = translator;
  if (isNode(units[0], "DICompileUnit")) return units[0];
  const orphan = allNodes(module).find(({ kind }) => kind === "DISubprogram" || kind === "DIGlobalVariable");
  return orphan === undefined ? null : standInUnit(orphan.get("file"), module);
}

function adoptListed(listed: readonly MetadataNode[], unit: DINode<"DICompileUnit">, module: Module): void {
  const unitLists = new Map<"globals" | "enums" | "retainedTypes", MetadataNode[]>();
  const variables = new Map<DINode<"DISubprogram">, MetadataNode[]>();
  const subprogramOf = subprogramFinder();
  for (const node of listed) {
    const isEnumeration = node.kind === "DICompositeType" && node.get("tag") === dwarf("DW_TAG_enumeration_type");
    if (node.kind === "DILocalVariable") addTo(variables, subprogramOf(node.get("scope"))!, node);
    else if (node.kind === "DIGlobalVariable") addTo(unitLists, "globals", node);
    else if (node.kind.endsWith("Type")) addTo(unitLists, isEnumeration ? "enums" : "retainedTypes", node);
  }
  for (const [field, nodes] of unitLists) unit.set(field, extended(module, unit.get(field), nodes));
  for (const [owner, nodes] of variables)
    owner.set("retainedNodes", extended(module, owner.get("retainedNodes"), nodes));
}

/** LLVM 3.6 had a node for locations, but its scope was still a tuple. So it is first read as the tuple it replaced. */
function flattenLocations(module: Module): void {
  for (const raw of allNodes(module)) {
    const { node } = raw;
    if (node.kind !== "DILocation") continue;
    const numbers = [node.get("line"), node.get("column")].map((number) => constantInt(module.context.i32, number));
    raw.values = [...numbers, node.get("scope"), node.get("inlinedAt")];
    raw.kind = "tuple";
  }
}

/** A location is a tuple of line, column, scope and the call that it was inlined at. */
function partsOfLocation(old: MetadataNode): readonly [line: number, column: number, scope: Element, call: Element] {
  const [line, column, scope = null, call = null] = elementsOf(old);
  const within = (value: unknown, limit: number): number =>
    Number(integerIn(value)) < limit ? Number(integerIn(value)) : 0;
  return [within(line, 2 ** 32), within(column, 2 ** 16), scope, call];
}

class BodyTranslator {
  private readonly translator: Translator;
  private readonly module: Module;
  private readonly locations = new Map<MetadataNode, Location | null>();

  constructor(translator: Translator) {
    this.translator = translator;
    this.module = translator.module;
  }

  /** Null if it, or a call that it was inlined at, is malformed. */
  location(old: Element): Location | null {
    const chain: MetadataNode[] = [];
    let at = old;
    for (; isNode(at) && !this.locations.has(at); at = partsOfLocation(at)[3]) {
      this.locations.set(at, null);
      chain.push(at);
    }
    let location = isNode(at) ? this.locations.get(at)! : null;
    if (isNode(at) && location === null) return null;
    for (const link of chain.reverse()) {
      const [line, column, oldScope] = partsOfLocation(link);
      if (this.translator.definitionOf(oldScope) === null) return null;
      const scope = this.translator.node(oldScope, LOCAL_SCOPES);
      location = this.module.diNode("DILocation", { line, column, scope, inlinedAt: location }, link.isDistinct);
      location.sourceOffset = link.sourceOffset;
      this.locations.set(link, location);
    }
    return location;
  }

  /** Returns whether the record can stay. */
  record(record: DebugRecord): boolean {
    const { module, translator } = this;
    const [place, oldVariable, oldExpression] = record.operands;
    const variable = record.operands.length === 3 ? translator.node(oldVariable, ["localVariable"]) : null;
    const descriptor = translator.read(oldVariable);
    const operations = descriptor && (descriptor.version < 13 ? addressSteps(descriptor) : headerSteps(oldExpression));
    if (variable === null || descriptor === null || operations === null) {
      translator.drop("a malformed record of a variable", record.sourceOffset);
      return false;
    }
    // Metadata could hold a constant only inside a tuple.
    const [constant] = elementsOf(place);
    if (isNode(place) || typeof place === "string")
      record.setOperand(0, isConstant(constant) ? constant : module.tuple([]));
    record.setOperand(1, variable);
    record.setOperand(2, module.diExpression(operations));
    placeDereference(record, module);

    // Inlining copied a variable and noted the call in the copy, where the record's location now has it.
    const inlinedAt = descriptor.version < 11 ? null : this.location(descriptor.get("inlinedAt"));
    const location = this.location(record.debugLocation);
    const scope = translator.node(descriptor.get("scope"), LOCAL_SCOPES);
    const line = descriptor.number("line") & 0xffffff;
    const isElsewhere = inlinedAt !== null && location?.get("inlinedAt") !== inlinedAt;
    record.debugLocation = isElsewhere ? module.diNode("DILocation", { line, scope, inlinedAt }) : location;
    return true;
  }
}

/** Until 3.5 a variable ended with steps to its address, in 3.5 as a tuple: 1 adds an offset and 2 loads. */
function addressSteps({ tuple, version }: Descriptor): Operations | null {
  const tail = tuple.elements.slice(version <= 8 ? 6 : version <= 10 ? 7 : 8);
  const numbers = (isNode(tail[0]) ? elementsOf(tail[0]) : tail).filter((step) => step !== null).map(integerIn);
  const steps: (number | bigint)[] = [];
  for (let i = 0; i < numbers.length; i++) {
    if (numbers[i] === 2n) steps.push(DEREF);
    else if (numbers[i] === 1n && typeof numbers[i + 1] === "bigint") steps.push(PLUS_UCONST, numbers[++i]!);
    else if (numbers[i] !== 0n) return null;
  }
  return steps;
}

/** In 3.6, an expression is a header with the tag 0x102 and then DWARF operations. */
function headerSteps(expression: unknown): Operations | null {
  const [header = "0x102"] = elementsOf(expression);
  const [tag, ...fields] = typeof header === "string" ? header.split("\0") : [];
  const numbers = fields.map((field) => Number(decimal(field) ?? Number.NaN));
  return tag === "0x102" && numbers.every(Number.isSafeInteger) ? currentOperations(numbers) : null;
}
