/** An instruction's fields and the edits common to all opcodes. `instruction.ts` adds the named accessors. */
import { AttributeList } from "../attributes/attributes.ts";
import type { BasicBlock } from "../block.ts";
import { poisonOf } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import {
  type Attachment,
  findAttachment,
  mentionsHeaps,
  NO_ATTACHMENTS,
  withAttachment,
} from "../metadata/attachments.ts";
import type { MetadataNode } from "../metadata/nodes.ts";
import type { DebugRecord, ValueHolder } from "../metadata/value-holders.ts";
import type { Type } from "../types/types.ts";
import { isLocal, type Value } from "../values.ts";
import { writable } from "../writable.ts";
import type { Instruction } from "./instruction-types.ts";
import type { OpcodeInfo } from "./opcodes.ts";
import { comesBefore, keepOrdered } from "./order.ts";
import { LocalBase, noteHeldOperand, UseLink } from "./uses.ts";

export const NO_RECORDS: readonly DebugRecord[] = [];

/** Which operands of a call belong to a bundle. */
export interface BundleSpan {
  readonly tag: string;
  readonly count: number;
}

/** What most instructions lack. Each part is immutable, so copies may share it. */
export class Extras {
  attributes: AttributeList = AttributeList.empty;
  debugLocation: MetadataNode | null = null;
  attachments: readonly Attachment[] = NO_ATTACHMENTS;
  debugRecords: readonly DebugRecord[] = NO_RECORDS;
  /** A call's bundles, or an atomic operation's scope. */
  rare: readonly BundleSpan[] | string | null = null;
}

export abstract class InstructionCore extends LocalBase {
  readonly info: OpcodeInfo;
  type: Type;
  /** Exact in size. Write to it directly only while the function has no use lists. */
  operands: Value[];
  /** The allocated type, source element type or function type; or the path of `extractvalue` and `insertvalue`. */
  detail: Type | readonly number[] | null;
  /** `flagBit`s, and above them the other properties that are true or false. */
  flagBits: number;
  /** Alignment, orderings, predicate, calling convention and the like, packed by `instruction.ts`. */
  packed: number;
  extras: Extras | null;
  parent: BasicBlock | null;
  previous: Instruction | null;
  next: Instruction | null;
  sourceOffset: number;
  /** Parallel to `operands` while the instruction is in a function that has use lists. */
  private links: (UseLink | null)[] | null;

  /** Takes `operands` as its own. */
  constructor(info: OpcodeInfo, type: Type, operands: Value[], detail: Type | readonly number[] | null) {
    super("");
    this.info = info;
    this.type = type;
    this.operands = operands;
    this.detail = detail;
    this.flagBits = 0;
    this.packed = 0;
    this.extras = null;
    this.parent = null;
    this.previous = null;
    this.next = null;
    this.sourceOffset = -1;
    this.links = null;
  }

  get kind(): "instruction" {
    return "instruction";
  }

  /** The same object, as the public type. */
  get instruction(): Instruction {
    return this as unknown as Instruction;
  }

  get function(): IrFunction | null {
    return this.parent === null ? null : this.parent.parent;
  }

  get ownExtras(): Extras {
    this.extras ??= new Extras();
    return this.extras;
  }

  setOperand(index: number, value: Value): void {
    if (!(index >= 0 && index < this.operands.length)) throw invalid(`${this.info.opcode} has no operand ${index}`);
    this.links?.[index]?.unlink();
    this.operands[index] = value;
    this.noteOperand(index);
  }

  appendOperand(value: Value): void {
    this.noteOperand(this.operands.push(value) - 1);
  }

  /** Takes `operands` as its own, in place of all it had. */
  setOperands(operands: Value[]): void {
    this.unregister();
    this.operands = operands;
    this.register();
  }

  /** Enters what it mentions in the indexes that its function and module have. */
  register(): void {
    const fn = this.function;
    if (this.extras !== null) this.noteExtensions(this.extras);
    if (fn === null || (!fn.hasUseLists && fn.module.globalUses === null)) return;
    if (fn.hasUseLists) this.links = new Array(this.operands.length).fill(null);
    for (let index = 0; index < this.operands.length; index++) this.noteOperand(index);
    for (const record of this.debugRecords) this.hold(record);
  }

  protected noteExtensions({ attributes, attachments }: Extras): void {
    const hasAttributes = attributes !== AttributeList.empty && this.info.form !== "call";
    const hasHeaps = mentionsHeaps(attachments);
    const module = hasAttributes || hasHeaps ? this.function?.module : undefined;
    if (module === undefined) return;
    module.hasHadValueAttributes ||= hasAttributes;
    module.hasHadHeaps ||= hasHeaps;
  }

  unregister(): void {
    if (this.links === null) return;
    for (const link of this.links) link?.unlink();
    this.links = null;
  }

  private noteOperand(index: number): void {
    const value = this.operands[index]!;
    if (this.links !== null) this.links[index] = isLocal(value) ? new UseLink(value, this.instruction, index) : null;
    if (value.kind === "metadata") this.hold(value);
    else this.function?.module.globalUses?.note(this.instruction, value);
  }

  private hold(holder: ValueHolder): void {
    writable(holder).owner = this.instruction;
    for (const operand of holder.operands) noteHeldOperand(holder, operand);
  }

  get debugLocation(): MetadataNode | null {
    return this.extras === null ? null : this.extras.debugLocation;
  }

  set debugLocation(location: MetadataNode | null) {
    if (location !== this.debugLocation) this.ownExtras.debugLocation = location;
  }

  get attachments(): readonly Attachment[] {
    return this.extras === null ? NO_ATTACHMENTS : this.extras.attachments;
  }

  set attachments(attachments: readonly Attachment[]) {
    if (attachments === this.attachments) return;
    this.ownExtras.attachments = attachments;
    if (this.parent !== null) this.noteExtensions(this.ownExtras);
  }

  getMetadata(kind: string): MetadataNode | null {
    return kind === "dbg" ? this.debugLocation : findAttachment(this.attachments, kind);
  }

  setMetadata(kind: string, node: MetadataNode | null): void {
    if (kind === "dbg") this.debugLocation = node;
    else this.attachments = withAttachment(this.attachments, kind, node);
  }

  get debugRecords(): readonly DebugRecord[] {
    return this.extras === null ? NO_RECORDS : this.extras.debugRecords;
  }

  set debugRecords(records: readonly DebugRecord[]) {
    if (records === this.debugRecords) return;
    for (const record of this.debugRecords) if (record.owner === this.instruction) writable(record).owner = null;
    this.ownExtras.debugRecords = records;
    for (const record of records) this.hold(record);
  }

  insertBefore(position: Instruction): void {
    if (position === this.instruction) return;
    const block = blockOf(position);
    this.leaveFor(block);
    // The records describe the state before `position`, which is now the state before this.
    if (position.debugRecords.length > 0 && this.info.opcode !== "phi" && !this.info.isPad) {
      this.debugRecords = [...position.debugRecords, ...this.debugRecords];
      position.debugRecords = NO_RECORDS;
    }
    this.link(block, position);
  }

  insertAfter(position: Instruction): void {
    if (position === this.instruction) return;
    const block = blockOf(position);
    this.leaveFor(block);
    this.link(block, position.next);
  }

  /** Leaves its block on the way to `block`. A move within one function needs no use lists. */
  leaveFor(block: BasicBlock): void {
    if (this.function === block.parent) this.unlink();
    else this.remove();
  }

  /** Enters `block` before `next`, or at its end. It must be in no block. */
  link(block: BasicBlock, next: Instruction | null): void {
    const self = this.instruction;
    const previous = next === null ? block.last : next.previous;
    this.parent = block;
    this.previous = previous;
    this.next = next;
    if (previous === null) writable(block).first = self;
    else writable(previous).next = self;
    if (next === null) writable(block).last = self;
    else writable(next).previous = self;
    if (next === null && block.trailingRecords.length > 0) {
      this.debugRecords = [...block.trailingRecords, ...this.debugRecords];
      block.trailingRecords = NO_RECORDS;
    }
    const fn = block.parent;
    if (fn === null) return;
    if (this.id < 0) writable(this as InstructionCore).id = writable(fn).valueIdLimit++;
    if (block.isOrdered) keepOrdered(block, self);
    this.register();
  }

  comesBefore(other: Instruction): boolean {
    return comesBefore(this.instruction, other);
  }

  /** Leaves its block without building use lists, so the caller must know its users. Its debug records stay. */
  unlink(): void {
    const { parent, previous, next, debugRecords } = this;
    if (parent === null) return;
    this.unregister();
    if (previous === null) writable(parent).first = next;
    else writable(previous).next = next;
    if (next === null) writable(parent).last = previous;
    else writable(next).previous = previous;
    this.parent = this.previous = this.next = null;
    if (debugRecords.length === 0) return;
    if (next === null) parent.trailingRecords = [...debugRecords, ...parent.trailingRecords];
    else next.debugRecords = [...debugRecords, ...next.debugRecords];
    this.debugRecords = NO_RECORDS;
  }

  remove(): void {
    // Once outside, it could no longer find its users.
    this.function?.buildUseLists();
    this.unlink();
    writable(this as InstructionCore).id = -1;
  }

  erase(): void {
    if (this.useCount > 0 && this.uses.some(({ user }) => user !== this.instruction)) {
      throw invalid(`this ${this.info.opcode} cannot be erased while it has uses`);
    }
    if (this.useList?.holders) this.replaceInHolders(poisonOf(this.type));
    this.remove();
  }
}

function blockOf(position: Instruction): BasicBlock {
  if (position.parent === null) throw invalid("nothing can be inserted next to an instruction that is in no block");
  return position.parent;
}
