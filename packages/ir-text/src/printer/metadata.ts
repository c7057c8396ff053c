import {
  type Attachment,
  bytesOfText,
  type Constant,
  type DIKind,
  isNode,
  type MetadataNode,
  type Module,
  type Release,
} from "@wyrm/ir-core";
import { fieldValuesFor, fixedMetadataKinds, type NodeValue, RawNode, rawNode } from "@wyrm/ir-core/internal";
import type { ConstantWriter } from "./constants.ts";
import { expressionText, signedConstantOf } from "./debug-text.ts";
import { BAD_REFERENCE } from "./locals.ts";
import { type FieldForm, type NodeForm, nodeFormOf } from "./node-forms.ts";
import { pushOperands } from "./node-operands.ts";
import { NEWLINE, type Output } from "./output.ts";
import { COMMA, type Spelling, spell } from "./spellings.ts";

const EXCLAMATION = 0x21;
const CLOSE = 0x29;
const EQUALS = spell(" = ");
const EQUALS_DISTINCT = spell(" = distinct ");

interface AttachmentKind {
  /** Attachments are printed in ascending order of this. */
  readonly rank: number;
  /** `!kind `. */
  readonly label: Spelling;
}

/** Writes references to metadata, numbering each node as it is first met, and at the end the nodes themselves. */
export class MetadataWriter {
  private readonly out: Output;
  private readonly constants: ConstantWriter;
  private readonly module: Module;
  private readonly release: Release;
  /** By id: one more than the node's number, or 0. */
  private readonly slots: Int32Array;
  private readonly numbered: RawNode[] = [];
  private readonly stack: (RawNode | Constant)[] = [];
  private readonly expressions = new Map<RawNode, Spelling>();
  private readonly kinds = new Map<string, AttachmentKind>();
  private readonly forms = new Map<DIKind, NodeForm>();

  constructor(out: Output, constants: ConstantWriter, module: Module, release: Release) {
    this.out = out;
    this.constants = constants;
    this.module = module;
    this.release = release;
    this.slots = new Int32Array(module.metadataIdLimit);
  }

  /** Numbers a node and all that it reaches, depth first. */
  number(root: RawNode): void {
    const { stack, slots, module } = this;
    for (stack.push(root); stack.length > 0; ) {
      const node = stack.pop();
      if (!(node instanceof RawNode) || slots[node.id] !== 0) continue;
      if (node.kind === "DIExpression" || node.module !== module) continue;
      slots[node.id] = this.numbered.push(node);
      pushOperands(node, stack);
    }
  }

  writeNode(node: RawNode): void {
    const { out } = this;
    if (node.kind === "DIExpression") {
      out.put(this.expressionOf(node));
    } else if (node.module === this.module) {
      if (this.slots[node.id] === 0) this.number(node);
      out.byte(EXCLAMATION);
      out.digits(this.slots[node.id]! - 1);
    } else {
      out.text(BAD_REFERENCE);
    }
  }

  /** An element of a tuple, or a field that is not a plain string. */
  write(value: NodeValue): void {
    const { out } = this;
    if (value instanceof RawNode) {
      this.writeNode(value);
    } else if (typeof value === "number" || typeof value === "bigint") {
      out.integer(value);
    } else if (typeof value === "string") {
      out.byte(EXCLAMATION);
      out.string(value);
    } else if (value === null || typeof value === "boolean") {
      out.text(String(value));
    } else {
      this.constants.writeTyped(value as Constant);
    }
  }

  /** Each attachment, with `separator` before it. */
  writeAttachments(attachments: readonly Attachment[], separator: Spelling): void {
    const sorted = attachments.length > 1 ? this.sort(attachments) : attachments;
    for (let i = 0; i < sorted.length; i++) {
      const { kind, node } = sorted[i]!;
      this.out.put(separator);
      this.out.put(this.kindOf(kind).label);
      this.writeNode(rawNode(node));
    }
  }

  writeNamed(): void {
    const { out } = this;
    if (this.module.namedMetadata.size > 0) out.byte(NEWLINE);
    for (const [name, nodes] of this.module.namedMetadata) {
      out.text(`${identifierText(name)} = !`);
      this.writeElements(nodes, 0);
      out.byte(NEWLINE);
    }
  }

  writeNumbered(): void {
    const { out, numbered } = this;
    if (numbered.length > 0) out.byte(NEWLINE);
    for (let number = 0; number < numbered.length; number++) {
      const node = numbered[number]!;
      out.byte(EXCLAMATION);
      out.digits(number);
      out.put(node.isDistinct ? EQUALS_DISTINCT : EQUALS);
      if (node.kind === "tuple") {
        out.byte(EXCLAMATION);
        this.writeElements(node.values, 0);
      } else {
        this.writeFields(node);
      }
      out.byte(NEWLINE);
    }
  }

  private writeElements(elements: readonly (NodeValue | MetadataNode)[], start: number): void {
    this.out.text("{");
    for (let i = start; i < elements.length; i++) {
      if (i > start) this.out.put(COMMA);
      this.write(elements[i]!);
    }
    this.out.text("}");
  }

  private writeFields(node: RawNode): void {
    const { out } = this;
    const values = fieldValuesFor(node, this.release);
    const { opening, fields } = this.formOf(node.kind as DIKind);
    out.put(opening);
    let isFirst = true;
    for (let i = 0; i < fields.length; i++) {
      const form = fields[i]!;
      const value = values[i]!;
      const isShown = form.presence?.(node) ?? (form.isAlwaysShown || value !== form.field.fallback);
      if (!isShown) continue;
      out.put(isFirst ? form.firstLabel : form.label);
      isFirst = false;
      this.writeField(node, form, value);
    }
    if (values.length > fields.length) {
      out.text(", operands: ");
      this.writeElements(values, fields.length);
    }
    out.byte(CLOSE);
  }

  private writeField(node: RawNode, form: FieldForm, value: NodeValue): void {
    if (form.isString && typeof value === "string") this.out.string(value);
    else if (form.enumeration !== null && typeof value === "number") this.out.put(form.nameOf(value));
    else if (form.isBound) this.writeBound(node, value);
    else this.write(value);
  }

  /** A constant bound is a bare number, but for a subrange type, where it has the type that LLVM gives it. */
  private writeBound({ kind }: RawNode, bound: NodeValue): void {
    if (kind === "DISubrangeType" && (typeof bound === "number" || typeof bound === "bigint")) this.out.text("i64 ");
    const isComputed = kind === "DIGenericSubrange" && isNode(bound, "DIExpression");
    this.write(isComputed ? (signedConstantOf(bound.elements) ?? bound) : bound);
  }

  private formOf(kind: DIKind): NodeForm {
    let form = this.forms.get(kind);
    if (form === undefined) {
      form = nodeFormOf(this.out, kind, this.release);
      this.forms.set(kind, form);
    }
    return form;
  }

  private expressionOf(node: RawNode): Spelling {
    let spelling = this.expressions.get(node);
    if (spelling === undefined) {
      spelling = this.out.spell(`!DIExpression(${expressionText(node.values as (number | bigint)[])})`);
      this.expressions.set(node, spelling);
    }
    return spelling;
  }

  private sort(attachments: readonly Attachment[]): Attachment[] {
    // New kinds get their ranks in the order held, not in the order in which the sort happens to compare them.
    for (const { kind } of attachments) this.kindOf(kind);
    return attachments.toSorted((a, b) => this.kindOf(a.kind).rank - this.kindOf(b.kind).rank);
  }

  /** LLVM numbers the kinds that it does not know as it meets them in the text. */
  private kindOf(name: string): AttachmentKind {
    let kind = this.kinds.get(name);
    if (kind === undefined) {
      const fixed = fixedMetadataKinds.indexOf(name);
      const rank = fixed >= 0 ? fixed : fixedMetadataKinds.length + this.kinds.size;
      kind = { rank, label: this.out.spell(`${identifierText(name)} `) };
      this.kinds.set(name, kind);
    }
    return kind;
  }
}

/** The name of an attachment or of named metadata, with its `!`. It takes escapes but no quotes. */
function identifierText(name: string): string {
  let text = "!";
  for (const byte of bytesOfText(name)) {
    const character = String.fromCharCode(byte);
    const isBare = (text === "!" ? /[-a-zA-Z$._]/ : /[-\w$.]/).test(character);
    text += isBare ? character : `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  }
  return text;
}
