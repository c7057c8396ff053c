/** What the types and attributes of a call mean. The calls of one function are mostly alike, so they share a plan. */
import { AttributeList, type CallInstruction, type FunctionType, type InvokeInstruction } from "@wyrm/ir-core";
import { quoteString, returnsTwiceByName } from "@wyrm/ir-core/internal";
import { type Part, PartFlag, type Signature } from "../low/signature.ts";
import { type PartKey, partKey, partOf } from "../low/signature-table.ts";
import type { Lowering } from "./lowering.ts";
import { addPartKeys, flagsOf, passedTypes } from "./passing.ts";
import type { Shape } from "./shapes.ts";
import { unsupported } from "./unsupported.ts";

export type AnyCall = CallInstruction | InvokeInstruction;

/** What the callee is counts even if the call gives it another type. */
export function returnsTwice({ attributes, callee }: AnyCall): boolean {
  if (attributes.fn.has("returns_twice")) return true;
  return callee.kind === "function" && (callee.attributes.fn.has("returns_twice") || returnsTwiceByName(callee.name));
}

export class CallPlan {
  readonly signature: Signature;
  readonly shapes: Shape[] = [];
  /** For each argument and for the result, as `flagsOf` gives them. */
  readonly flags: number[] = [];
  readonly result: Shape;
  readonly resultFlags: number;
  /** Whether the result goes through a hidden pointer. */
  readonly isDemoted: boolean;
  /** Whether a typed call and its callee disagree on that. */
  readonly cannotWork: boolean;
  readonly returnsTwice: boolean;
  /** How many arguments are passed in parts. With typed calls, the others go in a buffer. */
  readonly directCount: number;
  /** The `byval` arguments that the caller must copy, by index. */
  readonly copies = new Map<number, Part>();
  private readonly attributes: AttributeList;
  private readonly functionType: FunctionType;

  constructor(cx: Lowering, call: AnyCall) {
    const { b } = cx;
    const { operands, attributes, functionType, callingConvention, argumentCount } = call;
    const declared = call.calledFunction?.attributes ?? AttributeList.empty;
    const bundle = call.bundles[0];
    if (bundle !== undefined) unsupported(`the operand bundle ${quoteString(bundle.tag)}`);
    this.attributes = attributes;
    this.functionType = functionType;
    const { hasTypedCalls } = b.target;
    // A typed call passes its arguments as the callee takes them, whatever it says itself.
    const callee = hasTypedCalls ? cx.prototypes.functionBehind(call.callee) : null;
    const { isVariadic, parameters, result } = callee === null ? functionType : cx.prototypes.of(callee);
    // A result that the call ignores may still need a place.
    this.result = call.type.kind === "void" && callee !== null ? cx.shapes.of(result) : cx.shapeOf(call);
    this.resultFlags = flagsOf(attributes.result) | flagsOf(declared.result);
    this.returnsTwice = returnsTwice(call);
    const results = passedTypes(cx, this.result);
    this.isDemoted = !b.target.canReturn(results, callingConvention);

    this.cannotWork =
      callee !== null && this.isDemoted === b.target.canReturn(passedTypes(cx, cx.shapes.of(result)), 0);
    this.directCount = hasTypedCalls && isVariadic ? Math.min(parameters.length, argumentCount) : argumentCount;

    const keys: PartKey[] = this.isDemoted ? [partKey(b.pointerType, PartFlag.StructReturn)] : [];
    let fixedCount = keys.length;
    for (let i = 0; i < argumentCount; i++) {
      const shape = cx.shapeOf(operands[i]!);
      const own = flagsOf(attributes.parameter(i));
      const flags = own | flagsOf(declared.parameter(i));
      const start = keys.length;
      addPartKeys(cx, keys, shape, flags, (own & PartFlag.ByValue ? attributes : declared).parameter(i));
      this.shapes.push(shape);
      this.flags.push(flags);
      if (hasTypedCalls && flags & PartFlag.ByValue) this.copies.set(i, partOf(keys[start]!));
      if (i >= this.directCount) keys.length = start;
      if (i < parameters.length) fixedCount = keys.length;
    }
    if (hasTypedCalls && isVariadic) keys.push(b.pointerType);
    this.signature = b.signatures.intern(
      callingConvention,
      keys,
      this.isDemoted ? [] : results,
      isVariadic ? fixedCount : -1,
    );
  }

  /** Whether it is also the plan of another call of the same callee. */
  fits(call: AnyCall): boolean {
    const { shapes, signature } = this;
    if (call.attributes !== this.attributes || call.functionType !== this.functionType) return false;
    if (call.callingConvention !== signature.convention || call.bundles.length > 0) return false;
    if (!this.functionType.isVariadic) return true;
    if (call.argumentCount !== shapes.length) return false;
    for (let i = 0; i < shapes.length; i++) if (call.operands[i]!.type !== shapes[i]!.type) return false;
    return true;
  }
}
