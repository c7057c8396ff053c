/** The edits that one walk of E1 has decided on. Only acquires that meet a release on some path are moved. */
import type { BasicBlock, CallInstruction, Change, Instruction, IrFunction, Value } from "@wyrm/ir-core";
import { placeOnEdge } from "../edges.ts";
import { type Counting, eraseOperation, repeatOperation } from "./counting.ts";

/** Acquires that wait together after a join, so that all must move or none. A node of a union-find forest. */
export class Group {
  private parent: Group = this;

  static unite(groups: readonly Group[]): Group {
    const { leader } = groups[0]!;
    for (const group of groups) group.leader.parent = leader;
    return leader;
  }

  get leader(): Group {
    let at: Group = this;
    for (; at.parent !== at; at = at.parent) at.parent = at.parent.parent;
    return at;
  }
}

/** An acquire that has been put off. */
export interface Waiting {
  readonly root: Value;
  /** A name for the root that is defined wherever it waits. */
  readonly reference: Value;
  readonly group: Group;
}

/** Why an acquire cannot wait longer. For a join, the instruction is the terminator before it. */
export interface Obstacle {
  readonly kind: "barrier" | "exit" | "join" | "crowd";
  readonly at: Instruction;
}

interface Placement extends Obstacle {
  readonly waiting: Waiting;
  /** If given, the acquire goes on the edge to it, and else before `at`. */
  readonly target: BasicBlock | null;
}

export class Plan {
  private readonly acquires = new Map<Instruction, Group>();
  private readonly cancelled = new Map<Instruction, Group>();
  private readonly onNull = new Set<Instruction>();
  private readonly placements: Placement[] = [];
  private readonly latestByRoot = new Map<Value, Obstacle>();
  private readonly byRelease = new Map<Instruction, Obstacle>();
  private byGroup: Map<Group, Obstacle> | null = null;

  open(acquire: CallInstruction): Group {
    const group = new Group();
    this.acquires.set(acquire, group);
    return group;
  }

  cancel({ group }: Waiting, release: Instruction): void {
    this.cancelled.set(release, group);
  }

  dropNull(operation: Instruction): void {
    if (!this.cancelled.has(operation)) this.onNull.add(operation);
  }

  keepRelease(release: Instruction, root: Value): void {
    const obstacle = this.latestByRoot.get(root);
    if (obstacle !== undefined) this.byRelease.set(release, obstacle);
  }

  placeBefore(waiting: Waiting, at: Instruction, kind: Obstacle["kind"]): void {
    this.place({ waiting, at, kind, target: null });
  }

  placeOnEdge(waiting: Waiting, source: BasicBlock, target: BasicBlock): void {
    this.place({ waiting, at: source.terminator!, kind: "join", target });
  }

  cancels(release: Instruction): boolean {
    return this.cancelled.has(release) || this.onNull.has(release);
  }

  obstacleFor(operation: Instruction): Obstacle | null {
    this.byGroup ??= new Map(this.placements.toReversed().map((each) => [each.waiting.group.leader, each]));
    const group = this.acquires.get(operation);
    return (group === undefined ? this.byRelease.get(operation) : this.byGroup.get(group.leader)) ?? null;
  }

  apply(fn: IrFunction, counting: Counting): Change {
    const moved = new Map<Group, CallInstruction[]>();
    for (const group of this.cancelled.values()) moved.set(group.leader, []);
    for (const [acquire, group] of this.acquires) moved.get(group.leader)?.push(acquire as CallInstruction);
    const blockCount = fn.blockIdLimit;
    const edges = new Map<Instruction, Map<BasicBlock, Instruction>>();
    const placeFor = (at: Instruction, target: BasicBlock): Instruction => {
      const places = edges.get(at) ?? new Map<BasicBlock, Instruction>();
      edges.set(at, places.set(target, places.get(target) ?? placeOnEdge(at.parent!, target)));
      return places.get(target)!;
    };
    const patterns = new Map<Group, CallInstruction>();
    for (const { waiting, at, target } of this.placements) {
      const { leader } = waiting.group;
      const originals = moved.get(leader);
      if (originals === undefined) continue;
      const pattern = patterns.get(leader);
      const acquire = repeatOperation(pattern ?? originals[0]!, waiting.reference, target ? placeFor(at, target) : at);
      if (pattern === undefined) counting.adapt?.(acquire, originals);
      patterns.set(leader, acquire);
    }
    const doomed = [...[...moved.values()].flat(), ...this.cancelled.keys(), ...this.onNull];
    for (const operation of doomed) eraseOperation(operation);
    return doomed.length === 0 ? "none" : fn.blockIdLimit === blockCount ? "instructions" : "cfg";
  }

  private place(placement: Placement): void {
    this.placements.push(placement);
    this.latestByRoot.set(placement.waiting.root, placement);
  }
}
