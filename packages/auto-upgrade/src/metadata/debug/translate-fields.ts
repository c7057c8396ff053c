/** The fields of the `DI` node for each form of descriptor. */
import { dwarf, isConstant, isNode, type MetadataNode } from "@wyrm/ir-core";
import { elementsOf, type NodeValue } from "@wyrm/ir-core/internal";
import { type Descriptor, type Form, LOCAL_SCOPES, SCOPES, SIGNATURE, TYPES } from "./descriptors.ts";
import { unitFile } from "./repairs.ts";
import type { Translator } from "./translator.ts";

type Fields = Record<string, NodeValue>;

const MEMBERS: readonly Form[] = [...TYPES, "subprogram", "subrange", "enumerator", "property", "globalVariable"];
const TEMPLATE_PARAMETERS: readonly Form[] = ["typeParameter", "valueParameter"];
const SUBPROGRAMS: readonly Form[] = ["subprogram"];
const GLOBALS: readonly Form[] = ["globalVariable"];
const VARIABLES: readonly Form[] = ["localVariable"];
const IMPORTS: readonly Form[] = ["importedEntity"];

const VECTOR_TAG = 0x103;
const PARAMETER_TAG = 0x101;

export function fieldsOf(old: Descriptor, translator: Translator): Fields {
  const name = old.text("name");
  const type = (field = "type"): MetadataNode | null => translator.node(old.get(field), TYPES);
  const scope = (wanted = SCOPES): MetadataNode | null => translator.node(old.get("scope"), wanted);
  switch (old.form) {
    case "unit":
      return unitFields(old, translator);
    case "file": {
      const file = translator.file(old.tuple);
      return isNode(file, "DIFile") ? { filename: file.get("filename"), directory: file.get("directory") } : {};
    }
    case "subprogram":
      return subprogramFields(old, translator);
    case "block": {
      const line = old.number("line");
      const column = line === 0 ? 0 : old.number("column", 16);
      return { scope: scope(LOCAL_SCOPES), file: localFile(old, translator), line, column };
    }
    case "blockFile":
      return {
        scope: scope(LOCAL_SCOPES),
        file: localFile(old, translator),
        discriminator: old.number("discriminator"),
      };
    case "namespace":
      return { name, scope: scope() };
    case "basicType":
      return { tag: old.tag, name, ...sizeFields(old), encoding: old.number("encoding", 8) };
    case "derivedType": {
      const extra = old.get("extra");
      const isStatic = isConstant(extra) && (flagsOf(old) & dwarf("DIFlagStaticMember")) !== 0;
      const wanted: readonly Form[] = old.tag === dwarf("DW_TAG_ptr_to_member_type") ? TYPES : ["property"];
      const extraData = isStatic && old.tag === dwarf("DW_TAG_member") ? extra : translator.node(extra, wanted);
      return { ...typeFields(old, translator), extraData };
    }
    case "compositeType":
      return compositeFields(old, translator);
    case "subrange": {
      const lower = old.integer("lower");
      // An upper bound below the lower one, or from 3.3 a count of -1, means that the length is not known.
      const count = old.has("count") ? old.integer("count") : old.integer("upper") - lower + 1n || -1n;
      const isKnown = count >= 0n && count < 1n << 63n;
      return { count: isKnown ? count : -1, lowerBound: lower === 0n || !isKnown ? null : lower };
    }
    case "enumerator":
      return { name, value: old.integer("value") };
    case "typeParameter":
      return { name, type: type() };
    case "valueParameter": {
      const value = old.get("value");
      return {
        tag: old.tag,
        name,
        type: type(),
        value: isNode(value) ? translator.list(value, TEMPLATE_PARAMETERS) : value,
      };
    }
    case "globalVariable":
      return {
        ...symbolFields(old, translator),
        type: type(),
        isLocal: old.flag("isLocal"),
        isDefinition: old.flag("isDefinition"),
        variable: isConstant(old.get("value")) ? old.get("value") : null,
        declaration: translator.node(old.get("declaration"), ["derivedType"]),
      };
    case "localVariable": {
      // From 2.9 on, the top byte of the line is the parameter's number.
      const word = old.number("line");
      const arg = word >>> 24 || (old.tag === PARAMETER_TAG ? translator.nextParameter(old.get("scope")) : 0);
      const valueType = type();
      return {
        ...{ name, arg, scope: scope(LOCAL_SCOPES), file: translator.file(old.get("file")), line: word & 0xffffff },
        type: valueType?.kind === "DISubroutineType" ? null : valueType,
        flags: old.version < 9 ? 0 : flagsOf(old),
      };
    }
    case "importedEntity":
      return {
        tag: old.tag,
        name,
        scope: scope(),
        entity: translator.node(old.get("entity"), [...SCOPES, ...GLOBALS]),
      };
    case "property":
      return {
        ...{ name, ...placeFields(old, translator), getter: old.text("getter"), setter: old.text("setter") },
        ...{ attributes: old.number("attributes"), type: type() },
      };
    case "unspecifiedParameters":
      return {};
  }
}

/** LLVM 3.7 took out the bit for indirect variables, and LLVM 10 the one for blocks captured by reference. */
function flagsOf(old: Descriptor): number {
  const flags = old.get("flags");
  // Until 2.8, a subprogram had this one flag as an `i1`.
  if (isConstant(flags) && flags.kind === "int" && flags.type.bits === 1) {
    return old.flag("flags") ? dwarf("DIFlagArtificial") : 0;
  }
  const bits = old.number("flags");
  const reference = bits & (1 << 14) ? "DIFlagLValueReference" : bits & (1 << 15) ? "DIFlagRValueReference" : null;
  return (bits & 0x1fef) | (reference === null ? 0 : dwarf(reference));
}

function placeFields(old: Descriptor, translator: Translator): Fields {
  const file = translator.file(old.get("file"));
  return { file, line: file === null ? 0 : old.number("line") };
}

/** Blocks had no file of their own before 2.9. */
function localFile(old: Descriptor, translator: Translator): MetadataNode | null {
  return translator.file(old.get("file")) ?? translator.file(translator.definitionOf(old.tuple)?.get("file") ?? null);
}

function sizeFields(old: Descriptor): Fields {
  return { size: BigInt.asUintN(64, old.integer("size")), align: old.number("align") };
}

function symbolFields(old: Descriptor, translator: Translator): Fields {
  const scope = translator.node(old.get("scope"), SCOPES);
  return { name: old.text("name"), linkageName: old.text("linkageName"), scope, ...placeFields(old, translator) };
}

function typeFields(old: Descriptor, translator: Translator): Fields {
  return {
    tag: old.tag,
    name: old.text("name"),
    scope: translator.node(old.get("scope"), SCOPES),
    ...placeFields(old, translator),
    baseType: translator.node(old.get("base"), TYPES),
    ...sizeFields(old),
    offset: BigInt.asUintN(64, old.integer("offset")),
    flags: flagsOf(old),
  };
}

function compositeFields(old: Descriptor, translator: Translator): Fields {
  if (old.tag === dwarf("DW_TAG_subroutine_type")) {
    return { flags: flagsOf(old), types: translator.list(old.get("elements"), SIGNATURE) };
  }
  const elements = translator.list(old.get("elements"), MEMBERS);
  const vectorFlag = dwarf("DIFlagVector");
  const hasOneRange = elementsOf(elements).length === 1 && isNode(elementsOf(elements)[0], "DISubrange");
  const isVector = hasOneRange && (old.tag === VECTOR_TAG || (flagsOf(old) & vectorFlag) !== 0);
  return {
    ...typeFields(old, translator),
    tag: old.tag === VECTOR_TAG ? dwarf("DW_TAG_array_type") : old.tag,
    flags: (flagsOf(old) & ~vectorFlag) | (isVector ? vectorFlag : 0),
    elements,
    runtimeLang: old.number("runtimeLang", 16),
    vtableHolder: translator.node(old.get("vtableHolder"), TYPES),
    templateParams: translator.list(old.get("templateParams"), TEMPLATE_PARAMETERS),
    identifier: old.text("identifier"),
  };
}

function subprogramFields(old: Descriptor, translator: Translator): Fields {
  const { isDefinition } = old;
  const type = translator.node(old.get("type"), TYPES);
  const virtuality = (old.number("virtuality") % 4) % 3;
  const fields: Fields = {
    ...symbolFields(old, translator),
    // The oldest front ends gave the result's type alone.
    type:
      type?.kind === "DISubroutineType"
        ? type
        : translator.module.diNode("DISubroutineType", { types: translator.module.tuple([type]) }),
    scopeLine: old.number("scopeLine") || (isDefinition ? old.number("line") : 0),
    containingType: translator.node(old.get("containingType"), TYPES),
    virtualIndex: virtuality === 0 ? 0 : old.number("virtualIndex"),
    flags: flagsOf(old),
    spFlags:
      virtuality |
      (old.flag("isLocal") ? dwarf("DISPFlagLocalToUnit") : 0) |
      (isDefinition ? dwarf("DISPFlagDefinition") : 0) |
      (old.flag("isOptimized") ? dwarf("DISPFlagOptimized") : 0),
    templateParams: translator.list(old.get("templateParams"), TEMPLATE_PARAMETERS),
  };
  if (!isDefinition) return fields;
  const declaration = old.get("declaration");
  // Before units had lists, a file named its unit, or was the unit.
  const file = translator.read(old.get("file"));
  return {
    ...fields,
    unit: file === null ? null : translator.node(file.form === "unit" ? file.tuple : file.get("unit"), ["unit"]),
    function: isConstant(old.get("function")) ? old.get("function") : null,
    declaration: translator.read(declaration)?.isDefinition ? null : translator.node(declaration, SUBPROGRAMS),
    retainedNodes: translator.list(old.get("variables"), VARIABLES),
  };
}

function unitFields(old: Descriptor, translator: Translator): Fields {
  const isEnumeration = (element: unknown): boolean =>
    translator.read(element)?.tag === dwarf("DW_TAG_enumeration_type");
  const enums = translator.module.tuple(translator.listed(old.get("enums")).filter(isEnumeration));
  return {
    language: old.number("language", 16) || dwarf("DW_LANG_C89"),
    file: unitFile(translator.file(old.tuple), translator.module),
    producer: old.text("producer"),
    isOptimized: old.flag("isOptimized"),
    flags: old.text("flags"),
    runtimeVersion: old.number("runtimeVersion"),
    splitDebugFilename: old.text("splitName"),
    emissionKind: dwarf(old.number("emissionKind") === 2 ? "LineTablesOnly" : "FullDebug"),
    enums: translator.list(enums, TYPES),
    retainedTypes: nonEmpty(translator.list(old.get("retainedTypes"), TYPES)),
    subprograms: translator.list(old.get("subprograms"), SUBPROGRAMS),
    globals: nonEmpty(translator.list(old.get("globals"), GLOBALS)),
    imports: nonEmpty(translator.list(old.get("imports"), IMPORTS)),
  };
}

function nonEmpty(list: MetadataNode | null): MetadataNode | null {
  return elementsOf(list).length === 0 ? null : list;
}
