/** The rules of `call`, `invoke` and `callbr`. */
import type { AttributeList } from "../attributes/attributes.ts";
import type { IrFunction } from "../function.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import type { AnyCallInstruction } from "../instructions/instruction-types.ts";
import { stripPointerCasts } from "../intrinsics/pointer-casts.ts";
import { intrinsicCallProblem, intrinsicDeclarationProblem } from "../intrinsics/problems.ts";
import { isNode } from "../metadata/nodes.ts";
import { isConstant, type Value } from "../values.ts";
import { scopeListFlaw } from "./attachments.ts";
import { Role } from "./attributes.ts";
import { bundlesProblem, CONVERGENCE_INTRINSICS } from "./bundles.ts";
import { checkConvergence } from "./convergence.ts";
import type { Problem } from "./faults.ts";
import { conventionName, isForIntrinsics, UNCALLABLE } from "./functions.ts";
import { InlineAsmChecker } from "./inline-asm.ts";
import { isSwiftError } from "./memory.ts";
import { mustTailProblem } from "./tail-calls.ts";
import { isSized } from "./type-traits.ts";
import { firstProblem } from "./verdicts.ts";
import type { Verification } from "./verification.ts";
import { counted, outdated, typeName, valueName } from "./wording.ts";

const INVOKABLE_INTRINSICS =
  /^llvm\.(donothing$|seh\.(try|scope)\.(begin|end)$|coro\.(resume|destroy|await\.suspend\.\w+)$|wasm\.(re)?throw$|experimental\.(patchpoint|gc\.statepoint)\.)/;
const DEBUG_INTRINSICS = /^llvm\.dbg\.(value|declare|assign|label|addr)$/;

/** What every call of one function needs to know about it. */
interface Callee {
  readonly roles: number;
  readonly isIntrinsic: boolean;
  readonly problem: Problem;
  readonly controlsConvergence: boolean;
}

const UNKNOWN_CALLEE: Callee = {
  roles: 0,
  isIntrinsic: false,
  problem: null,
  controlsConvergence: false,
};
/** The roles that `specialArgumentsProblem` and `specialCallProblem` look at. */
const SPECIAL_ROLES =
  Role.immarg | Role.swifterror | Role.inalloca | Role.preallocated | Role.elementtype | Role.speculatable;

export class CallChecker {
  private readonly verification: Verification;
  private readonly callees = new Map<IrFunction, Callee>();
  private readonly assembly = new InlineAsmChecker();
  private controlsConvergence = false;

  constructor(verification: Verification) {
    this.verification = verification;
  }

  check(call: RawInstruction, caller: IrFunction): void {
    const { log, attributes, debugInfo } = this.verification;
    const { callee: target, functionType, operands, argumentCount, bundles } = call;
    const callee = target.kind === "function" ? this.factsOf(target) : UNKNOWN_CALLEE;
    const problem = callee.problem ?? signatureProblem(call, argumentCount, callee.isIntrinsic);
    if (problem !== null) {
      log.report(problem);
      return;
    }
    const roles = attributes.check(call.attributes, functionType, operands, argumentCount);
    if ((roles | callee.roles) & SPECIAL_ROLES) log.report(specialCallProblem(call, roles, callee));
    if (roles & Role.sret && functionType.isVariadic) log.report(variadicResultProblem(call));
    if (call.callingConvention !== 0 && UNCALLABLE.includes(call.callingConvention)) {
      log.report(`nothing can be called with the convention ${conventionName(call.callingConvention)}`);
    }
    if (bundles.length > 0) {
      log.report(bundlesProblem(call, bundles));
      this.controlsConvergence ||= bundles.some(({ tag }) => tag === "convergencectrl");
    }
    if (call.opcode === "callbr") log.report(callBranchProblem(call));
    else if (call.tailKind === "musttail") log.report(mustTailProblem(call, caller));

    if (target.kind === "asm") log.report(this.assembly.problem(call, target));
    else if (callee.isIntrinsic) log.report(this.intrinsicProblem(call, target as IrFunction, callee));
    else if (target.kind === "function" && call.debugLocation === null) debugInfo.checkCallWithoutLocation(target);
  }

  /** Runs the rules that relate the calls of one function to each other. */
  finishFunction(fn: IrFunction): void {
    if (this.controlsConvergence) checkConvergence(fn, this.verification.log);
    this.controlsConvergence = false;
  }

  private factsOf(fn: IrFunction): Callee {
    let callee = this.callees.get(fn);
    if (callee === undefined) {
      const { isIntrinsic, name } = fn;
      callee = {
        roles: this.verification.attributes.rolesOf(fn.attributes),
        isIntrinsic,
        problem: isIntrinsic ? this.declarationProblem(fn) : null,
        controlsConvergence: isIntrinsic && name.startsWith(CONVERGENCE_INTRINSICS),
      };
      this.callees.set(fn, callee);
    }
    return callee;
  }

  private declarationProblem(fn: IrFunction): Problem {
    if (DEBUG_INTRINSICS.test(fn.name)) return outdated(`a call of ${valueName(fn)}`);
    return this.verification.types.problem(fn.valueType) ?? intrinsicDeclarationProblem(fn);
  }

  private intrinsicProblem(call: RawInstruction, fn: IrFunction, callee: Callee): Problem {
    this.controlsConvergence ||= callee.controlsConvergence;
    if (call.opcode === "invoke" && !INVOKABLE_INTRINSICS.test(fn.name)) return `${valueName(fn)} cannot be invoked`;
    for (const operand of call.operands) {
      if (operand.type.kind === "x86_amx" && isConstant(operand)) return "an x86_amx argument cannot be a constant";
    }
    if (fn.name === "llvm.experimental.noalias.scope.decl") return scopeDeclarationProblem(call.left);
    return intrinsicCallProblem(call.instruction as AnyCallInstruction);
  }
}

function scopeDeclarationProblem(argument: Value): Problem {
  const list = argument.kind === "metadata" ? argument.content : null;
  const flaw =
    isNode(list, "tuple") && list.elements.length === 1 ? scopeListFlaw(list.elements) : "must list one scope";
  return flaw && `the argument of a scope declaration ${flaw}`;
}

function signatureProblem(call: RawInstruction, count: number, isIntrinsic: boolean): Problem {
  const { callee, functionType, operands, type } = call;
  const { parameters, result, isVariadic } = functionType;
  if (callee.type.kind !== "pointer") return `only a pointer can be called, not ${typeName(callee.type)}`;
  if (isIntrinsic && call.calledFunction === null) {
    return `the intrinsic ${valueName(callee)} must be called with its own signature, not ${typeName(functionType)}`;
  }
  if (isVariadic ? count < parameters.length : count !== parameters.length) {
    const wanted = `${isVariadic ? "at least " : ""}${counted(parameters.length, "argument")}`;
    return `a call of type ${typeName(functionType)} takes ${wanted}, not ${count}`;
  }
  for (let i = 0; i < count; i++) {
    const given = operands[i]!.type;
    if (i >= parameters.length) {
      if (given.kind === "void") return `argument ${i + 1} has no value`;
    } else if (given !== parameters[i]) {
      return `argument ${i + 1} must have type ${typeName(parameters[i]!)}, not ${typeName(given)}`;
    } else if (!isIntrinsic && given.kind !== "pointer" && given.kind !== "integer") {
      if (isForIntrinsics(given) && given.kind !== "x86_amx") return `only an intrinsic can take ${typeName(given)}`;
      if (isOveraligned(operands[i]!, call)) return `argument ${i + 1} needs more alignment than a call can give`;
    }
  }
  if (type !== result) return `this call gives ${typeName(result)}, not ${typeName(type)}`;
  if (isIntrinsic || type.kind === "void" || type.kind === "pointer" || type.kind === "integer") return null;
  if (isOveraligned(call.instruction, call)) return "the result needs more alignment than a call can give";
  return isForIntrinsics(type) && call.calledFunction === null
    ? `only an intrinsic can return ${typeName(type)}`
    : null;
}

function isOveraligned({ type }: Value, call: RawInstruction): boolean {
  return type.kind !== "float" && isSized(type) && call.function!.module.dataLayout.abiAlign(type) > 2 ** 32;
}

function calleeName({ callee }: RawInstruction): string {
  return callee.kind === "function" ? callee.name : "";
}

function variadicResultProblem(call: RawInstruction): Problem {
  // A statepoint's further arguments are the fixed ones of the call that it wraps.
  if (calleeName(call).startsWith("llvm.experimental.gc.statepoint.")) return null;
  const further = call.attributes.parameters.slice(call.functionType.parameters.length);
  return further.some((set) => set.has("sret")) ? "a variadic argument cannot be 'sret'" : null;
}

function specialCallProblem(call: RawInstruction, roles: number, callee: Callee): Problem {
  const { attributes, callee: target, operands } = call;
  if (roles & Role.speculatable && !(callee.roles & Role.speculatable)) {
    return "a call may be 'speculatable' only if its callee is";
  }
  if (roles & Role.elementtype && !callee.isIntrinsic && target.kind !== "asm") {
    const fixed = attributes.parameters.slice(0, call.functionType.parameters.length);
    if (fixed.some((set) => set.has("elementtype"))) return "'elementtype' is for intrinsics and inline assembly";
  }
  if (attributes.fn.has("preallocated") && calleeName(call) !== "llvm.call.preallocated.arg") {
    return "only a call of @llvm.call.preallocated.arg may itself be 'preallocated'";
  }
  const declared = call.calledFunction?.attributes;
  for (let i = 0; i < call.functionType.parameters.length; i++) {
    const flaw = argumentFlaw(call, i, declared);
    if (flaw !== null) return `argument ${i + 1}, ${valueName(operands[i]!)}, ${flaw}`;
  }
  return null;
}

function argumentFlaw(call: RawInstruction, index: number, declared: AttributeList | undefined): Problem {
  const own = call.attributes.parameter(index);
  const inherited = declared?.parameter(index);
  const value = call.operands[index]!;
  if (inherited?.has("immarg")) {
    if (value.kind !== "int" && value.kind !== "float") return "must be a number, since the parameter is 'immarg'";
    const range = (own.get("range") ?? inherited.get("range"))?.range;
    if (range === undefined || value.kind !== "int") return null;
    const beyondLower = (bound: bigint): bigint => BigInt.asUintN(value.type.bits, bound - range.lower);
    return beyondLower(value.signed) < beyondLower(range.upper)
      ? null
      : `must be from ${range.lower} to ${range.upper - 1n}`;
  }
  if (own.isEmpty && inherited?.isEmpty !== false) return null;
  const has = (name: "swifterror" | "inalloca" | "preallocated"): boolean =>
    own.has(name) || inherited?.has(name) === true;
  if (own.has("immarg")) return "can be 'immarg' only if the callee's parameter is";
  if (has("swifterror") && !isSwiftError(objectOf(value))) return "must be a swifterror alloca or parameter";
  if (has("inalloca") && index === call.argumentCount - 1) {
    const object = objectOf(value);
    const isPlainAlloca = object.kind === "instruction" && object.opcode === "alloca" && !object.isInAlloca;
    if (isPlainAlloca) return "is passed 'inalloca', so its alloca must be marked inalloca";
  }
  if (!has("preallocated")) return null;
  const hasBundle = call.bundles.some(({ tag }) => tag === "preallocated");
  if (hasBundle !== (call.tailKind === "musttail")) return null;
  return `is 'preallocated', so the call needs either a "preallocated" bundle or musttail`;
}

/** Deeper than any chain of offsets that a compiler writes, and a bound for the cycles of unreachable code. */
const MOST_OFFSETS = 64;

/** The pointer under casts and in-bounds offsets. */
function objectOf(pointer: Value): Value {
  let at = stripPointerCasts(pointer);
  for (let steps = 0; steps < MOST_OFFSETS; steps++) {
    if (at.kind !== "instruction" || at.opcode !== "getelementptr" || !at.hasFlag("inbounds")) break;
    at = stripPointerCasts(at.pointer);
  }
  return at;
}

function callBranchProblem(call: RawInstruction): Problem {
  const { callee, indirectDestinations } = call;
  if (callee.kind === "asm") return callee.canUnwind ? "the inline assembly of callbr cannot unwind" : null;
  if (calleeName(call) !== "llvm.amdgcn.kill") return "callbr can call only inline assembly or @llvm.amdgcn.kill";
  if (call.bundles.length > 0) return "a callbr of an intrinsic cannot have bundles";
  if (indirectDestinations.length !== 1) return "a callbr of @llvm.amdgcn.kill needs just one indirect destination";
  return firstProblem(indirectDestinations, ({ first }) => {
    const isDeadEnd =
      first?.opcode === "unreachable" ||
      (first?.opcode === "call" && first.calledFunction?.name === "llvm.amdgcn.unreachable");
    return isDeadEnd ? null : "the indirect destination of @llvm.amdgcn.kill must be unreachable";
  });
}
