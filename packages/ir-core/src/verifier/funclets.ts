/**
 * The nesting of `catchswitch`, `catchpad` and `cleanuppad`. Each names the pad that it is within, so together they
 * form a tree under `none`. An exception may leave any number of pads but enter only one, and all exceptions that
 * leave one pad must go to one place.
 */
import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";
import { type RawInstruction, rawInstruction } from "../instructions/instruction.ts";
import { type Instruction, isCall } from "../instructions/instruction-types.ts";
import type { Value } from "../values.ts";
import { bundleValue, hasFunctionAttribute, isFuncletPad, producerOf } from "./bundles.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { valueName } from "./wording.ts";

export function isNone(value: Value): boolean {
  return value.kind === "zero" && value.type.kind === "token";
}

/** Finds the pad that a block starts with, without passing its phis again for each edge. */
export class PadFinder {
  private readonly afterPhis = new Map<BasicBlock, Instruction | null>();

  padOf(block: BasicBlock): Instruction | null {
    let { first } = block;
    if (first?.opcode === "phi") {
      if (!this.afterPhis.has(block)) this.afterPhis.set(block, block.firstNonPhi);
      first = this.afterPhis.get(block) ?? null;
    }
    return first?.isPad ? first : null;
  }
}

class Funclet {
  /** Null for the root, which stands for the function and for its caller. */
  readonly pad: RawInstruction | null;
  parent: Funclet | null = null;
  readonly children: Funclet[] = [];
  /** Its number in preorder, or -1 if the root does not lead to it, and how many it holds, itself included. */
  number = -1;
  size = 1;
  /** Where exceptions that leave it go. */
  exit: Funclet | null = null;

  constructor(pad: RawInstruction | null) {
    this.pad = pad;
  }

  holds({ number }: Funclet): boolean {
    return this.number <= number && number < this.number + this.size;
  }
}

export function checkFunclets(
  fn: IrFunction,
  instructions: readonly RawInstruction[],
  pads: PadFinder,
  log: FaultLog,
): void {
  const root = new Funclet(null);
  const funclets = new Map<Value | null, Funclet>();
  for (const pad of instructions)
    if (pad.isPad && pad.opcode !== "landingpad") funclets.set(pad.instruction, new Funclet(pad));
  const order = arrange(root, funclets);
  for (const { number, pad } of funclets.values()) {
    if (number >= 0) continue;
    log.report(`this ${pad!.opcode} is within itself, or within a pad that is`, pad!.sourceOffset);
    return;
  }

  for (const instruction of instructions) {
    const source = sourceOf(instruction);
    if (source === null) continue;
    const from = funclets.get(source ?? null) ?? root;
    const destination = instruction.unwindDestination;
    const to = destination === null ? root : destination.kind === "block" && funclets.get(pads.padOf(destination));
    if (to) log.report(unwindProblem(instruction, from, to), instruction.sourceOffset);
  }
  // Inner pads first: what leaves a cleanup, or a catchswitch for a pad, may leave the pad around it too.
  for (const funclet of order.toReversed()) {
    const { pad, parent, exit } = funclet;
    if (pad === null || exit === null) continue;
    if (pad.opcode === "catchpad") {
      if (exit !== parent!.exit) log.report("a catchpad must unwind to where its catchswitch does", pad.sourceOffset);
    } else if (pad.opcode === "cleanuppad" || exit !== root) {
      log.report(leave(parent!, exit), pad.sourceOffset);
    }
  }
  checkSiblingCycles(order, log);
  checkPadUsers(fn, log);
}

/** Links the tree, and gives it in preorder. */
function arrange(root: Funclet, funclets: ReadonlyMap<Value | null, Funclet>): Funclet[] {
  for (const funclet of funclets.values()) {
    funclet.parent = funclets.get(funclet.pad!.pad) ?? root;
    funclet.parent.children.push(funclet);
  }
  const order: Funclet[] = [];
  for (const pending = [root]; pending.length > 0; ) {
    const funclet = pending.pop()!;
    funclet.number = order.push(funclet) - 1;
    for (const child of funclet.children) pending.push(child);
  }
  for (const { parent, size } of order.toReversed()) if (parent !== null) parent.size += size;
  return order;
}

/** The pad in which an instruction's exception arises: undefined if in none, and null if it raises none. */
function sourceOf(instruction: RawInstruction): Value | undefined | null {
  switch (instruction.opcode) {
    case "invoke": {
      const isHarmless = instruction.calledFunction?.isIntrinsic && !becomesCall(instruction.instruction);
      const pad = bundleValue(instruction, "funclet");
      return pad === undefined && isHarmless && hasFunctionAttribute(instruction, "nounwind") ? null : pad;
    }
    case "cleanupret":
      return instruction.pad;
    case "catchswitch":
      return instruction.instruction;
    default:
      return null;
  }
}

function unwindProblem(instruction: RawInstruction, from: Funclet, to: Funclet): Problem {
  if (to.parent !== null) {
    const name = valueName(to.pad!.parent!);
    if (to.holds(from)) return `${name} cannot handle an exception that arises within it`;
    if (!to.parent.holds(from)) return `unwinding to ${name} would enter more than one pad`;
    if (to.parent === from && instruction.opcode === "cleanupret")
      return `cleanupret must leave its pad, but ${name} is within it`;
  }
  return leave(from, to);
}

/** Notes that an exception in `funclet` goes to `to`. */
function leave(funclet: Funclet, to: Funclet): Problem {
  if (funclet.pad === null || to.parent === funclet) return null;
  funclet.exit ??= to;
  return funclet.exit === to
    ? null
    : `the exceptions that leave ${valueName(funclet.pad.instruction)} must all go to one place`;
}

function checkSiblingCycles(order: readonly Funclet[], log: FaultLog): void {
  const reachedFrom = new Map<Funclet, Funclet>();
  for (const start of order) {
    let at: Funclet | null = start;
    for (; at !== null && !reachedFrom.has(at); at = at.exit?.parent === at.parent ? at.exit : null) {
      reachedFrom.set(at, start);
    }
    if (at !== null && at.exit !== at && reachedFrom.get(at) === start) {
      log.report("pads cannot handle each other's exceptions", at.pad!.sourceOffset);
    }
  }
}

/** Whether it calls an intrinsic that ends as a call of the Objective-C runtime. */
function becomesCall(instruction: Instruction): boolean {
  return /^llvm\.objc\.(?!arc\.|clang\.)/.test(producerOf(instruction));
}

const PAD_USERS: readonly string[] = ["call", "invoke", "cleanuppad", "catchswitch", "cleanupret", "catchret"];

function checkPadUsers(fn: IrFunction, log: FaultLog): void {
  const inFunclet = blocksInFunclets(fn);
  for (const instruction of fn.instructions()) {
    const { opcode, operands, parent, sourceOffset } = instruction;
    if (!PAD_USERS.includes(opcode) && operands.some(isFuncletPad)) {
      log.report(`${opcode} cannot use the token of a catchpad or cleanuppad`, sourceOffset);
    }
    if (!isCall(instruction) || !inFunclet.has(parent!) || !becomesCall(instruction)) continue;
    if (bundleValue(rawInstruction(instruction), "funclet") === undefined) {
      log.report(`within a funclet, a call of ${valueName(instruction.callee)} needs a "funclet" bundle`, sourceOffset);
    }
  }
}

const FUNCLET_ENDS: readonly string[] = ["catchret", "cleanupret", "catchswitch"];

function blocksInFunclets(fn: IrFunction): Set<BasicBlock> {
  const blocks = new Set(fn.blocks.filter(({ firstNonPhi }) => firstNonPhi !== null && isFuncletPad(firstNonPhi)));
  for (const { terminator } of blocks) {
    if (terminator === null || FUNCLET_ENDS.includes(terminator.opcode)) continue;
    const successors = terminator.opcode === "invoke" ? [terminator.normalDestination] : terminator.successors;
    for (const successor of successors) if (successor.kind === "block") blocks.add(successor);
  }
  return blocks;
}
