/**
 * Replaces a load by a phi when its value is at hand on every way into an earlier block. If one way lacks it, and the
 * load is sure to follow, a copy of the load goes there: no path then loads more often, and the others load less.
 */
import { alwaysContinues, type BlockOrder, type Location, type MemorySsa, type MemoryState } from "@wyrm/analyses";
import { claimsConstantMemory } from "@wyrm/analyses/internal";
import {
  type BasicBlock,
  type DominatorTree,
  type Instruction,
  type LoadInstruction,
  poisonOf,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { mayMapMemory } from "../../edits/accesses.ts";
import { replaceAndErase } from "../../edits/erase.ts";
import { DEREFERENCEABLE, dropValueAttributes } from "../../edits/value-attributes.ts";
import type { Contents, Supplier } from "./contents.ts";
import { insertTranslated, latestInputOf, translate } from "./translation.ts";

/** How many edges are followed for one load. This bounds the recursion too. */
const EDGE_BUDGET = 48;
/** How many instructions may lie between a join and a load that is copied above it. */
const SCAN_BUDGET = 200;
/** The metadata that stays true for a copy of a load that runs a little earlier. */
const PORTABLE: ReadonlySet<string> = new Set([
  "tbaa",
  "range",
  "nonnull",
  "noundef",
  "align",
  "invariant.load",
  "heap",
]);

/** What the search needs of its function. */
export interface Surroundings {
  readonly tree: DominatorTree;
  readonly order: BlockOrder;
  readonly memory: MemorySsa;
  readonly contents: Contents;
}

/** The value at an address when a block starts. */
interface Join {
  readonly block: BasicBlock;
  readonly pointer: Value;
  readonly inputs: Map<BasicBlock, Supplier>;
  phi: Instruction | null;
}

/** The search for one load. */
export class JoinSearch {
  private readonly load: LoadInstruction;
  private readonly around: Surroundings;
  private readonly joins: Join[] = [];
  private budget = EDGE_BUDGET;

  constructor(load: LoadInstruction, around: Surroundings) {
    this.load = load;
    this.around = around;
  }

  /** Says whether the load went, and whether it left a copy. `beforeRemoval` is called while it is still there. */
  run(location: Location, clobber: MemoryState, beforeRemoval: () => void): "kept" | "removed" | "moved" {
    const block = this.joinBlockOf(location.pointer, clobber);
    const join = block && this.open(block, location.pointer);
    if (join === null) return "kept";
    let gap: { source: BasicBlock; location: Location } | null = null;
    for (const source of new Set(this.around.order.predecessorsOf(join.block))) {
      const translated = this.translate(location, join.block, source);
      if (translated === null) return "kept";
      const { length } = this.joins;
      if (this.findInput(join, source, translated)) continue;
      if (gap !== null || !this.mayLoadOnEdge(source, join.block)) return "kept";
      this.joins.length = length;
      gap = { source, location: translated };
    }
    if (gap !== null) {
      if (join.inputs.size === 0 || !this.isSureToRunAfter(join.block)) return "kept";
      const copy = this.copyLoad(gap.source, gap.location);
      join.inputs.set(gap.source, () => copy);
    }
    beforeRemoval();
    replaceAndErase(this.load, this.phiOf(join));
    this.removeTrivialPhis();
    return gap === null ? "removed" : "moved";
  }

  /** The nearest block above which either the address or the memory at it depends on the way taken. */
  private joinBlockOf(pointer: Value, clobber: MemoryState): BasicBlock | null {
    const { tree } = this.around;
    const input = latestInputOf(pointer, tree);
    if (input === null || input.parent === clobber.block || !tree.dominates(clobber.block, input.parent!)) {
      return clobber.kind === "phi" ? clobber.block : null;
    }
    return input.opcode === "phi" ? input.parent : null;
  }

  private open(block: BasicBlock, pointer: Value): Join | null {
    this.budget -= this.around.order.predecessorsOf(block).length;
    // The uses of a block include its edges from unreachable blocks, which its phis must list.
    if (this.budget < 0 || block.useCount > EDGE_BUDGET ** 2) return null;
    this.joins.push({ block, pointer, inputs: new Map(), phi: null });
    return this.joins.at(-1)!;
  }

  private isBackEdge(source: BasicBlock, block: BasicBlock): boolean {
    return this.around.order.rankOf(source) >= this.around.order.rankOf(block);
  }

  private translate({ pointer, size, access }: Location, block: BasicBlock, source: BasicBlock): Location | null {
    const translated = translate(pointer, block, source, this.around.tree);
    // The load's alias scopes may be those of one iteration.
    const hasScopes = access?.attachments.some(({ kind }) => kind === "noalias" || kind === "alias.scope");
    return (
      translated && { pointer: translated, size, access: hasScopes && this.isBackEdge(source, block) ? null : access }
    );
  }

  private findInput(join: Join, source: BasicBlock, location: Location): boolean {
    const { memory, contents } = this.around;
    const clobber = memory.clobberFrom(memory.stateAtEnd(source), location);
    const supplier = contents.find(this.load, location, clobber, source) ?? this.findJoined(location, clobber);
    if (supplier !== null) join.inputs.set(source, supplier);
    return supplier !== null;
  }

  private findJoined(location: Location, clobber: MemoryState): Supplier | null {
    const block = this.joinBlockOf(location.pointer, clobber);
    if (block === null) return null;
    const known = this.joins.find((join) => join.block === block);
    if (known !== undefined) return known.pointer === location.pointer ? () => this.phiOf(known) : null;
    const join = this.open(block, location.pointer);
    if (join === null) return null;
    for (const source of new Set(this.around.order.predecessorsOf(block))) {
      const translated = this.translate(location, block, source);
      if (translated === null || !this.findInput(join, source, translated)) return null;
    }
    return () => this.phiOf(join);
  }

  /** A load on a back edge would run as often as before, and one on a critical edge on other paths too. */
  private mayLoadOnEdge(source: BasicBlock, block: BasicBlock): boolean {
    const branch = source.terminator!;
    return branch.opcode === "br" && branch.condition === null && !this.isBackEdge(source, block);
  }

  /** Whether every path from the start of a block gets to the load, with no cycle, exit or exception between. */
  private isSureToRunAfter(start: BasicBlock): boolean {
    const blocks = new Set([start]);
    const passesAnyWrite = claimsConstantMemory(this.load);
    let budget = SCAN_BUDGET;
    for (const block of blocks) {
      for (let at = block.first; at !== null && at !== this.load; at = at.next) {
        budget -= at.isTerminator ? at.operands.length : 1;
        if (budget < 0 || !alwaysContinues(at) || (passesAnyWrite && mayMapMemory(at))) return false;
      }
      for (const successor of block === this.load.parent ? [] : block.successors) {
        if (this.isBackEdge(block, successor)) return false;
        blocks.add(successor);
      }
    }
    return true;
  }

  private copyLoad(source: BasicBlock, location: Location): LoadInstruction {
    const { memory, contents } = this.around;
    const copy = this.load.clone();
    copy.name &&= `${copy.name}.pre`;
    copy.attachments = copy.attachments.filter(({ kind }) => PORTABLE.has(kind));
    dropValueAttributes(copy, ...DEREFERENCEABLE);
    copy.setOperand(0, location.pointer);
    insertTranslated(copy, source.terminator!);
    contents.addLoad(copy, memory.clobberFrom(memory.stateAtEnd(source), location));
    return copy;
  }

  private phiOf(join: Join): Instruction {
    if (join.phi !== null) return join.phi;
    const { type, name, debugLocation, sourceOffset } = this.load;
    const phi = Object.assign(createInstruction("phi", type, []), { name, sourceOffset });
    if (join.block === this.load.parent) phi.debugLocation = debugLocation;
    join.phi = phi;
    phi.insertBefore(join.block.first!);
    const values = new Map([...join.inputs].map(([source, supplier]) => [source, supplier()]));
    for (const source of join.block.predecessors) phi.addIncoming(values.get(source) ?? poisonOf(type), source);
    return phi;
  }

  private removeTrivialPhis(): void {
    for (const { phi, block } of this.joins.toReversed()) {
      if (phi === null) continue;
      const inputs = new Set(phi.operands.filter((operand, index) => index % 2 === 0 && operand !== phi));
      const [only] = inputs;
      if (inputs.size === 1 && (only!.kind !== "instruction" || only!.parent !== block)) replaceAndErase(phi, only!);
    }
  }
}
