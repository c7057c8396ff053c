/** The grammar of types. */
import { limits, type Type } from "@wyrm/ir-core";
import { clues } from "./clues.ts";
import type { Lexer } from "./lexer.ts";
import { isAtInteger, MAX_UINT64, readIntegerIn, readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";

const namedByContext = [
  ...["void", "label", "metadata", "token", "x86_amx", "x86_mmx"],
  ...["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"],
] as const;

/** Any type but `void`. */
export function readType(reader: Reader): Type {
  const { start } = reader.lexer;
  const type = readResultType(reader);
  if (type === reader.context.void) reader.lexer.fail("only a function's result can have type void", start);
  return type;
}

export function readResultType(reader: Reader): Type {
  const { lexer } = reader;
  const { token, word } = lexer;
  let type = token === "<local>" ? word.namedType : token === word.keyword ? word.primitiveType : null;
  if (type === null) type = readBaseType(reader);
  else lexer.next();
  return readSuffixes(reader, type);
}

/** Reads what makes a pointer or a function of `base`. */
export function readSuffixes(reader: Reader, base: Type): Type {
  const { lexer } = reader;
  for (let type = base; ; ) {
    const { token } = lexer;
    if (token === "*" || token === "addrspace") type = readPointerSuffix(reader, type);
    else if (token === "(") type = readParameterTypes(reader, type);
    else return type;
  }
}

function readPointerSuffix(reader: Reader, pointee: Type): Type {
  const { lexer } = reader;
  const addressSpace = readAddressSpace(reader, 0);
  if (pointee.kind === "pointer" && pointee.pointee === null) lexer.fail("'ptr*' is not a type; write 'ptr'");
  if (pointee === reader.context.void) lexer.fail("'void*' is not a type; write 'ptr', or in old IR 'i8*'");
  reader.note(clues.typedPointers);
  lexer.expect("*");
  return reader.context.typedPointerType(pointee, addressSpace);
}

function readParameterTypes(reader: Reader, result: Type): Type {
  const { lexer } = reader;
  const parameters: Type[] = [];
  let isVariadic = false;
  reader.enter();
  lexer.next();
  if (!lexer.is(")")) {
    do {
      isVariadic = lexer.accept("...");
      if (!isVariadic) parameters.push(readType(reader));
    } while (!isVariadic && lexer.accept(","));
  }
  lexer.expect(")");
  reader.leave();
  return reader.types.functionType(result, parameters, isVariadic);
}

/** `addrspace(N)`, if it is there. */
export function readAddressSpace(reader: Reader, fallback: number): number {
  const { lexer } = reader;
  if (!lexer.accept("addrspace")) return fallback;
  lexer.expect("(");
  const space = lexer.is("<string>")
    ? readSymbolicSpace(reader)
    : readUnsigned(lexer, "an address space", limits.addressSpace);
  lexer.expect(")");
  return space;
}

function readSymbolicSpace({ lexer, module: { dataLayout } }: Reader): number {
  const { start } = lexer;
  const name = lexer.takeString();
  if (name === "A") return dataLayout.allocaAddressSpace;
  if (name === "G") return dataLayout.globalsAddressSpace;
  if (name === "P") return dataLayout.programAddressSpace;
  const named = dataLayout.text.split("-").find((spec) => spec.startsWith("p") && spec.includes(`(${name}):`));
  if (named === undefined) return lexer.fail("the data layout has no address space of this name", start);
  return Number(/\d*(?=\()/.exec(named)![0]);
}

function readBaseType(reader: Reader): Type {
  const { lexer, context } = reader;
  switch (lexer.token) {
    case "ptr":
      lexer.next();
      return context.pointerType(readAddressSpace(reader, 0));
    case "[":
      return readArrayType(reader);
    case "<local>":
    case "<local id>":
      return reader.types.readReference();
    case "{":
      return context.structType(readFields(reader, false));
    case "<":
      return lexer.peek() === "{" ? context.structType(readFields(reader, true), true) : readVectorType(reader);
    case "target":
      return readTargetType(reader);
    case "\\":
    case "opaque":
      // LLVM 2.9 wrote an enclosing type as `\N`. It occurs only behind a pointer, where any stand-in will do.
      reader.note(clues.structuralTypes);
      if (!lexer.accept("\\")) lexer.next();
      else readUnsigned(lexer, "the level of an enclosing type");
      return reader.types.standIn;
    default:
      return readPrimitiveType(reader);
  }
}

function readPrimitiveType({ lexer, context }: Reader): Type {
  const { word, token } = lexer;
  const name = namedByContext.find((each) => each === token) as "void" | undefined;
  const spelling = name ?? /^i\d+/.exec(token)?.[0] ?? lexer.expected("a type");
  const type = name === undefined ? context.integerType(integerWidth(lexer, spelling)) : context[name];
  // An integer type ends with its digits, as in `i8addrspace(1)*`.
  if (spelling === token) word.primitiveType = type;
  lexer.seek(lexer.start + spelling.length);
  return type;
}

function integerWidth(lexer: Lexer, spelling: string): number {
  const bits = Number(spelling.slice(1));
  if (bits < 1 || bits > limits.integerWidth) lexer.fail(`an integer type must have 1 to ${limits.integerWidth} bits`);
  return bits;
}

/** `{ ... }` or `<{ ... }>`. */
export function readFields(reader: Reader, isPacked: boolean): Type[] {
  reader.enter();
  if (isPacked) reader.lexer.expect("<");
  const fields = reader.list("{", "}", readType);
  if (isPacked) reader.lexer.expect(">");
  reader.leave();
  return fields;
}

function readElementType(reader: Reader, close: string): Type {
  reader.enter();
  reader.lexer.expect("x");
  const element = readType(reader);
  reader.lexer.expect(close);
  reader.leave();
  return element;
}

function readArrayType(reader: Reader): Type {
  reader.lexer.next();
  const length = readIntegerIn(reader.lexer, 0, MAX_UINT64, "the length of an array");
  return reader.types.arrayType(readElementType(reader, "]"), length);
}

function readVectorType(reader: Reader): Type {
  const { lexer } = reader;
  lexer.next();
  const isScalable = lexer.accept("vscale");
  if (isScalable) lexer.expect("x");
  const length = readUnsigned(lexer, "the length of a vector");
  return reader.context.vectorType(readElementType(reader, ">"), length, isScalable);
}

function readTargetType(reader: Reader): Type {
  const { lexer } = reader;
  reader.enter();
  lexer.next();
  lexer.expect("(");
  const name = lexer.takeString();
  const types: Type[] = [];
  const integers: number[] = [];
  while (lexer.accept(",")) {
    if (integers.length > 0 || isAtInteger(lexer)) integers.push(readUnsigned(lexer, "a parameter of a target type"));
    else types.push(readResultType(reader));
  }
  lexer.expect(")");
  reader.leave();
  return reader.context.targetType(name, types, integers);
}
