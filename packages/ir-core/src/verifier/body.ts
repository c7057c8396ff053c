/**
 * The one walk over a function's body. It checks where each instruction stands and where its operands come from,
 * and hands it to the rules of its opcode. Rules that relate distant instructions (exception handling, convergence,
 * tokens) get a walk of their own, in the few functions where this one has met a reason for it.
 */
import type { BasicBlock } from "../block.ts";
import { ConstantInt } from "../constants/constants.ts";
import type { IrFunction } from "../function.ts";
import { FLAG_MASK, RawInstruction, rawInstruction } from "../instructions/instruction.ts";
import type { Extras } from "../instructions/instruction-core.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { Opcode } from "../instructions/opcodes.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { CallChecker } from "./calls.ts";
import { addressWidthProblem } from "./constants.ts";
import { PhiChecker, terminatorProblem } from "./control-flow.ts";
import { DominatorTree } from "./dominator-tree.ts";
import { checkExceptionHandling } from "./exceptions.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { isSwiftError, memoryProblem, swiftErrorUseProblem } from "./memory.ts";
import { flagsProblem, operationProblem } from "./operations.ts";
import { isSized } from "./type-traits.ts";
import type { Verification } from "./verification.ts";
import { typeName, valueName } from "./wording.ts";

const EXCEPTIONAL_ENDS: readonly Opcode[] = ["invoke", "resume", "catchret", "cleanupret"];

export class BodyChecker {
  private readonly verification: Verification;
  private readonly log: FaultLog;
  private readonly calls: CallChecker;
  private readonly phis = new PhiChecker();
  /** By value id: the number of the last function in which the walk has passed an instruction with that id. */
  private passed = new Int32Array(0);
  private functionNumber = 0;
  /** What needs the flow graph. Many functions have nothing that does, and it is cheaper to build after the walk. */
  private readonly farUsers: RawInstruction[] = [];
  private readonly farIndices: number[] = [];
  private readonly pendingPhis: RawInstruction[] = [];
  /** The pads, and the instructions that unwind or leave a pad. */
  private exceptional: RawInstruction[] = [];
  private hasRestrictedArguments = false;

  constructor(verification: Verification) {
    this.verification = verification;
    this.log = verification.log;
    this.calls = new CallChecker(verification);
  }

  check(fn: IrFunction): void {
    const { entry } = fn;
    if (entry === null) return;
    if (this.passed.length < fn.valueIdLimit) this.passed = new Int32Array(2 * fn.valueIdLimit);
    this.functionNumber++;
    this.hasRestrictedArguments = fn.attributes.fn.has("naked") || fn.arguments.some(isSwiftError);
    this.verification.debugInfo.enter(fn);
    for (let block: BasicBlock | null = entry; block !== null; block = block.next) this.checkBlock(block, fn, entry);
    if (this.farUsers.length > 0 || this.pendingPhis.length > 0) this.checkFlow(fn);
    if (this.exceptional.length > 0) {
      checkExceptionHandling(fn, this.exceptional, this.log);
      this.exceptional = [];
    }
    this.calls.finishFunction(fn);
  }

  private checkFlow(fn: IrFunction): void {
    const { log, farUsers, farIndices, pendingPhis } = this;
    const tree = new DominatorTree(fn);
    for (const phi of pendingPhis) log.report(this.phis.problem(phi, tree.graph), phi.sourceOffset);
    for (let i = 0; i < farUsers.length; i++) {
      log.report(availabilityProblem(farUsers[i]!.instruction, farIndices[i]!, fn, tree), farUsers[i]!.sourceOffset);
    }
    farUsers.length = farIndices.length = pendingPhis.length = 0;
  }

  private checkBlock(block: BasicBlock, fn: IrFunction, entry: BasicBlock): void {
    const { log } = this;
    log.offset = -1;
    for (let at = block.first; at !== null; at = at.next) {
      const instruction = rawInstruction(at);
      log.offset = instruction.sourceOffset;
      this.checkOperands(instruction, block, fn, entry);
      log.report(this.typesProblem(instruction) ?? this.opcodeProblem(instruction, fn));
      if ((instruction.flagBits & FLAG_MASK) !== 0) log.report(flagsProblem(instruction));
      if (instruction.extras !== null) this.checkExtras(instruction, instruction.extras);
      this.passed[instruction.id] = this.functionNumber;
    }
    if (block.terminator === null) log.report(`${valueName(block)} must end in a terminator, such as ret or br`);
  }

  private checkOperands(user: RawInstruction, block: BasicBlock, fn: IrFunction, entry: BasicBlock): void {
    const { operands } = user;
    const isPhi = user.info.opcode === "phi";
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index]!;
      if (operand instanceof RawInstruction) {
        const home = operand.parent;
        // The commonest cases, which need no tree: made earlier in this block, or in the entry block.
        const isAtHand =
          ((home === block && !isPhi) || (home === entry && !operand.info.isTerminator)) &&
          this.passed[operand.id] === this.functionNumber;
        if (!isAtHand) {
          this.farUsers.push(user);
          this.farIndices.push(index);
        }
        if (operand.isSwiftError) this.log.report(swiftErrorUseProblem(user, index));
      } else if (!(operand instanceof ConstantInt) || operand.type.context !== fn.module.context) {
        this.log.report(this.otherOperandProblem(operand, user, index, fn));
      }
    }
  }

  private otherOperandProblem(operand: Value, user: RawInstruction, index: number, fn: IrFunction): Problem {
    switch (operand.kind) {
      case "block":
        if (operand.parent !== fn) return strangerProblem(operand, operand.parent);
        return operand.previous === null && user.info.isTerminator ? "nothing may branch to the entry block" : null;
      case "argument":
        if (operand.parent !== fn) return strangerProblem(operand, operand.parent);
        if (!this.hasRestrictedArguments) return null;
        if (fn.attributes.fn.has("naked")) return `a naked function cannot use ${valueName(operand)}`;
        return isSwiftError(operand) ? swiftErrorUseProblem(user, index) : null;
      case "function":
        if (!mayNameIntrinsic(user, index, operand)) return this.verification.constants.problem(operand);
        return this.verification.constants.membershipProblem(operand);
      case "asm":
        return isCallee(user, index) ? null : "inline assembly can only be called";
      case "metadata":
        if (user.info.form !== "call" && !user.info.isPad) return `${user.opcode} cannot take metadata as an operand`;
        this.verification.metadata.visitOperand(operand.content, fn);
        return null;
      case "instruction":
        return null;
      default:
        return this.verification.constants.problem(operand);
    }
  }

  private typesProblem({ type, detail, name, info }: RawInstruction): Problem {
    const { types, module } = this.verification;
    if (type === module.context.void) {
      if (name !== "") return `${info.opcode} gives no value here, so it cannot be named`;
    } else {
      const problem = types.resultProblem(type);
      if (problem !== null) return problem;
    }
    return detail === null || Array.isArray(detail) ? null : types.problem(detail as Type);
  }

  private opcodeProblem(instruction: RawInstruction, fn: IrFunction): Problem {
    const { info, type, operands, detail } = instruction;
    if (info.isTerminator) this.log.report(terminatorProblem(instruction, fn));
    if (info.isPad || (info.isTerminator && EXCEPTIONAL_ENDS.includes(info.opcode))) this.exceptional.push(instruction);
    switch (info.opcode) {
      case "call":
      case "invoke":
      case "callbr":
        this.calls.check(instruction, fn);
        return null;
      case "load":
      case "store":
      case "alloca":
      case "fence":
      case "cmpxchg":
      case "atomicrmw":
        return memoryProblem(instruction, fn.module);
      case "phi":
        this.pendingPhis.push(instruction);
        return null;
      case "ptrtoaddr":
        return (
          operationProblem("ptrtoaddr", type, operands) ??
          addressWidthProblem(operands[0]!.type, type, fn.module.dataLayout)
        );
      case "br":
      case "ret":
        return null;
      case "getelementptr":
        if (operands.length === 1 && !isSized(detail as Type)) return `${typeName(detail as Type)} has no size`;
        return operationProblem(info.opcode, type, operands, detail);
      default:
        return operationProblem(info.opcode, type, operands, detail);
    }
  }

  private checkExtras(instruction: RawInstruction, extras: Extras): void {
    const { attributes, debugLocation, attachments, debugRecords } = extras;
    const { attachments: rules, metadata, debugInfo } = this.verification;
    if (instruction.info.form !== "call" && !attributes.isEmpty) this.verification.attributes.checkValue(instruction);
    for (let i = 0; i < debugRecords.length; i++) debugInfo.checkRecord(debugRecords[i]!, instruction);
    if (debugLocation !== null) debugInfo.checkLocation(debugLocation);
    for (let i = 0; i < attachments.length; i++) {
      const { kind, node } = attachments[i]!;
      metadata.visit(node, kind === "llvm.loop");
      if (node.module !== this.verification.module) continue;
      if (kind === "llvm.loop") debugInfo.checkLoop(node);
      else if (kind === "DIAssignID") debugInfo.checkAssignment(instruction, node);
      else this.log.report(rules.problem(instruction, kind, node));
    }
  }
}

function availabilityProblem(user: Instruction, index: number, fn: IrFunction, tree: DominatorTree): Problem {
  const value = user.operands[index] as Instruction;
  if (value.function !== fn) return strangerProblem(value, value.function);
  if (tree.dominatesUse(value, { user, index })) return null;
  if (value === user && user.opcode !== "phi") return `${valueName(value)} uses itself, which only a phi may do`;
  return `${valueName(value)} is not defined on every path to this use`;
}

function strangerProblem(value: Value, home: IrFunction | null): string {
  return `${valueName(value)} ${home === null ? "is in no function" : `belongs to ${valueName(home)}`}, but is used here`;
}

function isCallee(user: RawInstruction, index: number): boolean {
  return user.info.form === "call" && index === user.operands.length - 1;
}

function mayNameIntrinsic(user: RawInstruction, index: number, fn: IrFunction): boolean {
  if (isCallee(user, index)) return true;
  if (user.info.form !== "call" || index < user.argumentCount || !fn.name.startsWith("llvm.objc.")) return false;
  return user.bundles.some(({ tag, values }) => tag === "clang.arc.attachedcall" && values[0] === fn);
}
