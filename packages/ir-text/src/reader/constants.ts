/** The grammar of constants. Each is read knowing the type that the text gave it. */
import {
  type Constant,
  type ConstantWrapper,
  constantAggregate,
  constantBytes,
  constantInt,
  constantSplat,
  constantWrapper,
  type PointerType,
  poisonOf,
  type Type,
  undefOf,
  zeroOf,
} from "@wyrm/ir-core";
import { blockAddressIn } from "@wyrm/ir-core/internal";
import { isAtExpression, readExpression } from "./constant-expressions.ts";
import { keyAt } from "./lookahead.ts";
import { isAtInteger, readFloat, readInteger } from "./numbers.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

export function readTypedConstant(reader: Reader): Constant {
  return readConstant(reader, readType(reader));
}

export function readConstant(reader: Reader, type: Type): Constant {
  const { lexer } = reader;
  const { token, start } = lexer;
  if (token === "<global>" || token === "<global id>") return reader.globals.readReference(type);
  if (type.kind === "integer" && isAtInteger(lexer)) return constantInt(type, readInteger(lexer));
  const simple = simpleConstantAt(reader, type);
  if (simple !== null) {
    lexer.next();
    return simple;
  }
  reader.enter();
  const constant = readCompoundConstant(reader, type);
  reader.leave();
  if (constant.type !== type) reader.agreement.require(constant.type, type, "this constant", start);
  return constant;
}

function simpleConstantAt({ lexer, context }: Reader, type: Type): Constant | null {
  switch (lexer.token) {
    case "null":
      return type.kind === "pointer" ? zeroOf(type) : null;
    case "true":
    case "false":
      return type === context.i1 ? constantInt(context.i1, lexer.token === "true" ? -1 : 0) : null;
    case "zeroinitializer":
      return zeroOf(type);
    case "undef":
      return undefOf(type);
    case "poison":
      return poisonOf(type);
    case "none":
      return type.kind === "token" ? zeroOf(type) : null;
    default:
      return null;
  }
}

function readCompoundConstant(reader: Reader, type: Type): Constant {
  const { lexer } = reader;
  const { token } = lexer;
  if (isAtExpression(lexer)) return readExpression(reader);
  if (type.kind === "float" && (token === "<float>" || token === "<hex float>")) return readFloat(lexer, type);
  if (token === "[" || token === "{" || token === "<") return readAggregate(reader, type);
  if (lexer.accept("c")) return constantBytes(reader.context, lexer.takeBytes());
  if (type.kind === "vector" && lexer.accept("splat")) {
    lexer.expect("(");
    const element = readMember(reader, type.element);
    lexer.expect(")");
    return constantSplat(type, element);
  }
  if (type.kind === "pointer") {
    if (lexer.accept("blockaddress")) return readBlockAddress(reader, type);
    if (lexer.is("ptrauth")) return readSignedPointer(reader);
    const wrapper = lexer.acceptOneOf<ConstantWrapper["kind"]>(["dso_local_equivalent", "no_cfi"]);
    if (wrapper !== null) return constantWrapper(wrapper, [readConstant(reader, type)]);
  }
  const isLocal = token === "<local>" || token === "<local id>";
  return lexer.expected(`${isLocal || reader.locals === null ? "a constant" : "a value"} of type ${type}`);
}

function readMember(reader: Reader, expected: Type): Constant {
  const { start } = reader.lexer;
  const member = readTypedConstant(reader);
  if (member.type !== expected) reader.agreement.require(member.type, expected, "this member", start);
  return member;
}

function readAggregate(reader: Reader, type: Type): Constant {
  const { lexer } = reader;
  const { start } = lexer;
  const isPacked = lexer.is("<") && lexer.peek() === "{";
  const kind = lexer.is("[") ? "array" : lexer.is("{") || isPacked ? "struct" : "vector";
  if (type.kind !== kind) return lexer.expected(`a constant of type ${type}`);
  if (type.kind === "struct" && type.isOpaque) lexer.fail(`${type} is opaque, so a constant cannot list its fields`);
  if (type.kind === "struct" && type.isPacked !== isPacked) lexer.expected(type.isPacked ? "'<{'" : "'{'");
  const length = type.kind === "struct" ? type.fields.length : type.length;
  let count = 0;
  const readNext = (): Constant => {
    if (count++ === length) lexer.fail(`${type} has only ${length} members`);
    return readMember(reader, type.kind === "struct" ? type.fields[count - 1]! : type.element);
  };
  if (isPacked) lexer.next();
  const members = reader.list(lexer.token, kind === "array" ? "]" : kind === "struct" ? "}" : ">", readNext);
  if (isPacked) lexer.expect(">");
  if (count < length) lexer.fail(`${type} has ${length} members, but this constant lists ${count}`, start);
  // LLVM reads `[]` as poison.
  return kind === "array" && length === 0 ? poisonOf(type) : constantAggregate(type, members);
}

function readBlockAddress(reader: Reader, type: PointerType): Constant {
  const { lexer, globals, context } = reader;
  lexer.expect("(");
  if (!lexer.is("<global>") && !lexer.is("<global id>")) lexer.expected("the name of a function");
  const ownerKey = keyAt(lexer);
  const owner = globals.readReference(context.pointerType(type.addressSpace));
  lexer.expect(",");
  if (!lexer.is("<local>") && !lexer.is("<local id>")) lexer.expected("the name of a block");
  const block = globals.blockAddresses.blockOf(owner, ownerKey, keyAt(lexer), lexer.start);
  lexer.next();
  lexer.expect(")");
  return blockAddressIn(reader.pointerTo(context.i8, type.addressSpace), owner, block);
}

function readSignedPointer(reader: Reader): Constant {
  const { lexer, context } = reader;
  const { start } = lexer;
  lexer.next();
  const operands = reader.list("(", ")", readTypedConstant);
  if (operands.length < 2 || operands.length > 5) lexer.fail("ptrauth takes two to five operands", start);
  const defaults = [zeroOf(context.i64), zeroOf(context.ptr), zeroOf(context.ptr)];
  return constantWrapper("ptrauth", [...operands, ...defaults.slice(operands.length - 2)]);
}
