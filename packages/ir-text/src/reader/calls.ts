/** `call`, `invoke` and `callbr`. */
import {
  type AnyCallInstruction,
  type FunctionType,
  type GlobalValue,
  inlineAsm,
  type OperandBundle,
  type TailKind,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { type OpcodeInfo, opcodes, RawInstruction, sameItems } from "@wyrm/ir-core/internal";
import type { WrittenList } from "./attribute-cache.ts";
import { readAttributes, readCallingConvention, readFunctionAttributes } from "./attributes.ts";
import { clues } from "./clues.ts";
import { isAtExpression, readExpression } from "./constant-expressions.ts";
import { readConstant } from "./constants.ts";
import { readHeaderStart } from "./functions.ts";
import { type Key, keyAt } from "./lookahead.ts";
import { readFlags } from "./operators.ts";
import type { Reader } from "./reader.ts";
import { readAddressSpace, readResultType, readType } from "./types.ts";
import { readArgument, readDestination, readTypedArgument } from "./values.ts";

/** The callee comes before the arguments, which its type depends on, so it is settled after them. */
type Callee =
  | { readonly kind: "global" | "local"; readonly key: Key; readonly offset: number }
  | { readonly kind: "constant"; readonly value: Value; readonly offset: number }
  | { readonly kind: "asm"; readonly make: (signature: FunctionType) => Value };

/** What follows `tail`, `musttail` or `notail`. */
export function readMarkedCall(reader: Reader, tailKind: TailKind): RawInstruction {
  reader.lexer.expect("call");
  const flagBits = readFlags(reader.lexer, opcodes.call);
  const call = readCall(reader, opcodes.call, tailKind);
  call.flagBits |= flagBits;
  return call;
}

export function readCall(reader: Reader, info: OpcodeInfo, tailKind: TailKind | null = null): RawInstruction {
  const { lexer, attributes } = reader;
  const convention = readCallingConvention(reader);
  let written = attributes.emptyList.with(readAttributes(reader));
  const addressSpace = readAddressSpace(reader, reader.module.dataLayout.programAddressSpace);
  const writtenType = readResultType(reader);
  const callee = readCallee(reader, addressSpace);
  const operands: Value[] = [];
  const types: Type[] = [];
  written = readArguments(reader, operands, types, written, tailKind === "musttail");
  written = written.with(readFunctionAttributes(reader));
  const bundles = lexer.is("[") ? readBundles(reader) : null;
  const signature = signatureOf(reader, writtenType, callee, types);
  const indirectCount = info.isTerminator ? readDestinations(reader, info, operands) : 0;
  const isOldSpelling = writtenType.kind === "pointer" && writtenType.pointee === signature;
  if (isOldSpelling) reader.note(clues.pointerCallType, reader.statementStart);
  const value = calleeValue(reader, callee, signature, isOldSpelling ? writtenType.addressSpace : addressSpace);
  operands.push(value);

  const call = new RawInstruction(info, signature.result, operands.slice(), signature);
  if (convention !== 0) call.callingConvention = convention;
  if (tailKind !== null) call.tailKind = tailKind;
  if (indirectCount !== 0) call.extraDestinationCount = indirectCount;
  if (bundles !== null) call.bundles = bundles;
  call.attributes = attributes.listOf(written);
  if (callee.kind === "global") reader.globals.noteCall(value as GlobalValue, call.instruction as AnyCallInstruction);
  return call;
}

function readCallee(reader: Reader, addressSpace: number): Callee {
  const { lexer } = reader;
  const { token, start: offset } = lexer;
  const isGlobal = token === "<global>" || token === "<global id>";
  if (isGlobal || token === "<local>" || token === "<local id>") {
    const key = keyAt(lexer);
    lexer.next();
    return { kind: isGlobal ? "global" : "local", key, offset };
  }
  if (!lexer.accept("asm")) {
    const type = reader.context.pointerType(addressSpace);
    return {
      kind: "constant",
      value: isAtExpression(lexer) ? readExpression(reader) : readConstant(reader, type),
      offset,
    };
  }
  const options = {
    hasSideEffects: lexer.accept("sideeffect"),
    alignsStack: lexer.accept("alignstack"),
    isIntelDialect: lexer.accept("inteldialect"),
    canUnwind: lexer.accept("unwind"),
  };
  const text = lexer.takeString();
  lexer.expect(",");
  const constraints = lexer.takeString();
  return { kind: "asm", make: (signature) => inlineAsm(signature, text, constraints, options) };
}

function calleeValue(reader: Reader, callee: Callee, signature: FunctionType, addressSpace: number): Value {
  if (callee.kind === "asm") return callee.make(signature);
  const type = reader.pointerTo(signature, addressSpace);
  if (callee.kind === "constant") {
    reader.agreement.require(callee.value.type, type, "the callee", callee.offset);
    return callee.value;
  }
  const { key, offset } = callee;
  return callee.kind === "local"
    ? reader.locals!.use(key, type, offset)
    : reader.globals.use(key, type, offset, signature);
}

function readArguments(
  reader: Reader,
  values: Value[],
  types: Type[],
  before: WrittenList,
  isMustTail: boolean,
): WrittenList {
  const { lexer } = reader;
  let written = before;
  const mustForward = isMustTail && reader.locals!.fn.valueType.isVariadic;
  lexer.expect("(");
  while (!lexer.is(")")) {
    if (values.length > 0 && !lexer.accept(",")) lexer.expected("',' or ')'");
    if (mustForward && lexer.accept("...")) {
      lexer.expect(")");
      return written;
    }
    const type = readType(reader);
    written = written.with(readAttributes(reader));
    types.push(type);
    values.push(readArgument(reader, type));
  }
  if (mustForward) lexer.expected("'...', since a musttail call passes on its caller's variadic arguments");
  lexer.next();
  return written;
}

function readBundles(reader: Reader): OperandBundle[] {
  const { lexer } = reader;
  const { start } = lexer;
  reader.note(clues.operandBundles);
  const bundles = reader.list("[", "]", () => ({
    tag: lexer.takeString(),
    values: reader.list("(", ")", readTypedArgument),
  }));
  if (bundles.length === 0) lexer.fail("a list of operand bundles cannot be empty", start);
  return bundles;
}

/** Adds the destinations to `operands`, and says how many are indirect. */
function readDestinations(reader: Reader, { opcode }: OpcodeInfo, operands: Value[]): number {
  reader.lexer.expect("to");
  operands.push(readDestination(reader));
  if (opcode === "invoke") {
    reader.lexer.expect("unwind");
    operands.push(readDestination(reader));
    return 0;
  }
  const indirect = reader.list("[", "]", readDestination);
  for (const block of indirect) operands.push(block);
  return indirect.length;
}

function signatureOf(reader: Reader, written: Type, callee: Callee, argumentTypes: readonly Type[]): FunctionType {
  if (written.kind === "function") return written;
  const pointee = written.kind === "pointer" ? written.pointee : null;
  if (pointee?.kind === "function" && isCalleeType(reader, pointee, callee, argumentTypes)) return pointee;
  const known = knownSignatureOf(reader, callee);
  if (known?.result === written && !known.isVariadic && sameItems(known.parameters, argumentTypes)) return known;
  const signature = reader.types.functionType(written, argumentTypes, false);
  if (known !== null) reader.agreement.observe(signature, known, reader.statementStart);
  return signature;
}

function knownSignatureOf(reader: Reader, callee: Callee): FunctionType | null {
  if (callee.kind === "asm") return null;
  const scope = callee.kind === "local" ? reader.locals! : reader.globals;
  const value = callee.kind === "constant" ? callee.value : scope.find(callee.key);
  if (value?.kind === "function" && value.isInModule) return value.valueType;
  const pointee = value?.type.kind === "pointer" ? value.type.pointee : null;
  return pointee?.kind === "function" ? pointee : null;
}

/**
 * In `call T* @f(...)` with a function type `T`, up to LLVM 3.6 `T*` is the callee's type; from 3.7 on it is the type of
 * the result. The callee's own result tells which, and failing that the era of the text.
 */
function isCalleeType(reader: Reader, pointee: FunctionType, callee: Callee, argumentTypes: readonly Type[]): boolean {
  const { parameters, isVariadic } = pointee;
  const takesArguments =
    (isVariadic ? argumentTypes.length >= parameters.length : argumentTypes.length === parameters.length) &&
    parameters.every((parameter, index) => reader.agreement.fits(argumentTypes[index]!, parameter));
  const result = knownSignatureOf(reader, callee)?.result ?? (takesArguments ? declaredResultOf(reader, callee) : null);
  if (result !== null && (result === pointee.result || result.kind !== "pointer")) return true;
  if (result?.pointee === pointee) return false;
  return takesArguments && !reader.hasNoted(clues.explicitTypes);
}

function declaredResultOf(reader: Reader, callee: Callee): Type | null {
  const header = callee.kind === "global" ? reader.lookahead.functionHeader(callee.key) : undefined;
  return header === undefined ? null : reader.detour(header, () => readHeaderStart(reader).result);
}
