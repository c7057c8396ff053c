/**
 * Makes the `DI` nodes of LLVM 3.7 from descriptors. A node is made empty when it is first asked for and filled in
 * from a queue, so cycles and depth cost nothing. Each reference is checked for its kind, so the result is sound
 * however broken the tuples are.
 */
import { type DIKind, dwarf, isNode, type MetadataNode, type Module } from "@wyrm/ir-core";
import { compactInteger, diLayout, elementsOf, type NodeValue, RawNode } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../../rule.ts";
import { debugTuples } from "../rules.ts";
import type { Element } from "../tuples.ts";
import { chainFollower } from "./chains.ts";
import { type Descriptor, descriptorReader, type Form, SIGNATURE } from "./descriptors.ts";
import { fieldsOf } from "./translate-fields.ts";

const kinds: Readonly<Record<Exclude<Form, "unspecifiedParameters">, DIKind>> = {
  unit: "DICompileUnit",
  file: "DIFile",
  subprogram: "DISubprogram",
  block: "DILexicalBlock",
  blockFile: "DILexicalBlockFile",
  namespace: "DINamespace",
  basicType: "DIBasicType",
  derivedType: "DIDerivedType",
  compositeType: "DICompositeType",
  subrange: "DISubrange",
  enumerator: "DIEnumerator",
  typeParameter: "DITemplateTypeParameter",
  valueParameter: "DITemplateValueParameter",
  globalVariable: "DIGlobalVariable",
  localVariable: "DILocalVariable",
  importedEntity: "DIImportedEntity",
  property: "DIObjCProperty",
};

/** Front ends filled an empty list with a zero, or with a bare tag. */
function isPlaceholder(node: MetadataNode): boolean {
  const elements = elementsOf(node);
  return elements.length <= 1 && !isNode(elements[0]);
}

export class Translator {
  readonly module: Module;
  readonly read: (value: unknown) => Descriptor | null;
  readonly units: MetadataNode[] = [];
  private readonly upgrade: Upgrade;
  private readonly made = new Map<MetadataNode, RawNode>();
  private readonly queue: (readonly [Descriptor, RawNode])[] = [];
  private readonly typesByIdentifier = new Map<string, Descriptor>();
  private readonly lists = new Map<readonly Form[], Map<Element, MetadataNode>>();
  private readonly parameterCounts = new Map<Descriptor | null, number>();
  private readonly outermostScope = chainFollower<Descriptor | null>((scope) =>
    scope?.form === "block" || scope?.form === "blockFile" ? this.read(scope.get("scope")) : undefined,
  );

  constructor(upgrade: Upgrade, tuples: readonly MetadataNode[]) {
    this.upgrade = upgrade;
    this.module = upgrade.module;
    this.read = descriptorReader(upgrade.module);
    for (const tuple of tuples) {
      const type = this.read(tuple);
      const identifier = type?.text("identifier") ?? "";
      const isDeclaration = (type?.number("flags") ?? 0) & dwarf("DIFlagFwdDecl");
      if (identifier !== "" && !(isDeclaration && this.typesByIdentifier.has(identifier))) {
        this.typesByIdentifier.set(identifier, type!);
      }
    }
  }

  drop(what: string, sourceOffset: number): void {
    this.upgrade.dropped(debugTuples, what, true, sourceOffset);
  }

  /** The definition that a local scope is or lies in. */
  definitionOf(scope: unknown): Descriptor | null {
    const end = this.outermostScope(this.read(scope));
    return end?.form === "subprogram" && end.isDefinition ? end : null;
  }

  /** The next number for a parameter of a subprogram, for the releases that numbered none. */
  nextParameter(scope: Element): number {
    const subprogram = this.definitionOf(scope);
    const number = (this.parameterCounts.get(subprogram) ?? 0) + 1;
    this.parameterCounts.set(subprogram, number);
    return number > 0xffff ? 0 : number;
  }

  /** The node for a descriptor of one of the `wanted` forms. Any other descriptor is dropped with a warning. */
  node(old: unknown, wanted: readonly Form[]): MetadataNode | null {
    const descriptor = typeof old === "string" ? (this.typesByIdentifier.get(old) ?? null) : this.read(old);
    if (descriptor?.form === "unspecifiedParameters") return null;
    if (descriptor === null || !wanted.includes(descriptor.form) || !this.isSound(descriptor)) {
      if (isNode(old) && !isPlaceholder(old)) this.drop("a malformed or misplaced debug descriptor", old.sourceOffset);
      if (typeof old === "string" && old !== "") this.drop("a reference to a type that is not described", -1);
      return null;
    }
    let node = this.made.get(descriptor.tuple);
    if (node === undefined) {
      const { form, tag } = descriptor;
      const kind = tag === dwarf("DW_TAG_subroutine_type") ? "DISubroutineType" : kinds[form];
      const isDistinct =
        form === "subprogram" ? descriptor.isDefinition : ["unit", "block", "globalVariable"].includes(form);
      node = new RawNode(this.module, kind, diLayout(kind).fallbacks.slice(), isDistinct);
      node.sourceOffset = descriptor.tuple.sourceOffset;
      this.made.set(descriptor.tuple, node);
      this.queue.push([descriptor, node]);
      if (form === "unit") this.units.push(node.node);
      this.upgrade.applied(debugTuples, node.sourceOffset);
    }
    return node.node;
  }

  private isSound(descriptor: Descriptor): boolean {
    const { form } = descriptor;
    const isLocal = form === "block" || form === "blockFile" || form === "localVariable";
    return !isLocal || this.definitionOf(descriptor.get("scope")) !== null;
  }

  /** The descriptors in a list. LLVM 3.0 and 3.1 wrapped some lists in one more tuple. */
  listed(old: Element): readonly Element[] {
    const elements = elementsOf(old);
    const isWrapped = elements.length === 1 && isNode(elements[0], "tuple") && isNode(elements[0].elements[0]);
    return isWrapped ? elementsOf(elements[0]) : elements;
  }

  /** A tuple of the nodes of the `wanted` forms in a list; null if there is no list. A signature keeps its gaps. */
  list(old: Element, wanted: readonly Form[]): MetadataNode | null {
    if (!isNode(old)) return null;
    const known = this.lists.get(wanted) ?? new Map<Element, MetadataNode>();
    let list = known.get(old);
    if (list === undefined) {
      const nodes = this.listed(old).map((element) => this.node(element, wanted));
      list = this.module.tuple(wanted === SIGNATURE ? nodes : nodes.filter((node) => node !== null));
      this.lists.set(wanted, known.set(old, list));
    }
    return list;
  }

  /** The file that a pair of strings, a file descriptor or a unit names. */
  file(old: Element): MetadataNode | null {
    const descriptor = this.read(old);
    const [filename, directory] = descriptor?.has("filename")
      ? [descriptor.text("filename"), descriptor.text("directory")]
      : elementsOf(descriptor === null ? old : descriptor.get("file"));
    if (typeof filename !== "string") return null;
    return this.module.diNode("DIFile", { filename, directory: typeof directory === "string" ? directory : "" });
  }

  /** Fills in every node asked for so far, and those that they lead to. */
  finish(): void {
    for (const [descriptor, node] of this.queue) {
      for (const [name, value] of Object.entries<NodeValue>(fieldsOf(descriptor, this))) {
        node.set(name, typeof value === "bigint" ? compactInteger(value) : value);
      }
    }
    this.queue.length = 0;
  }
}
