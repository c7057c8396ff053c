/**
 * A function's language-specific data area, in the layout that GCC's personality routines and Rust's read:
 * a header, the call sites, their actions, the types (backwards from the table's base), then the filters' lists.
 */
import { ByteWriter } from "../data/byte-writer.ts";
import type { Handlers } from "../low/function.ts";
import { Fragment } from "../object/fragment.ts";
import type { SectionKind } from "../object/sections.ts";
import type { ObjectSymbol, Position } from "../object/symbols.ts";

export const EXCEPTION_TABLES: SectionKind = { name: ".gcc_except_table", type: "progbits", flags: "a" };

/** How the tables of exception handling encode a pointer or a number. */
export const pointerEncodings = { omitted: 0xff, leb: 0x01, u32: 0x03, relative: 0x1b, indirect: 0x9b } as const;

export interface CallSite {
  readonly start: Position;
  readonly end: Position;
  readonly pad: Position;
  readonly handlers: Handlers;
}

const isSame = (a: Position, b: Position): boolean => a.symbol === b.symbol && a.offset === b.offset;

export class ExceptionTableWriter {
  private readonly out = new Fragment();
  private readonly sites = new Fragment();
  private readonly actions = new ByteWriter();
  private readonly filters = new ByteWriter();
  private readonly firstActions = new Map<Handlers, number>();

  /**
   * `types` has for each type the slot that holds its address, or null for the one that catches everything.
   * The result lasts until the next call.
   */
  write(start: Position, end: Position, calls: readonly CallSite[], types: readonly (ObjectSymbol | null)[]): Fragment {
    const { out, sites, actions, filters } = this;
    for (const part of [out, sites, actions, filters, this.firstActions]) part.clear();
    const areOffsetsKnown = start.symbol === end.symbol;
    this.writeSites(start, end, calls, areOffsetsKnown);

    out.u8(pointerEncodings.omitted); // Landing pads count from the function's start.
    if (types.length === 0 && filters.length === 0) {
      out.u8(pointerEncodings.omitted);
    } else {
      out.u8(pointerEncodings.indirect);
      const lebSize = Math.ceil((32 - Math.clz32(sites.length | 1)) / 7);
      out.unsignedLeb(1 + lebSize + sites.length + actions.length + types.length * 4);
    }
    out.u8(areOffsetsKnown ? pointerEncodings.leb : pointerEncodings.u32);
    out.unsignedLeb(sites.length);
    for (const relocation of sites.relocations)
      out.relocations.push({ ...relocation, offset: out.length + relocation.offset });
    out.copy(sites.bytes, 0, sites.length);
    out.copy(actions.bytes, 0, actions.length);
    for (const slot of types.toReversed()) {
      if (slot === null) out.u32(0);
      else out.address(4, slot, 0, "field");
    }
    out.copy(filters.bytes, 0, filters.length);
    return out;
  }

  /** An exception from code that no entry covers ends the program, so the gaps get entries without a pad. */
  private writeSites(start: Position, end: Position, calls: readonly CallSite[], areOffsetsKnown: boolean): void {
    const { sites } = this;
    const distance = (from: Position, to: Position): void => {
      if (areOffsetsKnown) sites.unsignedLeb(to.offset - from.offset);
      else sites.distance(from, to);
    };
    const entry = (from: Position, to: Position, pad: Position, action: number): void => {
      if (isSame(from, to)) return;
      distance(start, from);
      distance(from, to);
      distance(start, pad);
      sites.unsignedLeb(action);
    };
    let covered = start;
    for (const call of calls) {
      entry(covered, call.start, start, 0);
      entry(call.start, call.end, call.pad, this.firstActionOf(call.handlers));
      covered = call.end;
    }
    entry(covered, end, start, 0);
  }

  /** One more than the offset of the chain of actions, or 0 for a pad that only cleans up. */
  private firstActionOf(handlers: Handlers): number {
    if (handlers.clauses.length === 0) return 0;
    const known = this.firstActions.get(handlers);
    if (known !== undefined) return known;
    const { actions } = this;
    const first = actions.length + 1;
    const selectors = handlers.clauses.map((clause) => (typeof clause === "number" ? clause : this.filter(clause)));
    if (handlers.isCleanup) selectors.push(0);
    selectors.forEach((selector, index) => {
      actions.signedLeb(selector);
      actions.u8(index + 1 < selectors.length ? 1 : 0); // The distance from this byte to the next action.
    });
    this.firstActions.set(handlers, first);
    return first;
  }

  private filter(types: readonly number[]): number {
    const selector = -1 - this.filters.length;
    for (const type of [...types, 0]) this.filters.unsignedLeb(type);
    return selector;
  }
}
