/** The two places where metadata may mention a function's own values. Neither counts as a use of the value. */
import type { Context } from "../context.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import { noteHeldOperand } from "../instructions/uses.ts";
import type { SimpleType } from "../types/types.ts";
import type { Value } from "../values.ts";
import type { Metadata, MetadataNode } from "./nodes.ts";

/** `!DIArgList(...)`: the values that a debug expression computes from. */
export interface DIArgList {
  readonly kind: "DIArgList";
  readonly values: readonly Value[];
}

/** Metadata, a value of the enclosing function, or a list of values. */
export type MetadataOperand = Metadata | Value | DIArgList;

/** What debug records and metadata arguments share. */
export abstract class ValueHolder {
  /** A live view: change it through `setOperand`. */
  readonly operands: readonly MetadataOperand[];
  /** The instruction that has this argument, or that this record comes before. */
  readonly owner: Instruction | null;

  /** @internal */
  constructor(operands: readonly MetadataOperand[]) {
    this.operands = operands;
    this.owner = null;
  }

  setOperand(index: number, operand: MetadataOperand): void {
    (this.operands as MetadataOperand[])[index] = operand;
    noteHeldOperand(this, operand);
  }

  /** Replaces each value that it mentions, those in a `DIArgList` included, by what `map` makes of it. */
  mapValues(map: (value: Value) => Value): void {
    this.operands.forEach((operand, index) => {
      const before = valuesIn(operand);
      const after = before.map((value) => map(value));
      if (after.every((value, i) => value === before[i])) return;
      this.setOperand(index, before[0] === operand ? after[0]! : { kind: "DIArgList", values: after });
    });
  }
}

const NO_VALUES: readonly Value[] = [];

/** The values that an operand mentions directly. */
export function valuesIn(operand: MetadataOperand): readonly Value[] {
  if (typeof operand === "string") return NO_VALUES;
  if (operand.kind === "DIArgList") return operand.values;
  return "type" in operand ? [operand] : NO_VALUES;
}

/** An argument of type `metadata`. Each belongs to one call. */
export class MetadataValue extends ValueHolder {
  readonly kind = "metadata";
  readonly type: SimpleType;

  constructor(context: Context, content: MetadataOperand) {
    super([content]);
    this.type = context.metadata;
  }

  /** What follows the word `metadata` in IR text. */
  get content(): MetadataOperand {
    return this.operands[0]!;
  }
}

/**
 * `#dbg_value` and its kin, which stand before an instruction. The operands are those of the text, less the last:
 * location, variable and expression; for `assign` also the id, the address and its expression; for `label` the label.
 */
export class DebugRecord extends ValueHolder {
  /** What follows `#dbg_` in IR text. */
  readonly kind: "value" | "declare" | "declare_value" | "assign" | "label";
  debugLocation: MetadataNode | null;
  /** Where a reader found it, or -1. */
  sourceOffset: number;

  constructor(kind: DebugRecord["kind"], operands: readonly MetadataOperand[], debugLocation: MetadataNode | null) {
    super(operands.slice());
    this.kind = kind;
    this.debugLocation = debugLocation;
    this.sourceOffset = -1;
  }
}
