/** Finds the constants and the edges that can run, by assuming the best until it is shown false. */
import { intrinsicOf, isWellDefined } from "@wyrm/analyses";
import {
  type BasicBlock,
  type Constant,
  type DataLayout,
  type Instruction,
  type IrFunction,
  isCall,
  isConstant,
  type Value,
} from "@wyrm/ir-core";
import { sameItems } from "@wyrm/ir-core/internal";
import { destinationFor, isChoice } from "../../edits/cfg.ts";
import { simplifyInstruction } from "../../simplify/simplify.ts";

/** What is known of a value. It only falls: from unseen through poison, `undef` and a constant to varying. */
type State = "unseen" | Constant | "varying";
/** Where a block may go. It only ever grows. */
type Exit = "nowhere" | BasicBlock | "anywhere";

function meet(a: State, b: State): State {
  if (a === b || b === "unseen") return a;
  if (a === "unseen") return b;
  if (a === "varying" || b === "varying") return "varying";
  if (a.kind === "poison" || (a.kind === "undef" && isWellDefined(b))) return b;
  return b.kind === "poison" || (b.kind === "undef" && isWellDefined(a)) ? a : "varying";
}

export class Solver {
  /** The blocks that can run, each after its dominators. */
  readonly liveBlocks = new Set<BasicBlock>();
  private readonly layout: DataLayout;
  /** By instruction id. */
  private readonly states: State[];
  /** By block id. A block goes nowhere until it has been visited. */
  private readonly exits: Exit[];
  private readonly changed: Instruction[] = [];

  constructor(fn: IrFunction) {
    this.layout = fn.module.dataLayout;
    this.states = new Array<State>(fn.valueIdLimit).fill("unseen");
    this.exits = new Array<Exit>(fn.blockIdLimit).fill("nowhere");
    this.liveBlocks.add(fn.entry!);
    for (const block of this.liveBlocks) {
      for (let at = block.firstNonPhi; at !== null; at = at.next) this.visit(at);
      this.propagate();
    }
  }

  constantOf(value: Value): Constant | null {
    const state = this.stateOf(value);
    return typeof state === "string" ? null : state;
  }

  /** The only block that a live block can go to, if its condition is a constant. */
  soleTargetOf(block: BasicBlock): BasicBlock | null {
    const exit = this.exits[block.id]!;
    return typeof exit === "string" ? null : exit;
  }

  private stateOf(value: Value): State {
    return value.kind === "instruction" ? this.states[value.id]! : isConstant(value) ? value : "varying";
  }

  private lower(instruction: Instruction, state: State): void {
    const old = this.states[instruction.id]!;
    const lowered = meet(old, state);
    this.states[instruction.id] = lowered;
    // A definition is visited before its users, so none has looked at it while it was unseen.
    if (lowered !== old && old !== "unseen") this.changed.push(instruction);
  }

  private propagate(): void {
    for (let value = this.changed.pop(); value !== undefined; value = this.changed.pop()) {
      for (const { user, index } of value.uses) {
        if (user.opcode === "phi") this.visitInput(user, index);
        else if (this.exits[user.parent!.id] !== "nowhere") this.visit(user);
      }
    }
  }

  /** A phi takes in one input at a time, so that a wide one is never gone through again. */
  private visitInput(phi: Instruction, index: number): void {
    const exit = this.exits[(phi.operands[index + 1] as BasicBlock).id];
    if (exit === "anywhere" || exit === phi.parent) this.lower(phi, this.stateOf(phi.operands[index]!));
  }

  private visit(instruction: Instruction): void {
    if (this.states[instruction.id] !== "varying") this.lower(instruction, this.evaluate(instruction));
    if (instruction.isTerminator) this.leave(instruction.parent!, instruction);
  }

  private evaluate(instruction: Instruction): State {
    if (instruction.type.kind === "void" || (isCall(instruction) && intrinsicOf(instruction) === null))
      return "varying";
    const stated = instruction.operands;
    const operands = stated.map((operand) => this.constantOf(operand) ?? operand);
    // Where nothing has been learned, there is only what `instsimplify` finds.
    if (sameItems(operands, stated) && !stated.every(isConstant)) return "varying";
    const result = simplifyInstruction(instruction, this.layout, operands);
    return isConstant(result) ? result : "varying";
  }

  private leave(block: BasicBlock, terminator: Instruction): void {
    const old = this.exits[block.id]!;
    if (old === "anywhere") return;
    const condition = isChoice(terminator) ? this.constantOf(terminator.operands[0]!) : null;
    const target = condition && destinationFor(terminator, condition);
    if (target === old) return;
    const exit = target !== null && old === "nowhere" ? target : "anywhere";
    this.exits[block.id] = exit;
    for (const successor of exit === "anywhere" ? terminator.successors : [exit]) this.liveBlocks.add(successor);
    for (const { user, index } of block.uses) if (user.opcode === "phi") this.visitInput(user, index - 1);
  }
}
