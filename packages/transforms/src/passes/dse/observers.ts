/** Searches forwards from a write for anything that could tell that it happened. */
import {
  type AliasAnalysis,
  aliases,
  alwaysContinues,
  type BlockOrder,
  blockOrder,
  intrinsicOf,
  isSimpleAccess,
  type Location,
  locationOf,
  mayBeCaptured,
  underlyingObjectOf,
} from "@wyrm/analyses";
import { isAlloca, isLocalObject, objectSizeOf } from "@wyrm/analyses/internal";
import {
  type AnalysisCache,
  type BasicBlock,
  type DataLayout,
  type Instruction,
  type IrFunction,
  isCall,
  type Value,
} from "@wyrm/ir-core";
import { isLifetimeMarker, plainDestinationOf, SCAN_BUDGET } from "../../edits/accesses.ts";

/** What an instruction writes, if it does nothing else that matters. */
export function plainWriteOf(instruction: Instruction, layout: DataLayout): Location | null {
  if (instruction.opcode !== "store") return plainDestinationOf(instruction);
  return isSimpleAccess(instruction) ? locationOf(instruction, layout) : null;
}

/** The bytes of a write, counted from its pointer, that have not been overwritten yet. */
type Remainder = readonly (readonly [start: number, end: number])[];

function without(remainder: Remainder, from: number, to: number): Remainder {
  if (remainder.every(([start, end]) => to <= start || end <= from)) return remainder;
  return remainder
    .flatMap(
      ([start, end]): Remainder => [
        [start, Math.min(end, from)],
        [Math.max(start, to), end],
      ],
    )
    .filter(([start, end]) => start < end);
}

interface Search {
  readonly write: Instruction;
  readonly location: Location;
  readonly object: Value;
  /** Nothing can read the object once the function has ended, in whichever way. */
  readonly dies: boolean;
  budget: number;
  readonly asked: Instruction[] | null;
}

export class Observers {
  private readonly entry: BasicBlock;
  private readonly layout: DataLayout;
  private readonly aliases: AliasAnalysis;
  private readonly order: BlockOrder;
  private readonly dyingAllocations = new Map<Value, boolean>();

  constructor(fn: IrFunction, analyses: AnalysisCache) {
    this.entry = fn.entry!;
    this.layout = fn.module.dataLayout;
    this.aliases = analyses.get(aliases, fn);
    this.order = analyses.get(blockOrder, fn);
  }

  /**
   * Whether on some path what `write` puts at `location` may be seen before it is overwritten or dies. `asked` gains
   * the instructions that the search has come to.
   */
  maySee(write: Instruction, location: Location, asked: Instruction[] | null): boolean {
    const object = underlyingObjectOf(location.pointer);
    const search = { write, location, object, dies: this.dies(object), budget: SCAN_BUDGET, asked };
    const remainder = this.scan(search, write.next, [[0, location.size ?? Number.POSITIVE_INFINITY]], null);
    if (remainder === null) return true;
    if (remainder.length === 0) return false;

    // Each block starts from the same remainder, so it is scanned once before a loop has gone round and once after.
    const before = new Set<BasicBlock>();
    const after = new Set<BasicBlock>();
    const leave = (block: BasicBlock, hasLooped: boolean): boolean => {
      const { terminator } = block;
      search.budget -= terminator!.operands.length;
      if (search.budget < 0) return false;
      for (const target of terminator!.successors) {
        const loops = hasLooped || this.order.rankOf(target) <= this.order.rankOf(block);
        // The loop may be endless, and then the write is the last word.
        if (loops && !search.dies) return false;
        (loops ? after : before).add(target);
      }
      return true;
    };
    if (!leave(write.parent!, false)) return true;
    for (const blocks of [before, after]) {
      for (const block of blocks) {
        const left = this.scan(search, block.first, remainder, blocks === after ? this.entry : null);
        if (left === null || (left.length > 0 && !leave(block, blocks === after))) return true;
      }
    }
    return false;
  }

  /** What remains at the end of the block; null if it may have been seen. */
  private scan(
    search: Search,
    first: Instruction | null,
    start: Remainder,
    across: BasicBlock | null,
  ): Remainder | null {
    const { write, location, object, dies } = search;
    let remainder = start;
    for (let at = first; at !== null && remainder.length > 0; at = at.next) {
      if (--search.budget < 0) return null;
      if (isLifetimeMarker(at)) {
        const isEnd = intrinsicOf(at) === "llvm.lifetime.end" && at.operands[0] === object;
        if (isEnd && this.aliases.offsetBetween(object, object, across) === 0) return [];
        continue;
      }
      search.asked?.push(at);
      if (this.aliases.mayRead(at, location, across)) return null;
      if (at.opcode === "ret" && object.kind === "argument" && object.attributes.has("dead_on_return")) return [];
      if (!dies && !alwaysContinues(at)) return null;
      const later = at === write ? null : plainWriteOf(at, this.layout);
      if (later !== null) remainder = this.overwrite(search, remainder, later, across);
    }
    return remainder;
  }

  private overwrite(search: Search, remainder: Remainder, later: Location, across: BasicBlock | null): Remainder {
    const { location, object, write } = search;
    const { pointer, size, access } = later;
    if (pointer === object && isAlloca(object) && size !== null && size === objectSizeOf(object, this.layout)) {
      if (this.aliases.offsetBetween(object, object, across) === 0) return [];
    }
    const offset = this.aliases.offsetBetween(location.pointer, pointer, across);
    if (offset === null) return remainder;
    if (size !== null) return without(remainder, offset, offset + size);
    const hasSameLength =
      write.opcode === "call" && access!.opcode === "call" && write.operands[2] === access!.operands[2];
    return offset === 0 && across === null && hasSameLength ? [] : remainder;
  }

  private dies(object: Value): boolean {
    if (!isCall(object)) return isAlloca(object) || (object.kind === "argument" && object.attributes.has("byval"));
    const dies = this.dyingAllocations.get(object) ?? (isLocalObject(object) && !mayBeCaptured(object));
    this.dyingAllocations.set(object, dies);
    return dies;
  }
}
