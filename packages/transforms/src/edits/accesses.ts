/** What `dse`, `memcpyopt` and `function-attrs` all ask about accesses to memory. */
import {
  type AliasAnalysis,
  type BlockOrder,
  destinationOf,
  intrinsicOf,
  isSimpleAccess,
  type Location,
  mayWriteMemory,
} from "@wyrm/analyses";
import { type AllocaInstruction, type Instruction, isZero, type Use, type Value } from "@wyrm/ir-core";

/** How many instructions and edges one search may look at. */
export const SCAN_BUDGET = 250;

export function isAlloca(value: Value): value is AllocaInstruction {
  return value.kind === "instruction" && value.opcode === "alloca";
}

export function isLifetimeMarker(instruction: Instruction): boolean {
  const name = intrinsicOf(instruction);
  return name === "llvm.lifetime.start" || name === "llvm.lifetime.end";
}

/** Whether it is a volatile load, store, atomic operation, `memset`, `memcpy` or `memmove`. */
export function isVolatile(instruction: Instruction): boolean {
  if (instruction.opcode !== "call") return "isVolatile" in instruction && instruction.isVolatile;
  const flag = destinationOf(instruction) && instruction.operands[3]!;
  return flag !== null && !(flag.kind === "int" && isZero(flag));
}

/** What a `memset`, `memcpy` or `memmove` writes, if that is all there is to it. */
export function plainDestinationOf(call: Instruction): Location | null {
  if (call.opcode !== "call") return null;
  const location = destinationOf(call);
  return location === null || isVolatile(call) || call.bundles.length > 0 || call.tailKind === "musttail"
    ? null
    : location;
}

/** The uses of an `alloca` and of the addresses within it, other than to compute such an address. */
export function finalUsesOf(slot: AllocaInstruction): Use[] {
  const uses: Use[] = [];
  const addresses: Instruction[] = [slot];
  for (const address of addresses) {
    for (const use of address.uses) {
      if (use.user.opcode === "getelementptr") addresses.push(use.user);
      else uses.push(use);
    }
  }
  return uses;
}

/** Searches backwards for writes. It reads the instructions as they are now, so edits between questions are fine. */
export class WriteFinder {
  private readonly aliases: AliasAnalysis;
  private readonly order: BlockOrder;

  constructor(aliases: AliasAnalysis, order: BlockOrder) {
    this.aliases = aliases;
    this.order = order;
  }

  /**
   * The last instruction before `from` that may modify a location or is `limit`, if it is the same on every path and
   * no loop goes round in between. Otherwise null.
   */
  lastWrite(from: Instruction, location: Location, limit: Value | null): Instruction | null {
    const { aliases, order } = this;
    let found: Instruction | null = null;
    let budget = SCAN_BUDGET;
    const starts = new Set([from]);
    for (const start of starts) {
      let at = start === from ? from.previous : start;
      for (; at !== null && at !== limit && !aliases.mayModify(at, location); at = at.previous) {
        if (--budget < 0) return null;
      }
      if (at !== null) {
        if (found !== null && found !== at) return null;
        found = at;
        continue;
      }
      const sources = order.predecessorsOf(start.parent!);
      if (sources.length === 0) return null;
      for (const source of sources) {
        if (--budget < 0 || order.rankOf(source) >= order.rankOf(start.parent!)) return null;
        starts.add(source.terminator!);
      }
    }
    return found;
  }

  /** Whether a location is sure to hold at `later` what it held just after `earlier`. */
  isUnchanged(location: Location, earlier: Instruction, later: Instruction): boolean {
    return this.lastWrite(later, location, earlier) === earlier;
  }
}

/** Whether a write that `lastWrite` found leaves all of an object undefined. */
export function beginsLifeOf(object: Value, write: Instruction | null): boolean {
  if (write === null || !isAlloca(object)) return false;
  return write === object || (intrinsicOf(write) === "llvm.lifetime.start" && write.operands[0] === object);
}

/**
 * Whether it may be what makes some memory readable. No write is in the way of a load that `claimsConstantMemory`, so
 * alias analysis does not keep such a load below it.
 */
export function mayMapMemory(instruction: Instruction): boolean {
  if (instruction.opcode === "store") return !isSimpleAccess(instruction);
  return intrinsicOf(instruction) === null && mayWriteMemory(instruction);
}
