/** What a load would find, given the state of memory since which its bytes have not changed. */
import {
  type AliasAnalysis,
  constantOffsetOf,
  definitiveInitializerOf,
  destinationOf,
  intrinsicOf,
  isSimpleAccess,
  type Location,
  type MemoryState,
  sourceOf,
} from "@wyrm/analyses";
import { addressOf, isAlloca, isVolatile } from "@wyrm/analyses/internal";
import {
  type BasicBlock,
  type Constant,
  constantBytes,
  type DataLayout,
  type DominatorTree,
  type Instruction,
  type LoadInstruction,
  type StoreInstruction,
  type Type,
  undefOf,
  type Value,
} from "@wyrm/ir-core";
import { canExtractBytes, extractBytes } from "../../edits/coerce.ts";
import { mergeFacts } from "../../edits/facts.ts";
import { loadFromConstant } from "../../simplify/load-constant.ts";
import { hashOfValue } from "./expressions.ts";

/** How many loads of one address in one state are looked at. */
const LOAD_BUDGET = 32;
/** The widest load that is made up from a `memset`. */
const FILL_BUDGET = 256;

/** Gives a value that is known to be at hand. Nothing is edited until it is called. */
export type Supplier = () => Value;

export class Contents {
  private readonly aliases: AliasAnalysis;
  private readonly tree: DominatorTree;
  private readonly layout: DataLayout;
  /** By clobber, then by the hash of the address. */
  private readonly loads = new Map<MemoryState, Map<number, LoadInstruction[]>>();

  constructor(aliases: AliasAnalysis, tree: DominatorTree, layout: DataLayout) {
    this.aliases = aliases;
    this.tree = tree;
    this.layout = layout;
  }

  addLoad(load: LoadInstruction, clobber: MemoryState): void {
    const byAddress = this.loads.get(clobber) ?? new Map<number, LoadInstruction[]>();
    const hash = this.hashOfAddress(load.pointer);
    const loads = byAddress.get(hash) ?? [];
    loads.push(load);
    this.loads.set(clobber, byAddress.set(hash, loads));
  }

  /** What can stand for `load` if it read `location` in `block`, after all the loads of that block added so far. */
  find(load: LoadInstruction, location: Location, clobber: MemoryState, block: BasicBlock): Supplier | null {
    return this.findWritten(load.type, location, clobber) ?? this.findLoaded(load, location.pointer, clobber, block);
  }

  private hashOfAddress(pointer: Value): number {
    const { base, offset, terms } = addressOf(pointer, this.layout);
    return terms.reduce((hash, { index }) => hash + hashOfValue(index), hashOfValue(base) + offset) & 0x3fffffff;
  }

  private findLoaded(load: LoadInstruction, pointer: Value, clobber: MemoryState, block: BasicBlock): Supplier | null {
    const candidates = this.loads.get(clobber)?.get(this.hashOfAddress(pointer));
    const earlier = candidates
      ?.slice(-LOAD_BUDGET)
      .find(
        (each) =>
          each.type === load.type &&
          each.parent !== null &&
          this.tree.dominates(each.parent, block) &&
          this.aliases.offsetBetween(each.pointer, pointer) === 0,
      );
    if (earlier === undefined) return null;
    return () => {
      mergeFacts(earlier, load);
      return earlier;
    };
  }

  private findWritten(type: Type, location: Location, clobber: MemoryState): Supplier | null {
    const writer = clobber.kind === "def" && clobber.instruction.parent !== null ? clobber.instruction : null;
    if (writer?.opcode === "store") return this.findStored(type, location.pointer, writer);
    if (writer === null && clobber.kind !== "entry") return null;
    const object = addressOf(location.pointer, this.layout).base;
    const isFresh =
      clobber.kind === "entry" ||
      (writer !== null && intrinsicOf(writer) === "llvm.lifetime.start" && writer.operands[0] === object);
    if (isFresh && isAlloca(object)) return () => undefOf(type);
    const constant = writer && this.findInBlock(type, location, writer);
    return constant && (() => constant);
  }

  private findStored(type: Type, pointer: Value, store: StoreInstruction): Supplier | null {
    const offset = isSimpleAccess(store) ? this.aliases.offsetBetween(store.pointer, pointer) : null;
    if (offset === null || !canExtractBytes(store.value.type, offset, type, this.layout)) return null;
    return () => extractBytes(store.value, offset, type, store, this.layout);
  }

  /** For a `memset` of a constant, or a copy of constant memory. */
  private findInBlock(type: Type, { pointer, size }: Location, writer: Instruction): Constant | null {
    const written = destinationOf(writer);
    if (written === null || written.size === null || size === null) return null;
    const [, content] = writer.operands;
    const offset = this.aliases.offsetBetween(written.pointer, pointer);
    if (offset === null || offset < 0 || offset + size > written.size) return null;
    if (isVolatile(writer)) return null;
    if (sourceOf(writer) === null) {
      if (content?.kind !== "int" || size > FILL_BUDGET) return null;
      const bytes = constantBytes(type.context, new Uint8Array(size).fill(Number(content.unsigned)));
      return loadFromConstant(bytes, 0n, type, this.layout);
    }
    const { base, offset: start } = constantOffsetOf(content!, this.layout);
    const initializer = base.kind === "variable" && base.isConstant ? definitiveInitializerOf(base) : null;
    return initializer && loadFromConstant(initializer, start + BigInt(offset), type, this.layout);
  }
}
