/**
 * E5 by counts alone: a release of a parameter that ends a function on every path is made by its callers instead.
 *
 *   before: acquire(%x); call @f(%x)                  after: acquire(%x); call @f(%x); release(%x)
 *           define @f(%p) { ...; release(%p); ret }          define @f(%p) { ...; ret }
 *
 * Sound because nothing that has an effect or reads memory runs between the two places, so the same things happen in
 * the same order. A quiet release may also come later than other instructions. A path that unwinds keeps its release.
 * E1 can then pair it with the caller's acquire. A function that others may call is cloned first.
 * Cost: a bounded walk from each return for each parameter, and one visit of each call. It may split edges.
 */
import { blockOrder, hasSideEffects, mayReadMemory } from "@wyrm/analyses";
import {
  type AnalysisCache,
  type AnyCallInstruction,
  type Argument,
  type CallInstruction,
  type Instruction,
  type IrFunction,
  isCall,
  type Value,
} from "@wyrm/ir-core";
import { callLocationAt } from "@wyrm/transforms/internal";
import { hasIrregularFlow, mayChange } from "../model/eligibility.ts";
import { CONFINED } from "../model/operations.ts";
import { rootOf } from "../model/roots.ts";
import { nullsOnEdge } from "../ownership/null-tests.ts";
import { type Clones, mayClone } from "./clones.ts";
import { placeOnEdge } from "./edges.ts";
import { AcquireSinking } from "./pairs/acquire-release.ts";
import { repeatOperation } from "./pairs/counting.ts";
import { changeOf, generalize, type StrongCounts } from "./strong-counts.ts";
import { Walker } from "./walk.ts";

const MOST_PARAMETERS = 16;

export class ReleaseHoisting {
  private readonly counts: StrongCounts;
  private readonly clones: Clones;
  private readonly analyses: AnalysisCache;
  /** By caller, the roots that it acquires, or null if it may not change. Only speed depends on their being current. */
  private readonly acquired = new Map<IrFunction, ReadonlySet<Value> | null>();

  constructor(counts: StrongCounts, clones: Clones, analyses: AnalysisCache) {
    this.counts = counts;
    this.clones = clones;
    this.analyses = analyses;
  }

  /** Gives how many parameters it has changed. Clones join the cycle. */
  run(cycle: Set<IrFunction>): number {
    let count = 0;
    for (const fn of cycle) {
      if (!mayClone(fn) || hasIrregularFlow(fn)) continue;
      const walker = new Walker(fn);
      const parameters = new Set(fn.arguments.filter(({ type }) => type.kind === "pointer").slice(0, MOST_PARAMETERS));
      let pairs: AcquireSinking | null = null;
      const isWorthwhile = (parameter: Argument): boolean => {
        const releases = this.finalReleasesOf(parameter, walker);
        if (releases === null) return false;
        pairs ??= new AcquireSinking(fn, this.counts, this.analyses);
        return !releases.every((release) => pairs!.cancels(release)) && this.mayGain(parameter, cycle);
      };
      for (
        let next = [...parameters].find(isWorthwhile);
        next !== undefined;
        next = [...parameters].find(isWorthwhile)
      ) {
        const sites = this.sitesOf(fn, cycle);
        if (!fn.hasLocalLinkage || sites.length !== fn.users.length) {
          this.addClone(fn, cycle);
          break;
        }
        const releases = this.finalReleasesOf(next, walker);
        if (releases === null) break;
        this.hoist(next, releases, sites);
        parameters.delete(next);
        count++;
      }
    }
    return count;
  }

  /** The releases of a parameter, one of which is the last effect on each path that returns. */
  private finalReleasesOf(parameter: Argument, walker: Walker): CallInstruction[] | null {
    const fn = parameter.parent;
    const isQuiet = this.counts.heap.isQuiet(parameter);
    const mayPass = (at: Instruction): boolean =>
      changeOf(at) > 0 || (!hasSideEffects(at) && !mayReadMemory(at)) || (isQuiet && (changeOf(at) < 0 || !isCall(at)));
    const releases = new Set<Instruction>();
    const endsInRelease = (ret: Instruction): boolean =>
      walker.backward(ret, {
        visit: (at) => {
          if (changeOf(at) >= 0 || rootOf(at.operands[0]!) !== parameter) return mayPass(at) ? "go" : "fail";
          releases.add(at);
          return "stop";
        },
        cross: (source, target) => (nullsOnEdge(source, target).map(rootOf).includes(parameter) ? "stop" : "go"),
      });
    if (!fn.blocks.every(({ terminator }) => terminator!.opcode !== "ret" || endsInRelease(terminator!))) return null;
    const order = this.analyses.get(blockOrder, fn);
    const onlyReturns = walker.forward([...releases], {
      visit: (at) => (mayPass(at) && !releases.has(at) && (!at.isTerminator || RUNS_ON.has(at.opcode)) ? "go" : "fail"),
      cross: (source, target) => (order.rankOf(target) > order.rankOf(source) ? "go" : "fail"),
    });
    const isSafe = releases.size > 0 && onlyReturns && !isCopied(parameter) && (isQuiet || !hasFrame(fn));
    return isSafe ? ([...releases] as CallInstruction[]) : null;
  }

  private rootsAcquiredBy(fn: IrFunction): ReadonlySet<Value> | null {
    if (!this.acquired.has(fn)) {
      const roots = [...fn.instructions()].filter((at) => changeOf(at) > 0).map((at) => rootOf(at.operands[0]!));
      this.acquired.set(fn, mayChange(fn) && !hasIrregularFlow(fn) ? new Set(roots) : null);
    }
    return this.acquired.get(fn)!;
  }

  /** The calls after which a release may be put. A recursive tail call must stay one. */
  private sitesOf(fn: IrFunction, cycle: ReadonlySet<IrFunction>): AnyCallInstruction[] {
    return fn.users.filter((user): user is AnyCallInstruction => {
      if (!("kind" in user) || user.kind !== "instruction" || !isCall(user) || user.opcode === "callbr") return false;
      if (user.calledFunction !== fn || user.operands.indexOf(fn) < user.operands.length - 1) return false;
      const mustStay =
        user.opcode === "call" && (user.tailKind === "musttail" || (cycle.has(user.function!) && isLast(user)));
      return !mustStay && this.rootsAcquiredBy(user.function!) !== null;
    });
  }

  private mayGain({ parent, index }: Argument, cycle: ReadonlySet<IrFunction>): boolean {
    return this.sitesOf(parent, cycle).some((site) => {
      const root = rootOf(site.operands[index]!);
      const isPassedOn = root.kind === "argument" || (root.kind === "instruction" && root.opcode === "phi");
      return isPassedOn || this.rootsAcquiredBy(site.function!)!.has(root);
    });
  }

  private addClone(fn: IrFunction, cycle: Set<IrFunction>): void {
    const { heap, lowers } = this.counts;
    const map = new Map<Value, Value>();
    const clone = this.clones.add(fn, "borrowing", map);
    for (const [old, value] of map) if (value.type.kind === "pointer") heap.inherit(value, old);
    lowers.revise(clone, lowers.ofFunction(fn));
    for (const site of this.sitesOf(fn, cycle.add(clone))) site.callee = clone;
  }

  private hoist({ index }: Argument, releases: readonly CallInstruction[], sites: readonly AnyCallInstruction[]): void {
    for (const site of sites) {
      const place = site.opcode === "call" ? site.next! : placeOnEdge(site.parent!, site.normalDestination);
      const release = repeatOperation(releases[0]!, site.operands[index]!, place);
      generalize(release, releases);
      Object.assign(release, { debugLocation: callLocationAt(site), sourceOffset: site.sourceOffset, tailKind: null });
      release.attachments = release.attachments.filter(({ kind }) => kind === CONFINED);
      this.analyses.invalidate(site.function!, site.opcode === "call" ? "instructions" : "cfg");
    }
    for (const release of releases) release.erase();
  }
}

const RUNS_ON: ReadonlySet<string> = new Set(["br", "switch", "ret"]);

/** Whether nothing but a return follows a call. */
function isLast({ next }: Instruction): boolean {
  const after = next!.opcode === "br" && next!.condition === null ? next!.successors[0]!.firstNonPhi : next;
  return after!.opcode === "ret";
}

function isCopied({ attributes }: Argument): boolean {
  return attributes.has("byval") || attributes.has("inalloca") || attributes.has("preallocated");
}

/** Whether a function has memory of its own, which a destructor might use but which ends with the call. */
function hasFrame(fn: IrFunction): boolean {
  return fn.arguments.some(isCopied) || [...fn.instructions()].some(({ opcode }) => opcode === "alloca");
}
