/**
 * The rules for garbage collection that LLVM's verifier leaves out.
 *
 * A managed pointer is stale wherever a path from its definition has passed a statepoint. What is derived from a stale
 * pointer is stale too. It may be compared with a constant or with another stale pointer, and an aggregate may give
 * its other members. Any other use is a fault.
 * Cost: for each managed value, the blocks between its uses and the nearest statepoints or its definition.
 */
import type { BasicBlock } from "../block.ts";
import type { Diagnostic } from "../errors.ts";
import type { Argument, IrFunction } from "../function.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { Use } from "../instructions/uses.ts";
import type { Module } from "../module.ts";
import { quoteString } from "../text-bytes.ts";
import type { Value } from "../values.ts";
import { FlowGraph } from "../verifier/flow-graph.ts";
import { valueName } from "../verifier/wording.ts";
import { isGcRoot, isStatepoint, movableValuesOf, onlyDerives } from "./statepoints.ts";
import type { GcStrategy } from "./strategy.ts";

type Report = (at: Instruction, problem: string) => void;

/**
 * What breaks the strict rules in a module that `verifyModule` accepts: `llvm.gcroot` beside statepoints, a statepoint
 * under a strategy without `useStatepoints`, and a managed pointer used after a statepoint without relocation.
 */
export function verifyGc(module: Module): Diagnostic[] {
  const mayHaveStatepoints = module.functions.some(({ name }) => name.startsWith("llvm.experimental.gc.statepoint"));
  return mayHaveStatepoints ? module.functions.flatMap(gcFaultsIn) : [];
}

export function gcFaultsIn(fn: IrFunction): Diagnostic[] {
  if (fn.gc === "") return [];
  const instructions = [...fn.instructions()];
  const statepoint = instructions.find(isStatepoint);
  if (statepoint === undefined) return [];
  const found = new Map<Instruction, string>();
  const report: Report = (at, problem) => void found.set(at, problem);
  const root = instructions.find(isGcRoot);
  if (root !== undefined) report(root, "llvm.gcroot cannot be in a function that has statepoints");
  const strategy = fn.gcStrategy;
  if (strategy?.useStatepoints) checkRelocation(fn, strategy, report);
  else if (strategy !== null) report(statepoint, `the GC strategy ${quoteString(fn.gc)} does not use statepoints`);
  return instructions
    .filter((at) => found.has(at))
    .map((at) => ({
      severity: "error",
      problem: `in ${valueName(fn)}: ${found.get(at)}`,
      at: fn.module.origin.locate(at.sourceOffset),
    }));
}

function checkRelocation(fn: IrFunction, strategy: GcStrategy, report: Report): void {
  const staleness = new Staleness(fn);
  const movable = movableValuesOf(fn, strategy);
  const stale = [...movable].flatMap((value) => staleness.staleUsesOf(value));
  const tainted = new Set<Instruction>();
  const staleSides = new Map<Instruction, number>();
  for (const { user, index } of stale) {
    if (user.opcode === "extractvalue" && !movable.has(user)) continue;
    if (user.opcode === "icmp") {
      staleSides.set(user, (staleSides.get(user) ?? 0) | (1 << index));
    } else if (!onlyDerives(user)) {
      report(user, problemWith(user.operands[index]!, tainted));
    } else if (!tainted.has(user)) {
      tainted.add(user);
      for (const use of user.uses) if (staleness.isReachable(use)) stale.push(use);
    }
  }
  for (const [compare, sides] of staleSides) {
    if (sides === 3 || !movable.has(compare.operands[2 - sides] as Instruction)) continue;
    report(compare, problemWith(compare.operands[sides - 1]!, tainted));
  }
}

function problemWith(value: Value, tainted: ReadonlySet<Value>): string {
  return tainted.has(value)
    ? `${valueName(value)} comes from a managed pointer that a statepoint has not relocated`
    : `${valueName(value)} is a managed pointer, and is used after a statepoint without relocation`;
}

/** A phi uses its input at the end of the predecessor. */
function placeOf({ user, index }: Use): BasicBlock {
  return user.opcode === "phi" ? (user.operands[index + 1] as BasicBlock) : user.parent!;
}

class Staleness {
  private readonly graph: FlowGraph;
  private readonly entry: BasicBlock;
  private readonly reachable: Set<BasicBlock>;
  /** By instruction: how many statepoints of its block come before it. By block: how many it has. */
  private readonly epochs: Int32Array;
  private readonly counts: Int32Array;

  constructor(fn: IrFunction) {
    this.graph = new FlowGraph(fn);
    this.entry = fn.entry!;
    this.reachable = new Set([this.entry]);
    this.epochs = new Int32Array(fn.valueIdLimit);
    this.counts = new Int32Array(fn.blockIdLimit);
    for (const block of this.reachable) {
      for (const successor of block.successors) this.reachable.add(successor);
      for (const at of block) {
        this.epochs[at.id] = this.counts[block.id]!;
        if (isStatepoint(at)) this.counts[block.id]!++;
      }
    }
  }

  isReachable(use: Use): boolean {
    return this.reachable.has(placeOf(use));
  }

  staleUsesOf(value: Instruction | Argument): Use[] {
    const { epochs, counts } = this;
    const home = value.kind === "argument" ? this.entry : value.parent!;
    const epochAtStartOf = (block: BasicBlock): number => (block === home ? epochs[value.id]! : 0);
    const uses = value.uses.filter((use) => this.isReachable(use));
    // Each block that the value enters, with those that it passes on to without a statepoint.
    const onward = new Map<BasicBlock, BasicBlock[]>();
    for (const use of uses) if (placeOf(use) !== home) onward.set(placeOf(use), []);
    const staleAtStart = new Set<BasicBlock>();
    for (const block of onward.keys()) {
      for (const source of this.graph.predecessorsOf(block)) {
        if (!this.reachable.has(source)) continue;
        if (counts[source.id]! > epochAtStartOf(source)) staleAtStart.add(block);
        else if (onward.has(source)) onward.get(source)!.push(block);
        else if (source !== home) onward.set(source, [block]);
      }
    }
    for (const block of staleAtStart) for (const next of onward.get(block)!) staleAtStart.add(next);
    return uses.filter((use) => {
      const place = placeOf(use);
      const epoch = use.user.opcode === "phi" ? counts[place.id]! : epochs[use.user.id]!;
      return epoch > epochAtStartOf(place) || staleAtStart.has(place);
    });
  }
}
