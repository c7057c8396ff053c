/** Turns one call into a statepoint that relocates nothing yet, and a `gc.result`. */
import {
  type AnyCallInstruction,
  type Attribute,
  AttributeList,
  AttributeSet,
  attribute,
  type CallInstruction,
  constantInt,
  declareIntrinsic,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction, FIRST_WRAPPED_ARGUMENT, quoteString, type Statepoint } from "@wyrm/ir-core/internal";
import { builderAt, refuse } from "../editing.ts";
import { startOfNormalEdge } from "./edges.ts";
import { ATOMIC_COPY, DEOPTIMIZE } from "./safepoints.ts";

/** What LLVM gives a statepoint whose front end chose no id. */
const DEFAULT_ID = 0xabcdef00n;
const Flags = { transition: 1, deoptLiveIn: 2 } as const;
const DIRECTIVES = ["statepoint-id", "statepoint-num-patch-bytes", "deopt-lowering"];

/** What stays true of the call once it is a statepoint. */
const KEPT_ON_CALL = /^(cold|noreturn|nounwind|nomerge|returns_twice|strictfp)$/;
/** How a value is passed. A call may leave these to its callee, which a statepoint hides. */
const PASSING = /^(zeroext|signext|inreg|byval|byref|sret|nest|inalloca|preallocated|swift(self|async|error))$/;

function stringOf(call: AnyCallInstruction, name: string): string | undefined {
  return call.attributes.fn.getString(name) ?? call.calledFunction?.attributes.fn.getString(name);
}

function numberOf(call: AnyCallInstruction, name: string, bits: bigint): bigint | undefined {
  const text = call.attributes.fn.getString(name);
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || BigInt(text) >> bits !== 0n) refuse(call, `"${name}" cannot be ${quoteString(text)}`);
  return BigInt(text);
}

function withPassing(own: AttributeSet, declared: AttributeSet): AttributeSet {
  const isCopied = declared.has("byval");
  const isPassing = ({ kind, name }: Attribute): boolean =>
    kind !== "string" && (PASSING.test(name) || (isCopied && name === "align"));
  return AttributeSet.of([...declared.items.filter(isPassing), ...own]).without("returned", "allocptr", "allocalign");
}

function attributesFor(call: AnyCallInstruction, signature: Type): AttributeList {
  const declared = call.calledFunction?.attributes ?? AttributeList.empty;
  const fn = call.attributes.fn.filter(({ kind, name }) =>
    kind === "string" ? !DIRECTIVES.includes(name) && name !== "alloc-family" : KEPT_ON_CALL.test(name),
  );
  const parameters = new Array<AttributeSet>(FIRST_WRAPPED_ARGUMENT).fill(AttributeSet.empty);
  parameters[2] = AttributeSet.of([attribute("elementtype", signature)]);
  for (let i = 0; i < call.argumentCount; i++)
    parameters.push(withPassing(call.attributes.parameter(i), declared.parameter(i)));
  return new AttributeList(
    declared.fn.has("returns_twice") ? fn.with("returns_twice") : fn,
    AttributeSet.empty,
    parameters,
  );
}

export function wrapInStatepoint(call: Statepoint): Statepoint {
  const { module } = call.function!;
  const { context } = module;
  const { bundles, callee } = call;
  const other = bundles.find(({ tag }) => tag !== "deopt" && tag !== "gc-transition");
  if (other !== undefined) refuse(call, `a call with the bundle ${quoteString(other.tag)} cannot be a statepoint`);
  let signature = call.functionType;
  if (signature.isVariadic && call.type.kind !== "void") {
    // A result in a general register can be left there.
    if (call.useCount > 0 || (call.type.kind !== "integer" && call.type.kind !== "pointer"))
      refuse(call, 'a statepoint cannot give the result of a variadic call; mark it "gc-leaf-function" or wrap it');
    signature = context.functionType(context.void, signature.parameters, true);
  }
  const flags =
    (bundles.some(({ tag }) => tag === "gc-transition") ? Flags.transition : 0) |
    (stringOf(call, "deopt-lowering") === "live-in" ? Flags.deoptLiveIn : 0);
  const i32 = (value: number | bigint): Value => constantInt(context.i32, value);
  const id = constantInt(context.i64, numberOf(call, "statepoint-id", 64n) ?? DEFAULT_ID);
  const head = [
    id,
    i32(numberOf(call, "statepoint-num-patch-bytes", 31n) ?? 0),
    callee,
    i32(call.argumentCount),
    i32(flags),
  ];
  const intrinsic = declareIntrinsic(module, "llvm.experimental.gc.statepoint", [callee.type]);
  const after = call.opcode === "invoke" ? startOfNormalEdge(call) : call.next!;
  const operands = [...head, ...call.arguments, i32(0), i32(0), ...call.successors, intrinsic];
  const statepoint = createInstruction(call.opcode, context.token, operands, intrinsic.valueType);
  const { callingConvention, debugLocation, sourceOffset } = call;
  Object.assign(statepoint, {
    callingConvention,
    debugLocation,
    sourceOffset,
    attributes: attributesFor(call, signature),
  });
  if (bundles.length > 0) statepoint.bundles = bundles;
  if (call.opcode === "invoke") statepoint.setMetadata("prof", call.getMetadata("prof"));
  statepoint.name = "token";
  statepoint.insertBefore(call);
  if (call.useCount > 0) {
    const attributes = AttributeList.empty.withSet("result", call.attributes.result);
    const options = { overloads: [call.type], name: call.name, attributes };
    call.replaceAllUsesWith(builderAt(after, call).intrinsic("llvm.experimental.gc.result", [statepoint], options));
  }
  call.erase();
  return statepoint;
}

/** The intrinsics that are safepoints become calls of the runtime functions that LLVM has for them. */
export function lowerSafepointIntrinsic(call: CallInstruction): CallInstruction {
  const builder = builderAt(call);
  const { module, block } = builder;
  const { name } = call.calledFunction!;
  const callRuntime = (symbol: string, args: readonly Value[]): CallInstruction => {
    const signature = module.context.functionType(
      module.context.void,
      args.map(({ type }) => type),
    );
    const callee = module.getGlobal(symbol) ?? module.addFunction(symbol, signature);
    const attributes = AttributeList.empty.withSet("fn", call.attributes.fn);
    const { bundles, callingConvention, sourceOffset } = call;
    return Object.assign(builder.call(callee, args, { signature, attributes, bundles, callingConvention }), {
      sourceOffset,
    });
  };
  if (DEOPTIMIZE.test(name)) {
    const lowered = callRuntime("__llvm_deoptimize", call.arguments);
    for (const at of [block.last!, call]) at.erase();
    builder.moveTo(block).unreachable();
    return lowered;
  }
  // The collector may move either object during the copy, so the runtime gets bases and offsets.
  const [to, from, length, unit] = call.arguments as [Value, Value, Value, Value];
  const places = [to, from].flatMap((pointer) => [
    builder.intrinsic("llvm.experimental.gc.get.pointer.base", [pointer], { overloads: [pointer.type, pointer.type] }),
    builder.intrinsic("llvm.experimental.gc.get.pointer.offset", [pointer]),
  ]);
  const size = unit.kind === "int" ? unit.unsigned : 0n;
  const lowered = callRuntime(`__llvm_${ATOMIC_COPY.exec(name)![1]}_element_unordered_atomic_safepoint_${size}`, [
    ...places,
    length,
  ]);
  call.erase();
  return lowered;
}
