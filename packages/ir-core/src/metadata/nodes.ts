import type { Constant } from "../constants/constants.ts";
import { invalid } from "../errors.ts";
import type { Module } from "../module.ts";
import { type DIFields, type DIKind, diLayout, type NodeValue } from "./di-table.ts";

/** What a metadata operand can be: a node, a string (`!"text"`) or a constant (`i32 1`). */
export type Metadata = MetadataNode | string | Constant;

/** A node of any kind. It narrows on `kind`. */
export type MetadataNode = MetadataTuple | DIExpression | { [Kind in DIKind]: DINode<Kind> }[DIKind];

/** What every node has. A change to a node shows wherever the node is used. */
export interface MetadataNodeBase {
  readonly module: Module;
  /** Dense in the module: below `Module.metadataIdLimit`. */
  readonly id: number;
  /** A distinct node has an identity of its own; the others are shared when their contents are equal. */
  readonly isDistinct: boolean;
  /** Where a reader found it, or -1. */
  sourceOffset: number;
}

/** `!{...}`. */
export interface MetadataTuple extends MetadataNodeBase {
  readonly kind: "tuple";
  readonly elements: readonly (Metadata | null)[];
  setElement(index: number, element: Metadata | null): void;
}

/** `!DIExpression(...)`. */
export interface DIExpression extends MetadataNodeBase {
  readonly kind: "DIExpression";
  /** Operations and their arguments, unsigned. Each is a number if it is a safe integer. */
  readonly elements: readonly (number | bigint)[];
}

/** A debug-info node with named fields. */
export interface DINode<Kind extends DIKind> extends MetadataNodeBase {
  readonly kind: Kind;
  get<Name extends keyof DIFields<Kind>>(field: Name): DIFields<Kind>[Name];
  set<Name extends keyof DIFields<Kind>>(field: Name, value: DIFields<Kind>[Name]): void;
}

/** The one class behind every kind of node, so that a reader can hand a node out before it meets the definition. */
export class RawNode {
  kind: MetadataNode["kind"];
  /** A tuple's or an expression's elements, or fields in table order. `GenericDINode` has its operands after those. */
  values: NodeValue[];
  isDistinct: boolean;
  sourceOffset: number;
  readonly module: Module;
  readonly id: number;

  constructor(module: Module, kind: MetadataNode["kind"], values: NodeValue[], isDistinct: boolean) {
    this.kind = kind;
    this.values = values;
    this.isDistinct = isDistinct;
    this.sourceOffset = -1;
    this.module = module;
    this.id = module.nodes.push(this) - 1;
  }

  /** The same object, as the public type. */
  get node(): MetadataNode {
    return this as unknown as MetadataNode;
  }

  get elements(): readonly NodeValue[] {
    return this.values;
  }

  setElement(index: number, element: NodeValue): void {
    if (!(index >= 0 && index <= this.values.length)) throw invalid(`the tuple has no element ${index}`);
    this.values[index] = element;
    this.module.globalUses?.note(this.node, element);
  }

  get(field: string): NodeValue {
    return this.values[fieldIndex(this.kind as DIKind, field)] as NodeValue;
  }

  set(field: string, value: NodeValue): void {
    this.setElement(fieldIndex(this.kind as DIKind, field), value);
  }
}

export function fieldIndex(kind: DIKind, field: string): number {
  const found = diLayout(kind).byName.get(field);
  if (found === undefined) throw invalid(`${kind} has no field '${field}'`);
  return found.index;
}

/** The same object, with the members that only Wyrm's own packages may use. */
export function rawNode(node: MetadataNode): RawNode {
  return node as unknown as RawNode;
}

/** Whether something is a metadata node. */
export function isNode(value: unknown): value is MetadataNode;
/** Whether something is a metadata node of one kind. */
export function isNode<Kind extends MetadataNode["kind"]>(
  value: unknown,
  kind: Kind,
): value is Extract<MetadataNode, { kind: Kind }>;
export function isNode(value: unknown, kind?: string): boolean {
  return value instanceof RawNode && (kind === undefined || value.kind === kind);
}
