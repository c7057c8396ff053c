/** What each field of a debug-info node may refer to. `debug-nodes.ts` has the rules that relate several fields. */
import { type DIFields, type DIKind, diLayout, diTable, type NodeValue } from "../metadata/di-table.ts";
import { dwarf, enumerations } from "../metadata/dwarf.ts";
import { isNode, type MetadataNode, type RawNode } from "../metadata/nodes.ts";
import { isConstant } from "../values.ts";
import type { Problem } from "./faults.ts";
import { metadataName, oneOf, outdated } from "./wording.ts";

interface Expectation {
  /** A noun phrase for what the field must hold. */
  readonly wanted: string;
  readonly accepts: (value: NodeValue) => boolean;
}

type Kind = MetadataNode["kind"];

function nodeOf(wanted: string, kinds: readonly string[]): Expectation {
  return { wanted, accepts: (value) => isNode(value) && kinds.includes(value.kind) };
}

function node(...kinds: Kind[]): Expectation {
  return nodeOf(`a ${oneOf(kinds)}`, kinds);
}

function optional({ wanted, accepts }: Expectation): Expectation {
  return { wanted, accepts: (value) => value === null || accepts(value) };
}

/** Lists are shared between nodes, so those that pass are remembered. */
function listOf({ wanted, accepts }: Expectation): Expectation {
  const passed = new Set<MetadataNode>();
  const isList = (value: NodeValue): boolean =>
    isNode(value, "tuple") && (passed.has(value) || (value.elements.every(accepts) && passed.add(value) !== null));
  return optional({ wanted: `a tuple in which each element is ${wanted}`, accepts: isList });
}

function numberOr(...kinds: Kind[]): Expectation {
  const { accepts } = node(...kinds);
  const wanted = oneOf(["a number", ...kinds.map((kind) => `a ${kind}`)]);
  return optional({ wanted, accepts: (value) => isNumber(value) || accepts(value) });
}

function isNumber(value: NodeValue): boolean {
  return typeof value === "number" || typeof value === "bigint" || isConstant(value);
}

function named(prefix: string, names: string): Expectation {
  const fullNames = names.split(/\s+/).map((name) => prefix + name);
  const numbers = new Set<NodeValue>(fullNames.map(dwarf));
  return {
    wanted: fullNames.length > 4 ? "one that suits its kind" : oneOf(fullNames),
    accepts: (value) => numbers.has(value),
  };
}

type Table = { readonly [K in DIKind]?: { readonly [Field in keyof DIFields<K>]?: Expectation } };

const TYPES = Object.keys(diTable).filter((kind) => kind.endsWith("Type"));
const LOCAL_SCOPES: readonly Kind[] = ["DISubprogram", "DILexicalBlock", "DILexicalBlockFile"];
const VARIABLES: readonly Kind[] = ["DILocalVariable", "DIGlobalVariable"];

function makeTable(): Table {
  const type = optional(nodeOf("a type", TYPES));
  const scopes = [...TYPES, ...LOCAL_SCOPES, "DIFile", "DICompileUnit", "DINamespace", "DICommonBlock", "DIModule"];
  const scope = optional(nodeOf("a scope", scopes));
  const localScope = nodeOf("a subprogram or a lexical block", LOCAL_SCOPES);
  const entities = Object.keys(diTable).filter((kind) => !/^DI(Location|Macro|GlobalVariableExpression)/.test(kind));
  const file = optional(node("DIFile"));
  const bound = numberOr(...VARIABLES, "DIExpression");
  const typeBound = numberOr(...VARIABLES, "DIExpression", "DIDerivedType");
  const fixedSize = numberOr();
  const bounds = { count: bound, lowerBound: bound, upperBound: bound, stride: bound };
  const templateParams = listOf(node("DITemplateTypeParameter", "DITemplateValueParameter"));
  const macros = listOf(node("DIMacro", "DIMacroFile"));
  const name: Expectation = { wanted: "a name", accepts: (value) => value !== "" };
  const tag = (names: string): Expectation => named("DW_TAG_", names);
  const enumeration = dwarf("DW_TAG_enumeration_type");
  return {
    DILocation: { scope: localScope, inlinedAt: optional(node("DILocation")) },
    GenericDINode: { tag: { wanted: "a tag", accepts: (value) => value !== 0 } },
    DISubrange: bounds,
    DIGenericSubrange: bounds,
    DIBasicType: { tag: tag("base_type unspecified_type string_type"), size: fixedSize },
    DIFixedPointType: {
      tag: tag("base_type"),
      size: fixedSize,
      encoding: named("DW_ATE_", "signed_fixed unsigned_fixed"),
    },
    DIStringType: { tag: tag("string_type") },
    DIDerivedType: {
      tag: tag(`typedef pointer_type ptr_to_member_type reference_type rvalue_reference_type const_type immutable_type
        volatile_type restrict_type atomic_type LLVM_ptrauth_type member variable inheritance friend set_type
        template_alias`),
      scope,
      file,
      baseType: type,
      size: bound,
    },
    DISubrangeType: {
      baseType: type,
      size: fixedSize,
      lowerBound: typeBound,
      upperBound: typeBound,
      stride: bound,
      bias: bound,
    },
    DICompositeType: {
      tag: tag("array_type structure_type union_type enumeration_type class_type variant_part variant namelist"),
      scope,
      file,
      baseType: type,
      size: bound,
      elements: listOf({ wanted: "present", accepts: (value) => value !== null }),
      vtableHolder: type,
      templateParams,
      discriminator: optional(node("DIDerivedType")),
    },
    DISubroutineType: { types: listOf(type) },
    DICompileUnit: {
      file: node("DIFile"),
      emissionKind: {
        wanted: "from 0 to 3",
        accepts: (value) => enumerations.emissionKind.nameOf(value as number) !== undefined,
      },
      enums: listOf({
        wanted: "an enumeration type",
        accepts: (value) => isNode(value, "DICompositeType") && value.get("tag") === enumeration,
      }),
      retainedTypes: listOf({
        wanted: "a type or the declaration of a subprogram",
        accepts: (value) => value !== null && (type.accepts(value) || isDeclaration(value)),
      }),
      globals: listOf(node("DIGlobalVariableExpression")),
      imports: listOf(node("DIImportedEntity")),
      macros,
    },
    DISubprogram: {
      scope,
      file,
      type: optional(node("DISubroutineType")),
      containingType: type,
      unit: optional(node("DICompileUnit")),
      templateParams,
      declaration: optional({ wanted: "the declaration of a subprogram", accepts: isDeclaration }),
      retainedNodes: listOf(node("DILocalVariable", "DILabel", "DIImportedEntity")),
      thrownTypes: listOf(nodeOf("a type", TYPES)),
    },
    DILexicalBlock: { scope: localScope },
    DILexicalBlockFile: { scope: localScope },
    DINamespace: { scope },
    DICommonBlock: { scope, declaration: optional(node("DIGlobalVariable")) },
    DIMacro: { type: named("DW_MACINFO_", "define undef"), name },
    DIMacroFile: { type: named("DW_MACINFO_", "start_file"), file, nodes: macros },
    DIModule: { name },
    DITemplateTypeParameter: { type },
    DITemplateValueParameter: {
      tag: tag("template_value_parameter GNU_template_template_param GNU_template_parameter_pack"),
      type,
    },
    DIGlobalVariable: { scope, file, type, declaration: optional(node("DIDerivedType")) },
    DILocalVariable: { scope: localScope, file, type },
    DILabel: { scope: localScope, file },
    DIGlobalVariableExpression: { var: node("DIGlobalVariable"), expr: optional(node("DIExpression")) },
    DIObjCProperty: { file, type },
    DIImportedEntity: {
      tag: tag("imported_module imported_declaration"),
      scope,
      entity: optional(nodeOf("a debug-info entity", entities)),
    },
  };
}

const DEFINITION = 0x8;

export function isDeclaration(value: NodeValue): boolean {
  return isNode(value, "DISubprogram") && (value.get("spFlags") & DEFINITION) === 0;
}

export function isType(value: NodeValue): boolean {
  return isNode(value) && TYPES.includes(value.kind);
}

interface FieldRule {
  readonly name: string;
  readonly index: number;
  readonly isTag: boolean;
  /** Null for a field that LLVM 22 does not have. */
  readonly expectation: Expectation | null;
}

/** One for each run, since it remembers lists. */
export class FieldChecker {
  private table: Table | null = null;
  private readonly rulesByKind = new Map<DIKind, readonly FieldRule[]>();

  problem({ kind, values }: RawNode): Problem {
    for (const { name, index, isTag, expectation } of this.rulesOf(kind as DIKind)) {
      const value = values[index] as NodeValue;
      if (expectation === null) {
        if (value) return outdated(`the field '${name}' of ${kind}`);
      } else if (!expectation.accepts(value)) {
        const found = (isTag && enumerations.tag.nameOf(value as number)) || metadataName(value);
        const contrast = isNode(value, "tuple") && expectation.wanted.startsWith("a tuple") ? "" : `, not ${found}`;
        return `'${name}' of this ${kind} must be ${expectation.wanted}${contrast}`;
      }
    }
    return null;
  }

  private rulesOf(kind: DIKind): readonly FieldRule[] {
    let rules = this.rulesByKind.get(kind);
    if (rules === undefined) {
      this.table ??= makeTable();
      const row: Readonly<Record<string, Expectation | undefined>> = this.table[kind] ?? {};
      rules = diLayout(kind)
        .fields.filter(({ name, isLegacy }) => isLegacy || name in row)
        .map(({ name, index, type }) => ({ name, index, isTag: type === "tag", expectation: row[name] ?? null }));
      this.rulesByKind.set(kind, rules);
    }
    return rules;
  }
}
