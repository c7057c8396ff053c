/**
 * Removes retains and releases from Objective-C that was compiled with ARC.
 *
 *   before: %r = call ptr @llvm.objc.retain(ptr %x)              after: %n = load i32, ptr %x
 *           %n = load i32, ptr %r                                       call void @log(i32 %n)
 *           call void @log(i32 %n)
 *           call void @llvm.objc.release(ptr %r), !clang.imprecise_release !{}
 *
 * Beside E1 and E2, which hold for any counts, it relies on clang's ARC specification:
 * - A call leaves counts balanced, so a pair goes if the function holds another unit all the while.
 * - An imprecise release may come as early as the last use, so a pair goes if no use follows anything that may lower a
 *   count. An argument is used when the call starts: a callee retains what it needs for longer.
 * - A result at +0 need not be in the autorelease pool, and what an exception leaks is unspecified.
 * No pair spans the draining of a pool unless it is guarded, and a call with `clang.arc.attachedcall` is left as it is.
 * Cost: a bounded search from each retain, in a few rounds. It may split edges.
 */
import { alwaysContinues, type BlockOrder, blockOrder } from "@wyrm/analyses";
import type { CallInstruction, Change, Instruction, IrFunction, ModulePass, PassContext, Value } from "@wyrm/ir-core";
import { AcquireSinking } from "../elide/pairs/acquire-release.ts";
import { type Counting, eraseOperation, repeatOperation } from "../elide/pairs/counting.ts";
import { cancelReleaseAcquire } from "../elide/pairs/release-acquire.ts";
import { hasIrregularFlow } from "../model/eligibility.ts";
import { earlyRewrites, returnAsReceived } from "./hand-overs.ts";
import { isImmortal, isInert, References } from "./references.ts";
import { IMPRECISE, isImprecise, mayLowerCounts, runtimeNameOf, upgradeSpellings } from "./runtime-calls.ts";
import { Span } from "./span.ts";

/** Deleting a release may let a pair around it go, so the search is repeated. */
const MOST_ROUNDS = 8;

export const objcArc: ModulePass = {
  name: "objc-arc",
  unit: "module",
  run(module, context) {
    const upgraded = upgradeSpellings(module);
    if (upgraded > 0) context.count("old spellings upgraded", upgraded);
    let change: Change = upgraded > 0 ? "instructions" : "none";
    if (!module.functions.some(({ name }) => name.startsWith("llvm.objc."))) return change;
    for (const fn of module.functions) {
      if (fn.isDeclaration || fn.attributes.fn.has("optnone")) continue;
      const made = new FunctionOptimizer(fn, context).run();
      if (made !== "none" && change !== "cfg") change = made;
    }
    return change;
  },
};

class FunctionOptimizer {
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly order: BlockOrder;
  private references = new References();
  private edits = 0;

  constructor(fn: IrFunction, context: PassContext) {
    this.fn = fn;
    this.context = context;
    this.order = context.analyses.get(blockOrder, fn);
  }

  run(): Change {
    if (this.runtimeCalls().length === 0) return "none";
    for (const rewrite of earlyRewrites) this.rewriteAll(rewrite);
    if (!hasIrregularFlow(this.fn)) this.rewriteAll((call) => this.releaseBeforeJoin(call));
    for (let round = 0, before = -1; round < MOST_ROUNDS && this.edits !== before; round++) {
      before = this.edits;
      const releases = this.releasesByRoot();
      // Inner pairs go first, while the outer ones are there to guard them.
      for (const call of this.runtimeCalls().reverse()) {
        if (call.parent !== null && runtimeNameOf(call) === "retain") this.deletePair(call, releases);
      }
    }
    this.rewriteAll(returnAsReceived);
    const change = this.applyGeneralRules();
    return change === "none" && this.edits > 0 ? "instructions" : change;
  }

  private runtimeCalls(): CallInstruction[] {
    return this.order.reversePostOrder.flatMap((block) =>
      [...block].filter((at): at is CallInstruction => runtimeNameOf(at) !== null),
    );
  }

  private count(statistic: string): void {
    this.context.count(statistic);
    this.edits++;
  }

  private rewriteAll(rewrite: (call: CallInstruction, references: References) => string | null): void {
    for (const call of this.runtimeCalls()) {
      const statistic = call.parent === null ? null : rewrite(call, this.references);
      if (statistic !== null) this.count(statistic);
    }
    // A rewrite may have replaced a root.
    this.references = new References();
  }

  /** The release of a phi that is null on some edges and is not used is made on the other edges. */
  private releaseBeforeJoin(release: CallInstruction): string | null {
    const { references, order } = this;
    const phi = runtimeNameOf(release) === "release" ? references.rootOf(release.operands[0]!) : null;
    if (phi?.kind !== "instruction" || phi.opcode !== "phi" || !isImprecise(release)) return null;
    const inputs = phi.incoming.filter(({ value }) => !isInert(references.rootOf(value)));
    if (inputs.length === phi.incoming.length || inputs.some(({ block }) => block.last!.opcode !== "br")) return null;
    if (inputs.some(({ block }) => block.successors.length > 1)) return null;
    const span = Span.from(phi, phi, references, order);
    if (span === null || span.use !== null || span.obstacle !== null || span.starts.size > 1) return null;
    if (span.releases.size > 1 || !span.releases.has(release)) return null;
    for (const { value, block } of inputs) repeatOperation(release, value, block.last!);
    eraseOperation(release);
    return "releases of null avoided";
  }

  private releasesByRoot(): Map<Value, Instruction[]> {
    const releases = new Map<Value, Instruction[]>();
    for (const call of this.runtimeCalls()) {
      if (runtimeNameOf(call) !== "release") continue;
      const root = this.references.rootOf(call.operands[0]!);
      if (releases.get(root)?.push(call) === undefined) releases.set(root, [call]);
    }
    return releases;
  }

  private deletePair(retain: CallInstruction, releases: Map<Value, Instruction[]>): void {
    const root = this.references.rootOf(retain.operands[0]!);
    const span = releases.has(root) ? Span.from(retain, root, this.references, this.order) : null;
    if (span === null) return;
    const areImprecise = [...span.releases].every(isImprecise);
    if (span.lowering === null) this.count("pairs deleted with nothing between");
    else if (isImmortal(root) || span.isGuarded) this.count("guarded pairs deleted");
    else if (areImprecise && span.obstacle === null) this.count("pairs deleted after the last use");
    else return;
    for (const operation of [...span.starts, ...span.releases]) eraseOperation(operation);
    if (!areImprecise) makePrecise(releases.get(root)!);
  }

  private applyGeneralRules(): Change {
    const { fn, context, references } = this;
    const changeOf = (at: Instruction): 1 | -1 | 0 => {
      const name = runtimeNameOf(at);
      return name === "retain" ? 1 : name === "release" ? -1 : 0;
    };
    const counting: Counting = {
      changeOf,
      rootOf: (reference) => references.rootOf(reference),
      // A unit that goes to the pool, to the caller or into a slot must have been taken.
      mayLower: (at, root) => mayLowerCounts(at) || runtimeNameOf(at) !== null || references.stores(at, root),
      finishes: (at) => changeOf(at) > 0 || (runtimeNameOf(at) === null && alwaysContinues(at)),
    };
    const releases = [...this.releasesByRoot().values()];
    const precise = releases.map((ofRoot) => ofRoot.filter((release) => !isImprecise(release)));
    if (cancelReleaseAcquire(fn, counting, context.analyses))
      this.count("functions with releases cancelled by retains");
    const change = new AcquireSinking(fn, counting, context.analyses).apply();
    if (change !== "none") this.count("functions with retains put off");
    for (const [index, ofRoot] of releases.entries()) {
      if (precise[index]!.some(({ parent }) => parent === null)) makePrecise(ofRoot);
    }
    context.analyses.invalidate(fn, change);
    return change;
  }
}

/** When a precise release goes, another release of the object takes over its promise. Empties the list. */
function makePrecise(releases: Instruction[]): void {
  for (const release of releases.splice(0)) if (release.parent !== null) release.setMetadata(IMPRECISE, null);
}
