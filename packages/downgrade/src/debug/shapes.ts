/** Debug-info nodes that a target lacks, or that its verifier would take for a reason to ignore all debug info. */
import { type DIKind, type DINode, dwarf, isNode, type Metadata, type MetadataNode } from "@wyrm/ir-core";
import { diLayout, elementsOf, enumerations, eras, type NodeValue, rawNode } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { dated, dropped, expanded, listed, RuleFamily } from "../rule-family.ts";
import { ruleAgainst } from "./expressions.ts";
import { languageNamed } from "./values.ts";

/** Each new kind of node, with the kind that takes over the fields that they share. */
const olderKinds: Partial<Record<DIKind, DIKind>> = {
  DICommonBlock: "DINamespace",
  DIGenericSubrange: "DISubrange",
  DIStringType: "DIBasicType",
  DIFixedPointType: "DIBasicType",
  DISubrangeType: "DIDerivedType",
};

/** For the tags that a kind of node was later allowed. */
const olderTags: Readonly<Record<string, string>> = {
  string_type: "base_type",
  set_type: "typedef",
  immutable_type: "const_type",
  namelist: "structure_type",
  variable: "member",
  template_alias: "typedef",
  LLVM_ptrauth_type: "typedef",
  variant: "structure_type",
};

export const shapeRules = {
  kinds: new RuleFamily({
    id: "debug-nodes",
    outcome: "expanded",
    noun: "The debug-info nodes",
    action: "They become the nearest older node, which says less.",
    names: () => dated(Object.keys(olderKinds), eras.debugNodes),
  }),
  tags: new RuleFamily({
    id: "debug-tags",
    outcome: "expanded",
    noun: "Debug-info types with the tags",
    action: "They get the nearest older tag.",
    names: () =>
      listed({
        12: "string_type",
        13: "set_type",
        14: "immutable_type namelist",
        18: "variable",
        19: "template_alias LLVM_ptrauth_type",
        21: "variant",
      }),
  }),
  discriminators: dropped("variant-discriminators", 8, "Discriminators of variants that survive in bitcode"),
  referenceSpaces: dropped("debug-reference-spaces", 9, "The address space of an rvalue reference in debug info"),
  bounds: expanded("debug-bounds", 11, "Upper and computed bounds of an array", "They become a count, or are unknown."),
  enumerators: dropped("wide-enumerators", 11, "Enumerators of more than 64 bits"),
  untypedGlobals: expanded(
    "untyped-debug-globals",
    11,
    "A declared variable without a type",
    "Its type is unspecified.",
  ),
  unfiledTypes: expanded("unfiled-debug-types", 12, "A class or a union without a file", "Its file is `<unknown>`."),
  computedCounts: dropped("computed-debug-counts", 13, "An expression as the count of an array"),
  unnamedGlobals: expanded(
    "unnamed-debug-globals",
    15,
    "A global variable without a name",
    "It is called `<unnamed>`.",
  ),
  localImports: expanded("local-imports", 17, "Imports that a subprogram lists", "Its unit lists them."),
  sources: dropped("partial-sources", 18, "Source text in only some of the files"),
  missingCounts: expanded("missing-debug-counts", 19, "An array without a count", "The count is -1."),
  computedSizes: dropped("computed-debug-sizes", 21, "Sizes and offsets that a node computes"),
  localTypes: dropped("retained-local-types", 22, "Types among the nodes that a subprogram retains"),
  languageNames: expanded("source-language-names", 22, "`sourceLanguageName`", "It becomes a `language`."),
};

const isNumber = (value: NodeValue): value is number | bigint => typeof value === "number" || typeof value === "bigint";

/** Changes nodes in place, so that whatever refers to them needs no change. */
export class Reshaper {
  private readonly run: DowngradeRun;
  private readonly files: DINode<"DIFile">[] = [];
  private readonly imports = new Map<DINode<"DICompileUnit">, Metadata[]>();
  /** What each `DISubrangeType` becomes among the dimensions of an array, where it cannot be a type. */
  private readonly dimensions = new Map<Metadata | null, MetadataNode>();
  private readonly arrays: DINode<"DICompositeType">[] = [];

  constructor(run: DowngradeRun) {
    this.run = run;
  }

  /** It must come before the node loses the fields that the target lacks. */
  reshape(node: MetadataNode): void {
    const olderKind = olderKinds[node.kind as DIKind];
    if (olderKind !== undefined) this.changeKind(node, olderKind);
    switch (node.kind) {
      case "DIBasicType":
        this.changeTag(node);
        break;
      case "DIDerivedType":
        this.derivedType(node);
        break;
      case "DICompositeType":
        this.compositeType(node);
        break;
      case "DISubrange":
        this.subrange(node);
        break;
      case "DIGlobalVariable":
        this.globalVariable(node);
        break;
      case "DISubprogram":
        this.subprogram(node);
        break;
      case "DIFile":
        this.files.push(node);
        break;
      case "DICompileUnit":
        if (node.get("sourceLanguageName") !== 0 && this.applies(shapeRules.languageNames)) {
          node.set("language", languageNamed(node.get("sourceLanguageName")));
          node.set("sourceLanguageName", 0);
        }
    }
  }

  /** What needs all nodes to have been seen. */
  finish(): void {
    const { run, files, dimensions } = this;
    const { module } = run;
    for (const [unit, imports] of this.imports) {
      unit.set("imports", module.tuple([...new Set([...elementsOf(unit.get("imports")), ...imports])]));
    }
    for (const array of dimensions.size === 0 ? [] : this.arrays) {
      array.set(
        "elements",
        module.tuple(elementsOf(array.get("elements")).map((each) => dimensions.get(each) ?? each)),
      );
    }
    if (!run.needs(shapeRules.sources) || files.every((file) => file.get("source") !== null)) return;
    for (const file of files) {
      if (file.get("source") !== null)
        run.dropped(shapeRules.sources, "the source text of a file", false, file.sourceOffset);
      file.set("source", null);
    }
  }

  /** Whether the target needs the rule, which is then reported. */
  private applies(rule: Rule | null, lost?: string): boolean {
    if (rule === null || !this.run.needs(rule)) return false;
    if (lost === undefined) this.run.applied(rule);
    else this.run.dropped(rule, lost);
    return true;
  }

  private changeKind(node: MetadataNode, kind: DIKind): void {
    const { run } = this;
    if (!this.applies(shapeRules.kinds.neededFor(node.kind, run))) return;
    const isSubrange = node.kind === "DISubrangeType";
    if (isSubrange) {
      const bounds = { lowerBound: node.get("lowerBound"), upperBound: node.get("upperBound") };
      this.dimensions.set(node, run.module.diNode("DISubrange", bounds, true));
    }
    const raw = rawNode(node);
    const { byName } = diLayout(node.kind as DIKind);
    raw.values = diLayout(kind).fields.map(({ name, fallback, isLegacy }) =>
      byName.has(name) && !isLegacy && name !== "tag" ? raw.get(name) : fallback,
    );
    raw.kind = kind;
    if (isSubrange) raw.set("tag", dwarf("DW_TAG_typedef"));
  }

  /** Returns whether it did. */
  private changeTag(node: DINode<"DIBasicType"> | DINode<"DIDerivedType"> | DINode<"DICompositeType">): boolean {
    const raw = rawNode(node);
    const name = enumerations.tag.nameOf(raw.get("tag") as number)?.slice(enumerations.tag.prefix.length) ?? "";
    if (!this.applies(shapeRules.tags.neededFor(name, this.run))) return false;
    raw.set("tag", dwarf(`DW_TAG_${olderTags[name]}`));
    return true;
  }

  private derivedType(type: DINode<"DIDerivedType">): void {
    if (this.changeTag(type) && type.get("tag") !== dwarf("DW_TAG_member")) type.set("extraData", null);
    if (type.get("dwarfAddressSpace") === null || type.get("tag") !== dwarf("DW_TAG_rvalue_reference_type")) return;
    if (this.applies(shapeRules.referenceSpaces, "the address space of a reference"))
      type.set("dwarfAddressSpace", null);
  }

  private compositeType(type: DINode<"DICompositeType">): void {
    const { module } = this.run;
    if (this.changeTag(type)) type.set("elements", null);
    const tag = enumerations.tag.nameOf(type.get("tag"));
    const file = type.get("file");
    if (tag === "DW_TAG_array_type") {
      this.arrays.push(type);
    } else if (tag === "DW_TAG_class_type" || tag === "DW_TAG_union_type") {
      if ((isNode(file, "DIFile") && file.get("filename") !== "") || !this.applies(shapeRules.unfiledTypes)) return;
      type.set("file", module.diNode("DIFile", { filename: "<unknown>" }));
    } else if (tag === "DW_TAG_variant_part") {
      // LLVM 7 loses the discriminator as it reads bitcode, and its `llc` then crashes on the members' values.
      if (type.get("discriminator") === null || !this.applies(shapeRules.discriminators, "which variant is active"))
        return;
      type.set("discriminator", null);
      for (const member of elementsOf(type.get("elements")))
        if (isNode(member, "DIDerivedType")) member.set("extraData", null);
    } else if (tag === "DW_TAG_enumeration_type") {
      const elements = elementsOf(type.get("elements"));
      if (!elements.some(isWideEnumerator) || !this.applies(shapeRules.enumerators, "a wide enumerator")) return;
      type.set("elements", module.tuple(elements.filter((element) => !isWideEnumerator(element))));
    }
  }

  private subrange(node: DINode<"DISubrange">): void {
    const { run } = this;
    for (const field of ["count", "lowerBound", "upperBound", "stride"] as const) {
      const bound = node.get(field);
      if (isNode(bound, "DIExpression") && this.applies(ruleAgainst(run, bound), "a bound of an array"))
        node.set(field, null);
    }
    const [lower, upper] = [node.get("lowerBound"), node.get("upperBound")];
    if ((upper !== null || isNode(lower)) && this.applies(shapeRules.bounds)) {
      if (upper !== null) node.set("count", isNumber(lower) && isNumber(upper) ? countOf(lower, upper) : -1);
      if (isNode(lower)) node.set("lowerBound", null);
      node.set("upperBound", null);
    }
    const count = node.get("count");
    const isUnknown = isNode(count, "DIExpression")
      ? this.applies(shapeRules.computedCounts, "the count of an array")
      : count === null && node.get("upperBound") === null && this.applies(shapeRules.missingCounts);
    if (isUnknown) node.set("count", -1);
  }

  private globalVariable(variable: DINode<"DIGlobalVariable">): void {
    if (variable.get("name") === "" && this.applies(shapeRules.unnamedGlobals)) variable.set("name", "<unnamed>");
    if (variable.get("type") === null && this.applies(shapeRules.untypedGlobals)) {
      variable.set(
        "type",
        this.run.module.diNode("DIBasicType", { tag: dwarf("DW_TAG_unspecified_type"), name: "void" }),
      );
    }
  }

  private subprogram(subprogram: DINode<"DISubprogram">): void {
    const unit = subprogram.get("unit");
    const retained = elementsOf(subprogram.get("retainedNodes"));
    const kept = retained.filter((node) => {
      if (isNode(node, "DILocalVariable") || isNode(node, "DILabel")) return true;
      if (!isNode(node, "DIImportedEntity")) return !this.applies(shapeRules.localTypes, "an unused local type");
      if (!this.applies(shapeRules.localImports)) return true;
      if (isNode(unit, "DICompileUnit")) {
        if (!this.imports.has(unit)) this.imports.set(unit, []);
        this.imports.get(unit)!.push(node);
      }
      return false;
    });
    if (kept.length < retained.length) subprogram.set("retainedNodes", this.run.module.tuple(kept));
  }
}

function countOf(lower: number | bigint, upper: number | bigint): number {
  const count = Number(BigInt(upper) - BigInt(lower) + 1n);
  return Number.isSafeInteger(count) ? Math.max(count, 0) : -1;
}

function isWideEnumerator(node: Metadata | null): boolean {
  if (!isNode(node, "DIEnumerator")) return false;
  const value = BigInt(node.get("value"));
  return value !== (node.get("isUnsigned") ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value));
}
