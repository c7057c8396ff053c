/** The part of a function that lies between some retains of an object and the releases that match them. */
import type { BlockOrder } from "@wyrm/analyses";
import type { BasicBlock, Instruction, Value } from "@wyrm/ir-core";
import type { References } from "./references.ts";
import { mayLowerCounts, runtimeNameOf } from "./runtime-calls.ts";

/** How many instructions one search may visit. */
const MOST_STEPS = 2000;

/** Every path into it starts at one of `starts`, and every path out of it ends at one of `releases` or never returns. */
export class Span {
  readonly starts = new Set<Instruction>();
  readonly releases = new Set<Instruction>();
  /** The first instruction found that needs the object, and that may lower a count. */
  use: Instruction | null = null;
  lowering: Instruction | null = null;
  /** One that needs the object after a count may have fallen, or that drains a pool. */
  obstacle: Instruction | null = null;
  /** Whether some path never reaches a release. */
  private isOpenEnded = false;
  /** Whether the function may take another unit of the object in it, and whether it may hand one over. */
  private mayTake = false;
  private maySpend = false;
  private readonly root: Value;
  private readonly references: References;
  private readonly order: BlockOrder;
  /** For each block that the span enters at the top, whether a count may have fallen by then. */
  private readonly entered = new Map<BasicBlock, boolean>();
  private readonly left = new Set<BasicBlock>();
  private readonly passedRetains = new Set<Instruction>();
  private steps = 0;

  private constructor(root: Value, references: References, order: BlockOrder) {
    this.root = root;
    this.references = references;
    this.order = order;
  }

  /** The span that starts just after an instruction. Null if the paths do not match. */
  static from(start: Instruction, root: Value, references: References, order: BlockOrder): Span | null {
    const span = new Span(root, references, order);
    if (!span.extendFrom(start)) return null;
    for (const block of span.entered.keys()) {
      for (const source of order.predecessorsOf(block))
        if (!span.left.has(source) && !span.extendTo(source)) return null;
    }
    const overlapsItself = [...span.starts].some((each) => span.passedRetains.has(each));
    return overlapsItself || span.releases.size === 0 ? null : span;
  }

  /**
   * Whether the function holds another unit all through the span. That shows by its giving one up afterwards, on every
   * path, that it does not take in between: a call leaves counts as they were.
   */
  get isGuarded(): boolean {
    const { root, references } = this;
    // A unit taken in the span could pass for the guard, unless the guard is seen being taken and cannot be spent.
    if (this.isOpenEnded || (this.mayTake && (this.maySpend || !this.isNested))) return false;
    const surpluses = new Map<BasicBlock, number>();
    const pending: [Instruction, number][] = [...this.releases].map((release) => [release.next!, 0]);
    for (const [first, atFirst] of pending) {
      let surplus = atFirst;
      for (let at: Instruction | null = first; at !== null && surplus >= 0; at = at.next) {
        if (at === root || this.hidesRetain(at) || references.mayReturnUnit(at, root) || ++this.steps > MOST_STEPS)
          return false;
        surplus += references.heldBy(at, root);
      }
      if (surplus < 0) continue;
      const targets = first.parent!.successors;
      if (targets.length === 0) return false;
      for (const target of targets) {
        if ((surpluses.get(target) ?? -1) >= surplus) continue;
        surpluses.set(target, surplus);
        pending.push([target.first!, surplus]);
      }
    }
    return true;
  }

  private extendFrom(start: Instruction): boolean {
    this.starts.add(start);
    const pending: [Instruction, boolean][] = [[start.next!, false]];
    for (const [first, wasLowered] of pending) {
      let isLowered = wasLowered;
      let at: Instruction | null = first;
      for (; at !== null && !this.isOwn(at, "release"); at = at.next) {
        if (at === this.root || at.opcode === "ret" || ++this.steps > MOST_STEPS) return false;
        isLowered = this.pass(at, isLowered);
      }
      if (at !== null) {
        this.releases.add(at);
        continue;
      }
      const block = first.parent!;
      const targets = block.successors;
      if (targets.length === 0 && block.last!.opcode !== "unreachable") return false;
      this.isOpenEnded ||= targets.length === 0;
      this.left.add(block);
      for (const target of targets) {
        const known = this.entered.get(target);
        if (known === true || known === isLowered) continue;
        this.entered.set(target, isLowered);
        pending.push([target.first!, isLowered]);
      }
    }
    return true;
  }

  /** Takes in the retains that lead to the end of a block. */
  private extendTo(end: BasicBlock): boolean {
    const blocks = new Set([end]);
    for (const block of blocks) {
      let at = block.last;
      for (; at !== null && !this.isOwn(at, "retain"); at = at.previous) {
        if (at === this.root || this.isOwn(at, "release") || ++this.steps > MOST_STEPS) return false;
      }
      const sources = at === null ? this.order.predecessorsOf(block) : [];
      if (at === null ? sources.length === 0 : !this.starts.has(at) && !this.extendFrom(at)) return false;
      for (const source of sources) blocks.add(source);
    }
    return true;
  }

  /** A unit taken under another name could pass for a guard. That is no concern if the guard is seen being taken. */
  private hidesRetain(at: Instruction): boolean {
    return this.references.retainsAlias(at, this.root) && !this.isNested;
  }

  private get isNested(): boolean {
    return [...this.starts].every((start) => this.followsRetain(start));
  }

  private followsRetain(start: Instruction): boolean {
    for (let at = start.previous; at !== null && ++this.steps <= MOST_STEPS; at = at.previous) {
      const held = this.references.heldBy(at, this.root);
      if (held !== 0 || mayLowerCounts(at) || this.references.stores(at, this.root)) return held > 0;
    }
    return false;
  }

  private isOwn(at: Instruction, name: "retain" | "release"): boolean {
    return runtimeNameOf(at) === name && this.references.rootOf(at.operands[0]!) === this.root;
  }

  /** Gives whether a count may have fallen after the instruction. */
  private pass(at: Instruction, isLowered: boolean): boolean {
    const { root, references } = this;
    if (this.isOwn(at, "retain")) this.passedRetains.add(at);
    const isUse = references.needs(at, root);
    if (references.heldBy(at, root) > 0 || this.hidesRetain(at)) this.mayTake = true;
    else if (isUse || references.stores(at, root)) this.maySpend = true;
    if (references.mayReturnUnit(at, root)) this.mayTake = this.maySpend = true;
    if (isUse) this.use ??= at;
    if ((isUse && isLowered) || runtimeNameOf(at) === "autoreleasePoolPop") this.obstacle ??= at;
    if (!mayLowerCounts(at)) return isLowered;
    this.lowering ??= at;
    return true;
  }
}
