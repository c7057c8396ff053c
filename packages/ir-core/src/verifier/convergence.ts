/**
 * The rules of convergence control tokens, for a function that has any. Those about cycles are applied to natural
 * loops, and regions are followed along the dominator tree, so a fault that shows only in an irreducible cycle or
 * on one side of a join goes unreported.
 */
import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";
import { type RawInstruction, rawInstruction } from "../instructions/instruction.ts";
import { isCall } from "../instructions/instruction-types.ts";
import type { Value } from "../values.ts";
import { bundleValue, CONVERGENCE_INTRINSICS, hasFunctionAttribute, producerOf } from "./bundles.ts";
import { DominatorTree } from "./dominator-tree.ts";
import type { FaultLog, Problem } from "./faults.ts";

/** The tokens whose regions are open, innermost first. */
interface Region {
  readonly token: Value;
  readonly outer: Region | null;
}

export function checkConvergence(fn: IrFunction, log: FaultLog): void {
  const tree = new DominatorTree(fn);
  for (const block of fn.blocks) checkPlacement(block, fn, log);
  const loops = findLoops(tree);
  const regionsAfter = new Map<BasicBlock | null, Region | null>();
  for (const block of tree.preorder) {
    let open = regionsAfter.get(tree.immediateDominator(block)) ?? null;
    for (const instruction of block) {
      if (!isCall(instruction)) continue;
      const call = rawInstruction(instruction);
      const token = bundleValue(call, "convergencectrl");
      if (token?.kind === "instruction" && token.parent !== null && controlOf(token) !== null) {
        log.offset = call.sourceOffset;
        let region = open;
        while (region !== null && region.token !== token) region = region.outer;
        if (region === null) log.report("the regions of convergence tokens must nest, but this token's has ended");
        else log.report(loopProblem(call, token.parent, loops, tree));
        open = region ?? open;
      }
      if (controlOf(instruction) !== null) open = { token: instruction, outer: open };
    }
    regionsAfter.set(block, open);
  }
}

/** `entry`, `anchor` or `loop`, if the value is the token of one. */
function controlOf(value: Value): string | null {
  const name = producerOf(value);
  return name.startsWith(CONVERGENCE_INTRINSICS) ? name.slice(CONVERGENCE_INTRINSICS.length) : null;
}

function checkPlacement(block: BasicBlock, fn: IrFunction, log: FaultLog): void {
  let isFirst = true;
  for (const instruction of block) {
    if (!isCall(instruction)) continue;
    const call = rawInstruction(instruction);
    const control = controlOf(instruction);
    const hasToken = bundleValue(call, "convergencectrl") !== undefined;
    const isConvergent = control !== null || hasFunctionAttribute(call, "convergent");
    log.offset = call.sourceOffset;
    if (control !== null) {
      const flaw = controlFlaw(control, hasToken, isFirst, block, fn);
      log.report(flaw && `@${CONVERGENCE_INTRINSICS}${control} ${flaw}`);
    } else if (hasToken && !isConvergent) {
      log.report("only a 'convergent' call may have a convergence token");
    } else if (isConvergent && !hasToken) {
      log.report("this function uses convergence tokens, so each 'convergent' call needs one");
    }
    isFirst &&= !isConvergent;
  }
}

function controlFlaw(control: string, hasToken: boolean, isFirst: boolean, block: BasicBlock, fn: IrFunction): Problem {
  if (hasToken !== (control === "loop")) return hasToken ? "cannot take a token" : "needs a token";
  if (control !== "anchor" && !isFirst) return "must be the first convergent call in its block";
  if (control !== "entry") return null;
  if (!fn.attributes.fn.has("convergent")) return "is for 'convergent' functions";
  return block === fn.entry ? null : "belongs in the entry block";
}

interface Loops {
  readonly headers: Set<BasicBlock>;
  /** The header of the innermost loop around each block, not counting a loop that the block itself heads. */
  readonly enclosing: Map<BasicBlock, BasicBlock>;
}

/** Inner loops are found first, and each is then passed over in one step. */
function findLoops(tree: DominatorTree): Loops {
  const loops: Loops = { headers: new Set(), enclosing: new Map() };
  const outermost = new Map<BasicBlock, BasicBlock>();
  for (const header of tree.preorder.toReversed()) {
    const pending = tree.graph.predecessorsOf(header).filter((source) => tree.dominates(header, source));
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (!tree.isReachable(block)) continue;
      loops.headers.add(header);
      const known = outermost.get(block);
      if (block === header || known === header) continue;
      outermost.set(block, header);
      if (known !== undefined) {
        pending.push(known);
      } else {
        loops.enclosing.set(block, header);
        for (const source of tree.graph.predecessorsOf(block)) pending.push(source);
      }
    }
  }
  return loops;
}

function loopProblem(call: RawInstruction, home: BasicBlock, loops: Loops, tree: DominatorTree): Problem {
  const block = call.parent!;
  // The token's block dominates this one, so it is in a loop around this one just if the header dominates it.
  const lacksToken = (header: BasicBlock | undefined): boolean => header !== undefined && !tree.dominates(header, home);
  const isHeart = loops.headers.has(block) && controlOf(call.instruction) === "loop";
  if (!lacksToken(loops.headers.has(block) && !isHeart ? block : loops.enclosing.get(block))) return null;
  return `a convergence token can enter only one loop, through @${CONVERGENCE_INTRINSICS}loop in its header`;
}
