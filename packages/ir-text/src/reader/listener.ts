import type { Release } from "@wyrm/ir-core";

/** A function is an `entity` up to its body. Its braces are statements of their own, and so is each `label`. */
export type StatementKind = "entity" | "brace" | "label" | "instruction";

/** Hears where the parts of a text are. Offsets count bytes. */
export interface SpanListener {
  /** A statement starts, and the one before has ended. A debug record counts as an instruction. */
  statement(kind: StatementKind, offset: number): void;
  /** A spelling of the grammar that `last` is the last release to read. */
  spelling(last: Release, offset: number): void;
}
