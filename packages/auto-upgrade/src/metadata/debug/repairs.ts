/** Fields that went or changed their meaning, and what older releases let pass but LLVM 22 discards all debug info for. */
import { type DINode, dwarf, isNode, type MetadataNode, type Module } from "@wyrm/ir-core";
import { CURRENT_RELEASE, elementsOf, enumerations, rawNode } from "@wyrm/ir-core/internal";
import { debugFields, subprogramLinks } from "../rules.ts";
import type { Element } from "../tuples.ts";
import { isDefinition, type Subprogram } from "./chains.ts";
import type { DebugEdit } from "./debug-edit.ts";

const COUNTS_FROM_ONE = /^DW_LANG_(Ada|Cobol|Fortran|Julia|Modula|Pascal|PLI)/;

export function removeOldFields(edit: DebugEdit): void {
  for (const namespace of edit.all("DINamespace")) {
    if (namespace.get("file") === null && namespace.get("line") === 0) continue;
    namespace.set("file", null);
    namespace.set("line", 0);
    edit.changed(debugFields, namespace);
  }
  for (const node of edit.all("DIModule")) {
    if (node.get("isysroot") === "") continue;
    node.set("isysroot", "");
    edit.changed(debugFields, node);
  }
  // Until LLVM 10 a lower bound that was left out was 0. Now it is the language's own.
  if (edit.module.origin.latest > 10) return;
  const languages = edit.all("DICompileUnit").map((unit) => enumerations.language.nameOf(unit.get("language")));
  if (!edit.upgrade.likeLlvm && !languages.some((language) => COUNTS_FROM_ONE.test(language ?? ""))) return;
  for (const range of edit.all("DISubrange")) {
    if (range.get("lowerBound") !== null) continue;
    range.set("lowerBound", 0);
    edit.changed(debugFields, range);
  }
}

/** `isEarly` says that the nodes are from before LLVM 3.9. */
export function repairNodes(edit: DebugEdit, isEarly: boolean): void {
  const { latest } = edit.module.origin;
  if (latest >= CURRENT_RELEASE && !isEarly) return;
  for (const type of edit.all("DICompositeType")) repairComposite(edit, type, latest);
  for (const subprogram of edit.all("DISubprogram")) keepOwnNodes(edit, subprogram);
  for (const variable of edit.all("DILocalVariable")) pointToFunction(edit, variable);
  if (isEarly || latest < 4) for (const variable of edit.all("DIGlobalVariable")) supplyType(edit, variable);
  if (!isEarly) return;
  completeUnits(edit);
  for (const unit of edit.all("DICompileUnit")) {
    for (const list of ["enums", "retainedTypes", "globals", "imports"] as const) removeFillers(edit, unit, list);
  }
  for (const subprogram of edit.all("DISubprogram")) {
    removeFillers(edit, subprogram, "retainedNodes");
    supplyFile(edit, subprogram);
  }
}

/** No variable is a function, so one of that type is a pointer. */
function pointToFunction(edit: DebugEdit, variable: DINode<"DILocalVariable">): void {
  const baseType = variable.get("type");
  if (!isNode(baseType, "DISubroutineType")) return;
  const size = edit.module.dataLayout.pointerBits();
  variable.set("type", edit.module.diNode("DIDerivedType", { tag: dwarf("DW_TAG_pointer_type"), baseType, size }));
  edit.changed(debugFields, variable);
}

function supplyType(edit: DebugEdit, variable: DINode<"DIGlobalVariable">): void {
  if (!variable.get("isDefinition") || variable.get("type") !== null) return;
  variable.set("type", unspecifiedType(edit.module));
  edit.changed(debugFields, variable);
}

function supplyFile(edit: DebugEdit, subprogram: Subprogram): void {
  if (subprogram.get("file") !== null || subprogram.get("line") === 0) return;
  const unit = subprogram.get("unit");
  subprogram.set("file", unitFile(isNode(unit, "DICompileUnit") ? unit.get("file") : null, edit.module));
  edit.changed(debugFields, subprogram);
}

/** An empty list used to hold a zero or a null. */
function removeFillers(edit: DebugEdit, owner: MetadataNode, field: string): void {
  const list = elementsOf(rawNode(owner).get(field));
  if (list.every((element) => isNode(element))) return;
  rawNode(owner).set(field, edit.module.tuple(list.filter((element) => isNode(element))));
  edit.changed(debugFields, owner);
}

function unspecifiedType(module: Module): MetadataNode {
  return module.diNode("DIBasicType", { tag: dwarf("DW_TAG_unspecified_type") });
}

const ARRAY_TAG = 0x1;
const BLOCK_BY_REFERENCE = 1 << 4;
/** Until LLVM 8, these meant "described elsewhere" and "trivial". They are now `ExportSymbols` and `NonTrivial`. */
const REUSED_FLAGS = (1 << 15) | (1 << 26);

function repairComposite(edit: DebugEdit, type: DINode<"DICompositeType">, latest: number): void {
  const staleFlags = type.get("flags") & (BLOCK_BY_REFERENCE | (latest <= 8 ? REUSED_FLAGS : 0));
  const lacksElement = type.get("tag") === ARRAY_TAG && type.get("baseType") === null;
  if (staleFlags === 0 && !lacksElement) return;
  type.set("flags", type.get("flags") & ~staleFlags);
  if (lacksElement) type.set("baseType", unspecifiedType(edit.module));
  edit.changed(debugFields, type);
}

/** Optimisers that copied a subprogram used to leave it with the variables of the original. */
function keepOwnNodes(edit: DebugEdit, subprogram: Subprogram): void {
  const retained = elementsOf(subprogram.get("retainedNodes"));
  const isForeign = (node: Element): boolean =>
    (isNode(node, "DILocalVariable") || isNode(node, "DILabel") || isNode(node, "DIImportedEntity")) &&
    edit.subprogramOf(rawNode(node).get("scope")) !== subprogram;
  if (!retained.some(isForeign)) return;
  subprogram.set("retainedNodes", edit.module.tuple(retained.filter((node) => !isForeign(node))));
  edit.changed(debugFields, subprogram);
}

/** The file of a unit, which must have a name. */
export function unitFile(file: unknown, module: Module): MetadataNode {
  if (isNode(file, "DIFile") && file.get("filename") !== "") return file;
  return module.diNode("DIFile", { filename: "<unknown>", directory: "" });
}

/** A unit for descriptions that came without one. */
export function standInUnit(file: unknown, module: Module): DINode<"DICompileUnit"> {
  const fields = { language: dwarf("DW_LANG_C89"), file: unitFile(file, module), emissionKind: dwarf("FullDebug") };
  return module.diNode("DICompileUnit", fields, true);
}

/** Every definition must have a unit, and every unit be listed. */
function completeUnits(edit: DebugEdit): void {
  const { module } = edit;
  const units = new Set<MetadataNode>([
    ...(module.namedMetadata.get("llvm.dbg.cu") ?? []),
    ...edit.all("DICompileUnit"),
  ]);
  let [first] = units;
  for (const subprogram of edit.all("DISubprogram")) {
    if (!isDefinition(subprogram) || subprogram.get("unit") !== null) continue;
    first ??= standInUnit(subprogram.get("file"), module);
    units.add(first);
    subprogram.set("unit", first);
    edit.changed(subprogramLinks, subprogram);
  }
  // The other lists under this prefix have meant nothing since LLVM 3.0.
  for (const name of module.namedMetadata.keys()) {
    if (name.startsWith("llvm.dbg.") && name !== "llvm.dbg.cu") module.namedMetadata.delete(name);
  }
  if (units.size > 0) module.namedMetadata.set("llvm.dbg.cu", [...units]);
}
