/** Reads `call`, `invoke`, `callbr` and their operand bundles. */
import type { BasicBlock, Value } from "@wyrm/ir-core";
import {
  invalid,
  isFloatingPointData,
  MAX_CALLING_CONVENTION,
  type OpcodeInfo,
  opcodes,
  RawInstruction,
} from "@wyrm/ir-core/internal";
import { BUNDLE_METADATA_MARKER, CallBit, decodeFlags, INVOKE_EXPLICIT_TYPE } from "../format/encodings.ts";
import type { Body } from "./body.ts";
import { entryOf } from "./source.ts";
import { pointeeOf } from "./values.ts";

const NO_DESTINATIONS: readonly BasicBlock[] = [];

export function readBundle(body: Body): void {
  const { source } = body;
  const tag = entryOf(body.reader.bundleTags, source.take(), "operand bundle tag");
  const values: Value[] = [];
  while (source.remaining > 0) {
    const isMetadata = source.record.low[source.at] === BUNDLE_METADATA_MARKER;
    if (isMetadata) source.step();
    values.push(isMetadata ? body.takeMetadataValue() : body.takeTypedValue());
  }
  body.bundles.push({ tag, values });
}

export function readCall(body: Body): RawInstruction {
  const { source } = body;
  const attributesId = source.take();
  const bits = source.take();
  const flags = (bits & CallBit.FLAGS) !== 0 ? source.take() : 0;
  const call = takeCall(body, opcodes.call, (bits & CallBit.EXPLICIT_TYPE) !== 0, NO_DESTINATIONS);
  if (flags !== 0 && isFloatingPointData(call.type)) call.flagBits = decodeFlags("call", flags);
  if ((bits & CallBit.NO_TAIL) !== 0) call.tailKind = "notail";
  else if ((bits & CallBit.MUST_TAIL) !== 0) call.tailKind = "musttail";
  else if ((bits & CallBit.TAIL) !== 0) call.tailKind = "tail";
  return finishCall(body, call, attributesId, bits >>> 1);
}

export function readInvoke(body: Body): RawInstruction {
  const attributesId = body.source.take();
  const bits = body.source.take();
  const destinations = [body.takeBlock(), body.takeBlock()];
  const invoke = takeCall(body, opcodes.invoke, (bits & INVOKE_EXPLICIT_TYPE) !== 0, destinations);
  return finishCall(body, invoke, attributesId, bits);
}

export function readCallBranch(body: Body): RawInstruction {
  const { source } = body;
  const attributesId = source.take();
  const bits = source.take();
  const destinations = [body.takeBlock()];
  for (let left = source.takeCount(); left > 0; left--) destinations.push(body.takeBlock());
  const call = takeCall(body, opcodes.callbr, (bits & CallBit.EXPLICIT_TYPE) !== 0, destinations);
  call.extraDestinationCount = destinations.length - 1;
  return finishCall(body, call, attributesId, bits >>> 1);
}

/** Takes the signature, the callee and the arguments, which end the record. */
function takeCall(body: Body, info: OpcodeInfo, hasType: boolean, destinations: readonly BasicBlock[]): RawInstruction {
  const { source } = body;
  const stated = hasType ? source.takeType() : null;
  const callee = body.takeTypedValue();
  if (callee.type.kind !== "pointer") throw invalid(`expected a pointer to call, found a value of type ${callee.type}`);
  const signature = stated ?? (callee.kind === "asm" ? callee.functionType : pointeeOf(callee.type));
  if (signature.kind !== "function") throw invalid(`expected the function type of a call, found ${signature}`);
  const { parameters } = signature;
  const operands = new Array<Value>(source.remaining + destinations.length + 1);
  let count = 0;
  for (; count < parameters.length; count++) operands[count] = body.takeArgument(parameters[count]!);
  while (signature.isVariadic && source.remaining > 0) operands[count++] = body.takeTypedValue();
  for (let i = 0; i < destinations.length; i++) operands[count++] = destinations[i]!;
  operands[count++] = callee;
  if (count < operands.length) operands.length = count;
  return new RawInstruction(info, signature.result, operands, signature);
}

function finishCall(body: Body, call: RawInstruction, attributesId: number, convention: number): RawInstruction {
  call.callingConvention = convention & MAX_CALLING_CONVENTION;
  if (attributesId !== 0) call.attributes = body.reader.attributes.list(attributesId, call.argumentCount);
  if (body.bundles.length > 0) {
    call.bundles = body.bundles;
    body.bundles = [];
  }
  return call;
}
