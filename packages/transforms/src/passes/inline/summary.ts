/** What the inliner needs to know of a function's body, whoever calls it. */
import { intrinsicOf, mayThrow } from "@wyrm/analyses";
import { hasCallAttribute, isMustTail, returnsTwice } from "@wyrm/analyses/internal";
import {
  type Analysis,
  type AnyCallInstruction,
  type Instruction,
  type IrFunction,
  isCall,
  type Type,
  type Value,
} from "@wyrm/ir-core";

export interface Summary {
  size: number;
  /** Why the body cannot run in another function's frame, or null. */
  obstacle: string | null;
  /** The type of its `landingpad`s and `resume`s, on which a function must agree with itself. */
  exceptionType: Type | null;
  /** Whether it calls an intrinsic that may throw. Few of those can be invoked. */
  hasThrowingIntrinsic: boolean;
  /** Whether it makes a call whose way of passing values depends on the target's features. */
  passesVectors: boolean;
  isRecursive: boolean;
  /** The allocas whose lifetimes are marked already. */
  readonly markedAllocas: Set<Value>;
}

/** Intrinsics that mean something of the very function that calls them. */
const FRAME_BOUND =
  /^llvm\.(va_start|localescape|localaddress|gcroot|icall\.|coro\.|seh\.|eh\.(?!typeid)|experimental\.(deoptimize|guard|convergence|gc\.statepoint))/;

export const summary: Analysis<Summary> = {
  compute(fn) {
    const facts: Summary = {
      size: 0,
      obstacle: null,
      exceptionType: null,
      hasThrowingIntrinsic: false,
      passesVectors: false,
      isRecursive: false,
      markedAllocas: new Set(),
    };
    for (let block = fn.entry; block !== null; block = block.next) {
      if (block.hasAddressTaken) facts.obstacle ??= "the address of one of its blocks is taken";
      for (let at = block.first; at !== null; at = at.next) note(at, fn, facts);
    }
    return facts;
  },
};

function note(instruction: Instruction, fn: IrFunction, facts: Summary): void {
  const { opcode } = instruction;
  facts.size++;
  if (opcode === "landingpad") facts.exceptionType = instruction.type;
  else if (opcode === "resume") facts.exceptionType = instruction.operands[0]!.type;
  else if (instruction.isPad) facts.obstacle ??= "it has funclets";
  else if (opcode === "indirectbr" || opcode === "callbr") facts.obstacle ??= `it uses ${opcode}`;
  if (!isCall(instruction)) return;

  facts.obstacle ??= obstacleIn(instruction, fn);
  const { callee, functionType } = instruction;
  if (callee === fn) facts.isRecursive = true;
  if (callee.kind === "function" && callee.isIntrinsic) {
    facts.hasThrowingIntrinsic ||= opcode === "call" && mayThrow(instruction);
    if (intrinsicOf(instruction)?.startsWith("llvm.lifetime.")) facts.markedAllocas.add(instruction.operands[0]!);
  } else {
    facts.passesVectors ||=
      mayHoldVector(functionType.result) || instruction.operands.some(({ type }) => mayHoldVector(type));
  }
}

function mayHoldVector({ kind }: Type): boolean {
  return kind === "vector" || kind === "struct" || kind === "array";
}

function obstacleIn(call: AnyCallInstruction, fn: IrFunction): string | null {
  const { callee } = call;
  if (isMustTail(call)) return "it makes a musttail call";
  if (callee.kind === "function" && callee.isIntrinsic && FRAME_BOUND.test(callee.name))
    return `it calls ${callee.name}`;
  if (returnsTwice(call)) return "it makes a call that returns twice";
  if (hasCallAttribute(call, "noduplicate")) return "it makes a call that must not be duplicated";
  const hidesConvergence = !fn.attributes.fn.has("convergent") && hasCallAttribute(call, "convergent");
  return hidesConvergence ? "it is not convergent, but makes a convergent call" : null;
}
