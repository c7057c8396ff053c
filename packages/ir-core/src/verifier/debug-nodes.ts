/** The rules of debug-info nodes that relate several fields, or several nodes. */
import type { NodeValue } from "../metadata/di-table.ts";
import { enumerations } from "../metadata/dwarf.ts";
import { type DINode, isNode, type MetadataNode } from "../metadata/nodes.ts";
import { isConstant } from "../values.ts";
import type { DebugChains } from "./debug-chains.ts";
import { expressionProblem, fragmentProblem } from "./debug-expressions.ts";
import { isDeclaration, isType } from "./debug-fields.ts";
import type { Problem } from "./faults.ts";
import { elementsOf, integerIn } from "./metadata-queries.ts";
import { firstProblem } from "./verdicts.ts";
import { metadataName } from "./wording.ts";

export const DIFlag = {
  blockByRef: 0x10,
  artificial: 0x40,
  vector: 0x800,
  staticMember: 0x1000,
  bothReferences: 0x6000,
  bothPassings: 0xc00000,
  allCallsDescribed: 0x20000000,
} as const;

/** What is wrong with a node whose fields each hold the right kind of thing. */
export function debugNodeProblem(node: MetadataNode, chains: DebugChains): Problem {
  if (node.kind === "DIExpression") return expressionProblem(node);
  if (node.kind === "DIGlobalVariableExpression") {
    const [variable, expression] = [node.get("var"), node.get("expr")];
    if (!isNode(variable, "DIGlobalVariable") || !isNode(expression, "DIExpression")) return null;
    return fragmentProblem(expression, chains.sizeOf(variable.get("type")));
  }
  const flaw = flawOf(node, chains);
  return flaw === null ? null : `this ${node.kind} ${flaw}`;
}

function flawOf(node: MetadataNode, chains: DebugChains): Problem {
  switch (node.kind) {
    case "DILocation":
      return localScopeFlaw(node.get("scope"));
    case "DILexicalBlockFile":
      return localScopeFlaw(node.get("scope"));
    case "DILexicalBlock":
      return node.get("line") === 0 && node.get("column") !== 0
        ? "has a column but no line"
        : localScopeFlaw(node.get("scope"));
    case "DILocalVariable":
      return isNode(node.get("type"), "DISubroutineType") ? "cannot have a subroutine type" : null;
    case "DIGlobalVariable":
      return node.get("isDefinition") && node.get("type") === null ? "is a definition, so it needs a type" : null;
    case "DIDerivedType":
      return derivedTypeFlaw(node);
    case "DICompositeType":
      return referenceFlaw(node.get("flags")) ?? compositeTypeFlaw(node);
    case "DISubroutineType":
      return referenceFlaw(node.get("flags"));
    case "DISubprogram":
      return referenceFlaw(node.get("flags")) ?? subprogramFlaw(node) ?? retainedNodesFlaw(node, chains);
    case "DISubrange":
    case "DIGenericSubrange":
      return subrangeFlaw(node as DINode<"DISubrange" | "DIGenericSubrange">);
    case "DIFixedPointType":
      return fixedPointFlaw(node);
    case "DIFile":
      return checksumFlaw(node);
    case "DICompileUnit": {
      const file = node.get("file");
      if (isNode(file, "DIFile") && file.get("filename") === "") return "needs a file with a name";
      return node.isDistinct ? null : "must be distinct";
    }
    case "DIAssignID":
      return node.isDistinct ? null : "must be distinct";
    default:
      return null;
  }
}

function localScopeFlaw(scope: NodeValue): Problem {
  return isDeclaration(scope) ? "must be in the definition of a subprogram, not in a declaration" : null;
}

function referenceFlaw(flags: number): Problem {
  const hasAll = (bits: number): boolean => (flags & bits) === bits;
  if (hasAll(DIFlag.bothPassings)) return "cannot be passed both by value and by reference";
  return hasAll(DIFlag.bothReferences) ? "cannot be both an lvalue and an rvalue reference" : null;
}

function tagName(tag: number): string {
  return enumerations.tag.nameOf(tag) ?? "";
}

function derivedTypeFlaw(node: DINode<"DIDerivedType">): Problem {
  const tag = tagName(node.get("tag"));
  const extra = node.get("extraData");
  if (node.get("dwarfAddressSpace") !== null && !/_(pointer|reference)_type$/.test(tag)) {
    return `is a ${tag}, and only a pointer or a reference may have 'dwarfAddressSpace'`;
  }
  if (tag === "DW_TAG_variable" && !(node.get("flags") & DIFlag.staticMember)) {
    return `is a ${tag}, so it needs DIFlagStaticMember`;
  }
  if (tag === "DW_TAG_set_type" && !isSetElement(node.get("baseType"))) {
    return "is a set, so its base type must be an enumeration, a subrange, an integer or a boolean";
  }
  const wanted = extra === null ? null : unmetExtraData(tag, extra);
  return wanted === null ? null : `needs ${wanted} as 'extraData', not ${metadataName(extra)}`;
}

function unmetExtraData(tag: string, extra: NodeValue): string | null {
  switch (tag) {
    case "DW_TAG_ptr_to_member_type":
      return isType(extra) ? null : "a type";
    case "DW_TAG_template_alias":
      return isNode(extra, "tuple") ? null : "a tuple of template parameters";
    case "DW_TAG_member":
    case "DW_TAG_inheritance":
    case "DW_TAG_variable": {
      const elements = elementsOf(extra);
      const isValue = isConstant(extra) || (elements.length === 1 && isConstant(elements[0]));
      const isSound = isValue || typeof extra === "string" || isNode(extra, "DIObjCProperty");
      return isSound ? null : "a constant, a tuple of one constant, a string or a DIObjCProperty";
    }
    default:
      return null;
  }
}

function isSetElement(type: NodeValue): boolean {
  if (isNode(type, "DICompositeType")) return tagName(type.get("tag")) === "DW_TAG_enumeration_type";
  if (!isNode(type, "DIBasicType")) return type === null || isNode(type, "DISubrangeType");
  return /^DW_ATE_(boolean|(un)?signed(_char)?)$/.test(enumerations.encoding.nameOf(type.get("encoding")) ?? "");
}

const ARRAY_FIELDS = ["dataLocation", "associated", "allocated", "rank"] as const;

function compositeTypeFlaw(node: DINode<"DICompositeType">): Problem {
  const tag = tagName(node.get("tag"));
  const flags = node.get("flags");
  if (flags & DIFlag.blockByRef) return "has the flag of a by-reference block, which is no longer supported";
  if (flags & DIFlag.vector) {
    const [range, ...rest] = elementsOf(node.get("elements"));
    const isRange = isNode(range, "DISubrange") || isNode(range, "DISubrangeType");
    if (!isRange || rest.length > 0) return "is a vector, so it needs just one subrange as its elements";
  }
  if (node.get("discriminator") !== null && tag !== "DW_TAG_variant_part") {
    return `is a ${tag}, and only a variant part may have 'discriminator'`;
  }
  if (tag === "DW_TAG_array_type") return node.get("baseType") === null ? "is an array, so it needs a base type" : null;
  const misplaced = ARRAY_FIELDS.find((field) => node.get(field) !== null);
  return misplaced === undefined ? null : `is a ${tag}, and only an array may have '${misplaced}'`;
}

function subprogramFlaw(node: DINode<"DISubprogram">): Problem {
  if (node.get("file") === null && node.get("line") !== 0) return "has a line but no file";
  if (!isDeclaration(node)) {
    if (!node.isDistinct) return "is a definition, so it must be distinct";
    return node.get("unit") === null ? "is a definition, so it needs a 'unit'" : null;
  }
  if (node.get("flags") & DIFlag.allCallsDescribed)
    return "is a declaration, so it cannot have DIFlagAllCallsDescribed";
  if (node.get("unit") !== null) return "is a declaration, so it cannot have a 'unit'";
  return node.get("declaration") === null ? null : "is a declaration, so it cannot have a 'declaration'";
}

function retainedNodesFlaw(node: DINode<"DISubprogram">, chains: DebugChains): Problem {
  return firstProblem(elementsOf(node.get("retainedNodes")), (retained) => {
    // Labels and imported entities have a scope too.
    const scope = (retained as DINode<"DILocalVariable">).get("scope");
    return chains.subprogramOf(scope) === node
      ? null
      : `retains ${metadataName(retained)} whose scope is not within it`;
  });
}

function subrangeFlaw(node: DINode<"DISubrange" | "DIGenericSubrange">): Problem {
  const count = node.get("count");
  if (count !== null && node.get("upperBound") !== null) return "cannot have both 'count' and 'upperBound'";
  if (node.kind === "DISubrange") {
    const number = typeof count === "number" || typeof count === "bigint" ? count : (integerIn(count) ?? 0);
    return number < -1 ? `cannot have a count of ${number}` : null;
  }
  const missing = (["lowerBound", "stride"] as const).find((field) => node.get(field) === null);
  return missing === undefined ? null : `needs a '${missing}'`;
}

function fixedPointFlaw(node: DINode<"DIFixedPointType">): Problem {
  const kind = enumerations.fixedPointKind.nameOf(node.get("kind"));
  if (kind === undefined) return "must be Binary, Decimal or Rational";
  const unused = kind === "Rational" ? (["factor"] as const) : (["numerator", "denominator"] as const);
  const stray = unused.find((field) => node.get(field) !== 0);
  return stray === undefined ? null : `is ${kind}, so it cannot have a '${stray}'`;
}

/** In hexadecimal digits, by kind: none, MD5, SHA1 and SHA256. */
const CHECKSUM_LENGTHS = [0, 32, 40, 64];

function checksumFlaw(node: DINode<"DIFile">): Problem {
  const length = CHECKSUM_LENGTHS[node.get("checksumkind")];
  const checksum = node.get("checksum");
  if (length === undefined) return "has an unknown kind of checksum";
  if (length === 0 || (checksum.length === length && /^[\da-f]*$/i.test(checksum))) return null;
  return `needs a checksum of ${length} hexadecimal digits`;
}
