/**
 * One function's machine code, with its labels and the fields that depend on them.
 *
 * The problem: a jump takes 2 bytes if its target is near and 5 or 6 if not, and how near it is depends on the sizes
 * of the jumps and the padding between. So no offset is known until the function is whole.
 *
 * The method: instructions of known size go in `bytes`. Jumps and padding are "gaps", kept in a list beside them.
 * Every gap starts at its largest size. A fixed number of sweeps shorten each jump that is sure to reach, which keeps
 * the time linear, and a last one copies the code out with the gaps filled.
 *
 * Invariants:
 * - A place is a pair: an offset in `bytes`, and the number of gaps before it. Neither changes once it is noted.
 * - Gaps and fixups are listed in the order of the code.
 * - A gap never grows, so a distance measured in any sweep is at least the final one, and a short jump stays in reach.
 * - Each label that is used is bound exactly once before `flush`. `offsetOf` is valid from then until `clear`.
 * - Nothing is allocated except when a list outgrows its array.
 */
import { IrError } from "@wyrm/ir-core";
import { alignUp, ByteWriter } from "../../data/byte-writer.ts";
import type { Fragment } from "../../object/fragment.ts";
import type { ObjectSymbol } from "../../object/symbols.ts";

/** A gap is a conditional jump, whose kind is its condition, or one of these. */
export const ALWAYS = 16;
const PADDING = 17;
/** The kind of fixup that gives a label's distance from the field. The others are relocations. */
export const TO_LABEL = 0;
const SHORT_JUMP = 2;
const MAX_SWEEPS = 3;
const UNBOUND = -1;

// The fields of each list's records.
const [OFFSET, GAPS_BEFORE, LABEL_FIELDS] = [0, 1, 2];
const [KIND, TARGET, ADDEND, FIXUP_FIELDS] = [2, 3, 4, 5];
const [SIZE, SIZE_BEFORE, GAP_FIELDS] = [1, 4, 5];

/** The no-ops that processors' makers recommend, by length. */
const NO_OPS = [
  [],
  [0x90],
  [0x66, 0x90],
  [0x0f, 0x1f, 0x00],
  [0x0f, 0x1f, 0x40, 0],
  [0x0f, 0x1f, 0x44, 0, 0],
  [0x66, 0x0f, 0x1f, 0x44, 0, 0],
  [0x0f, 0x1f, 0x80, 0, 0, 0, 0],
  [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];

/** Records of a few integers each, one after another. */
export class RecordList {
  fields = new Int32Array(1024);
  length = 0;

  /** Gives the index of the first of `count` new fields. */
  extend(count: number): number {
    const start = this.length;
    this.length += count;
    if (this.length > this.fields.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.fields);
      this.fields = larger;
    }
    return start;
  }

  /** Adds a record of five fields. */
  push(first: number, second: number, third: number, fourth: number, fifth: number): void {
    const at = this.extend(5);
    const { fields } = this;
    fields[at] = first;
    fields[at + 1] = second;
    fields[at + 2] = third;
    fields[at + 3] = fourth;
    fields[at + 4] = fifth;
  }
}

export class CodeBuffer extends ByteWriter {
  /** The largest alignment asked for. The section must have at least this. */
  alignment = 1;
  private readonly labels = new RecordList();
  private readonly gaps = new RecordList();
  private readonly fixups = new RecordList();

  override clear(): void {
    super.clear();
    this.labels.length = this.gaps.length = this.fixups.length = 0;
    this.alignment = 1;
  }

  newLabel(count: number): number {
    const start = this.labels.extend(count * LABEL_FIELDS);
    for (let at = start; at < this.labels.length; at += LABEL_FIELDS) this.labels.fields[at + OFFSET] = UNBOUND;
    return start / LABEL_FIELDS;
  }

  bind(label: number): void {
    const { fields, length } = this.labels;
    const at = label * LABEL_FIELDS;
    if (at >= length || fields[at + OFFSET] !== UNBOUND)
      throw new IrError("internal", null, `label ${label} is not free`);
    fields[at + OFFSET] = this.length;
    fields[at + GAPS_BEFORE] = this.gaps.length;
  }

  jump(condition: number, label: number): void {
    this.gaps.push(this.length, condition === ALWAYS ? 5 : 6, condition, label, 0);
  }

  pad(alignment: number): void {
    this.alignment = Math.max(this.alignment, alignment);
    this.gaps.push(this.length, alignment - 1, PADDING, alignment, 0);
  }

  /** Adds a 32-bit field that depends on a label, or on the symbol with the id `target`. */
  field(kind: number, target: number, addend: number): void {
    this.fixups.push(this.length, this.gaps.length, kind, target, addend);
    this.zeros(4);
  }

  /** From the start of the code. */
  offsetOf(label: number): number {
    const { fields } = this.labels;
    const offset = fields[label * LABEL_FIELDS + OFFSET]!;
    if (offset === UNBOUND) throw new IrError("internal", null, `label ${label} was never bound`);
    return offset + this.gaps.fields[fields[label * LABEL_FIELDS + GAPS_BEFORE]! + SIZE_BEFORE]!;
  }

  /** Adds the finished code to the end of a section. */
  flush(section: Fragment, symbols: readonly ObjectSymbol[]): void {
    const start = section.length;
    this.pad(1); // Now every place has a gap after it, which knows the size of those before.
    for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      this.measure(null);
      if (!this.shortenJumps()) break;
    }
    this.measure(start);
    this.copyOut(section, start);
    const { fields, length } = this.fixups;
    for (let at = 0; at < length; at += FIXUP_FIELDS) {
      const offset = fields[at + OFFSET]! + this.gaps.fields[fields[at + GAPS_BEFORE]! + SIZE_BEFORE]!;
      const kind = fields[at + KIND]!;
      const target = fields[at + TARGET]!;
      const addend = fields[at + ADDEND]!;
      if (kind === TO_LABEL) section.setU32(start + offset, this.offsetOf(target) + addend - offset);
      else
        section.relocations.push({
          offset: start + offset,
          size: 4,
          kind,
          symbol: symbols[target]!,
          addend,
          minus: null,
        });
    }
  }

  /** Padding gets its true size once the code's offset in its section is given. */
  private measure(start: number | null): void {
    const { fields, length } = this.gaps;
    for (let at = 0, total = 0; at < length; at += GAP_FIELDS) {
      if (start !== null && fields[at + KIND] === PADDING) {
        const offset = start + fields[at + OFFSET]! + total;
        fields[at + SIZE] = alignUp(offset, fields[at + TARGET]!) - offset;
      }
      fields[at + SIZE_BEFORE] = total;
      total += fields[at + SIZE]!;
    }
  }

  private shortenJumps(): boolean {
    const { fields, length } = this.gaps;
    let changed = false;
    for (let at = 0; at < length; at += GAP_FIELDS) {
      const size = fields[at + SIZE]!;
      if (fields[at + KIND] === PADDING || size === SHORT_JUMP) continue;
      const distance = this.offsetOf(fields[at + TARGET]!) - fields[at + OFFSET]! - fields[at + SIZE_BEFORE]!;
      if (distance > 0 ? distance - size > 127 : distance - SHORT_JUMP < -128) continue;
      fields[at + SIZE] = SHORT_JUMP;
      changed = true;
    }
    return changed;
  }

  private copyOut(section: Fragment, start: number): void {
    const { fields, length } = this.gaps;
    section.reserve(this.length + fields[length - GAP_FIELDS + SIZE_BEFORE]!);
    for (let at = 0, copied = 0; at < length; at += GAP_FIELDS) {
      section.copy(this.bytes, copied, fields[at + OFFSET]!);
      copied = fields[at + OFFSET]!;
      const kind = fields[at + KIND]!;
      const size = fields[at + SIZE]!;
      if (kind === PADDING) {
        for (let left = size; left > 0; left -= NO_OPS.length - 1) section.append(NO_OPS[left] ?? NO_OPS.at(-1)!);
        continue;
      }
      const distance = start + this.offsetOf(fields[at + TARGET]!) - (section.length + size);
      if (size === SHORT_JUMP) {
        section.u8(kind === ALWAYS ? 0xeb : 0x70 + kind);
        section.u8(distance);
      } else {
        if (kind !== ALWAYS) section.u8(0x0f);
        section.u8(kind === ALWAYS ? 0xe9 : 0x80 + kind);
        section.u32(distance);
      }
    }
  }
}
