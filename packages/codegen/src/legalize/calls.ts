/** Entering a function, calling one and returning. Results that do not fit in registers go through a hidden pointer. */

import {
  type CallInstruction,
  callingConventions,
  type Instruction,
  type IrFunction,
  type ReturnInstruction,
  type Value,
} from "@wyrm/ir-core";
import { alignUp } from "../data/byte-writer.ts";
import type { LowValue } from "../low/function.ts";
import { CallFlag, Op } from "../low/opcodes.ts";
import { PartFlag, type Signature } from "../low/signature.ts";
import { type PartKey, partKey } from "../low/signature-table.ts";
import type { Site } from "../low/sites.ts";
import { type LowType, Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import type { AnyCall, CallPlan } from "./call-plan.ts";
import { incomingValue } from "./edges.ts";
import { unwindEdge } from "./exceptions.ts";
import { Int } from "./int.ts";
import type { Lowering } from "./lowering.ts";
import { copyMemory, loadParts, storeParts } from "./memory.ts";
import { addPartKeys, EXTENDED, flagsOf, fromPassed, isPassedAsHeld, passedTypes, toPassed } from "./passing.ts";
import { unsupported } from "./unsupported.ts";
import { packUnnamed } from "./variadic.ts";

const NO_TYPES: readonly LowType[] = [];

export function signatureOf(cx: Lowering, fn: IrFunction): Signature {
  const { b, shapes } = cx;
  const { result, parameters, isVariadic } = cx.prototypes.of(fn);
  const keys: PartKey[] = [];
  const results = passedTypes(cx, shapes.of(result));
  const isDemoted = !b.target.canReturn(results, fn.callingConvention);
  if (isDemoted) keys.push(partKey(b.pointerType, PartFlag.StructReturn));
  for (let i = 0; i < parameters.length; i++) {
    const attributes = fn.attributes.parameter(i);
    addPartKeys(cx, keys, shapes.of(parameters[i]!), flagsOf(attributes), attributes);
  }
  const fixedCount = isVariadic ? keys.length : -1;
  if (isVariadic && b.target.hasTypedCalls) keys.push(b.pointerType);
  return b.signatures.intern(fn.callingConvention, keys, isDemoted ? NO_TYPES : results, fixedCount);
}

export function enterFunction(cx: Lowering, fn: IrFunction): void {
  const { b } = cx;
  const signature = signatureOf(cx, fn);
  const isDemoted = signature.results.length < passedTypes(cx, cx.shapes.of(fn.valueType.result)).length;
  b.fn.signature = signature;

  const passed = signature.parameters.map(({ type }, i) => b.emit(Op.Argument, type, 0, 0, 0, i));
  let next = 0;
  if (isDemoted) cx.returnArea = passed[next++]!;
  for (const argument of fn.arguments) {
    const shape = cx.shapeOf(argument);
    const { length } = passedTypes(cx, shape);
    if (isPassedAsHeld(shape)) cx.define(argument.id, passed[next]!);
    else
      cx.defineParts(
        argument.id,
        fromPassed(cx, shape, passed.slice(next, next + length), flagsOf(argument.attributes)),
      );
    next += length;
  }
  cx.unnamedArguments = passed[next] ?? -1;
}

export function lowerReturn(cx: Lowering, { returnValue }: ReturnInstruction): void {
  const { b } = cx;
  let values: Parts = NO_TYPES;
  if (returnValue !== null) {
    const shape = cx.shapeOf(returnValue);
    if (cx.returnArea >= 0) storeParts(cx, shape, cx.parts(returnValue), cx.returnArea);
    else if (isPassedAsHeld(shape)) values = [cx.value(returnValue)];
    else values = toPassed(cx, shape, cx.parts(returnValue), flagsOf(b.fn.source.attributes.result));
  }
  b.return(values);
}

/** The call inside a statepoint or a patchpoint. */
interface Wrapped {
  readonly operands: readonly Value[];
  /** The id of the instruction that gets its result. */
  readonly resultId: number;
  readonly site: Site;
}

/** After an `invoke`, the open block is its normal successor. After a tail call, no block is open. */
export function lowerCall(
  cx: Lowering,
  call: AnyCall,
  callee: LowValue,
  plan: CallPlan,
  wrapped: Wrapped | null = null,
): void {
  const { b, shapes } = cx;
  const { signature, result: shape, resultFlags, isDemoted } = plan;
  const operands = wrapped === null ? call.operands : wrapped.operands;
  const resultId = wrapped === null ? call.id : wrapped.resultId;
  let flags = call.opcode === "call" && wrapped === null ? tailFlags(cx, call, plan) : 0;
  if (plan.returnsTwice) {
    flags = CallFlag.ReturnsTwice;
    b.fn.callsReturnsTwice = true;
  }

  const values = new Array<LowValue>(signature.parameters.length);
  let next = 0;
  if (isDemoted) {
    values[next++] =
      flags & CallFlag.Tail
        ? cx.returnArea
        : b.slot(shapes.sizeOf(shape.type), shapes.layout.preferredAlign(shape.type));
  }
  if (plan.cannotWork) b.emit(Op.Trap, Ty.Void);
  const inMemory = b.target.hasTypedCalls && usesMemory(plan) ? passInMemory(cx, plan, operands) : null;
  for (let i = 0; i < plan.directCount; i++) {
    const argument = operands[i]!;
    const argumentShape = plan.shapes[i]!;
    if (inMemory?.copies.has(i)) values[next++] = inMemory.copies.get(i)!;
    else if (isPassedAsHeld(argumentShape)) values[next++] = cx.value(argument);
    else for (const part of toPassed(cx, argumentShape, cx.parts(argument), plan.flags[i])) values[next++] = part;
  }
  if (inMemory !== null && signature.isVariadic) values[next] = inMemory.buffer;

  if (wrapped !== null) b.fn.sites.set(b.fn.count, wrapped.site);
  if (call.opcode === "call" || b.target.lacksExceptions) {
    b.call(callee, signature, values, flags);
  } else {
    const [landing, handlers] = unwindEdge(cx, call);
    const normal = b.newLabel();
    b.call(callee, signature, values, flags, handlers);
    b.edge(normal);
    b.edge(landing);
    b.begin(normal);
  }
  const results = b.results(signature);
  if (flags & CallFlag.Tail) b.return(results);
  else if (isDemoted) cx.defineParts(resultId, loadParts(cx, shape, values[0]!));
  else if (isPassedAsHeld(shape)) cx.define(resultId, results[0]!);
  else if (results.length > 0) cx.defineParts(resultId, fromPassed(cx, shape, results, resultFlags));
}

const usesMemory = ({ signature, copies }: CallPlan): boolean => signature.isVariadic || copies.size > 0;

/** For a typed call: fills the outgoing area, and gives the addresses of its copies, by argument, and of its buffer. */
function passInMemory(
  cx: Lowering,
  plan: CallPlan,
  operands: readonly Value[],
): { readonly copies: Map<number, LowValue>; readonly buffer: LowValue } {
  const { b } = cx;
  const copies = new Map<number, LowValue>();
  let end = 0;
  for (const [i, { size, align }] of plan.copies) {
    const offset = alignUp(end, align);
    end = offset + size;
    const copy = b.withConstant(Op.Add, b.outgoing(end, align), offset);
    const transfer = { mayOverlap: false, mayCall: true, unit: 1, access: 0 };
    copyMemory(copy, cx.value(operands[i]!), Int.constant(b, 64, size), transfer);
    copies.set(i, copy);
  }
  const unnamed = plan.shapes.slice(plan.directCount).map((shape, at) => {
    const i = plan.directCount + at;
    return { shape, parts: copies.has(i) ? [copies.get(i)!] : cx.parts(operands[i]!), flags: plan.flags[i]! };
  });
  return { copies, buffer: packUnnamed(cx, unnamed, end) };
}

function isLifetimeEnd(instruction: Instruction): boolean {
  return instruction.opcode === "call" && (instruction.calledFunction?.name.startsWith("llvm.lifetime.end") ?? false);
}

/** Without any, every call keeps the promise that `tail` makes. */
function hasFrameObjects(fn: IrFunction): boolean {
  if (fn.valueType.isVariadic || fn.attributes.parameters.some((attributes) => attributes.has("byval"))) return true;
  for (const instruction of fn.instructions()) if (instruction.opcode === "alloca") return true;
  return false;
}

/** `CallFlag`s for a call whose result, as it comes back, is all that the function has left to return. */
function tailFlags(cx: Lowering, call: CallInstruction, plan: CallPlan): number {
  const { resultFlags, isDemoted } = plan;
  const { hasTypedCalls } = cx.b.target;
  const { tailKind, callingConvention } = call;
  if (tailKind === "notail" || (tailKind === null && !cx.b.optimize)) return 0;
  if (hasTypedCalls && (usesMemory(plan) || plan.result.type !== call.type))
    return tailKind === "musttail"
      ? unsupported("a musttail call that is variadic, mistyped or has a byval argument")
      : 0;
  if (tailKind === "musttail") return CallFlag.Tail | CallFlag.MustTail;
  const caller = cx.b.fn.source;
  const isPromised =
    callingConvention === callingConventions.tailcc || callingConvention === callingConventions.swifttailcc;
  if ((!cx.b.optimize || hasTypedCalls) && !isPromised) return 0;
  let next = call.next!;
  while (isLifetimeEnd(next)) next = next.next!;
  let returned = next.opcode === "ret" ? next.returnValue : undefined;
  if (next.opcode === "br" && next.condition === null) {
    // An exit that several paths share.
    const exit = next.successors[0]!;
    const phi = exit.first!.opcode === "phi" ? exit.first : null;
    const last = phi?.next ?? exit.first!;
    if (last.opcode === "ret") returned = last.returnValue;
    if (phi !== null && returned === phi) returned = incomingValue(cx, phi, call.parent!);
  }
  if (returned !== call && !(returned === null && call.type.kind === "void")) return 0;
  if (tailKind === null) {
    cx.lendsFrame ??= hasFrameObjects(caller);
    if (cx.lendsFrame) return 0;
  }
  const wanted = flagsOf(caller.attributes.result) & EXTENDED;
  // Two conventions may disagree on whether the result fits in registers.
  if ((wanted & resultFlags) !== wanted || isDemoted !== cx.returnArea >= 0) return 0;
  return caller.attributes.fn.getString("disable-tail-calls") === "true" ? 0 : CallFlag.Tail;
}
