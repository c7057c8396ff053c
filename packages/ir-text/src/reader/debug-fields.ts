/** The values of the fields of debug-info nodes. */
import { type DIKind, isConstant } from "@wyrm/ir-core";
import {
  type DIField,
  type Enumeration,
  enumerations,
  greatestDINumbers,
  type NodeValue,
} from "@wyrm/ir-core/internal";
import type { Lexer } from "./lexer.ts";
import { readElement } from "./metadata.ts";
import { isAtInteger, MAX_UINT32, MAX_UINT64, readInteger, readIntegerIn, readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";

const MAX_INT64 = 2n ** 63n - 1n;

/** Names that later releases changed or removed, with the numbers they had. */
const formerNames: ReadonlyMap<string, number> = new Map([
  ["DW_TAG_auto_variable", 0x100],
  ["DW_TAG_arg_variable", 0x101],
  ["CSK_None", 0],
  ["DIFlagBlockByrefStruct", 1 << 4],
  ["DIFlagExternalTypeRef", 1 << 15],
  ["DIFlagReserved", 1 << 15],
  ["DIFlagMainSubprogram", 1 << 21],
  ["DIFlagFixedEnum", 1 << 24],
  ["DIFlagTrivial", 1 << 26],
  ["DIFlagArgumentNotModified", 0],
  ["DW_CC_LLVM_OpenCLKernel", 0xc7],
]);

export function readFieldValue(reader: Reader, kind: DIKind, { type, name }: DIField): NodeValue {
  const { lexer } = reader;
  switch (type) {
    case "node":
      return readElement(reader);
    case "uint32":
      return readUnsigned(lexer, name);
    case "string":
      return lexer.takeString();
    case "boolean":
      return readBoolean(lexer);
    case "size":
      return isAtInteger(lexer) ? readIntegerIn(lexer, 0, MAX_UINT64, name) : (readComputed(reader, false) ?? 0);
    case "bound":
      // The bounds of a subrange type keep their types.
      if (!isAtInteger(lexer)) return kind === "DISubrangeType" ? readElement(reader) : readComputed(reader, true);
      return readIntegerIn(lexer, kind === "DISubrange" && name === "count" ? -1 : -MAX_INT64 - 1n, MAX_INT64, name);
    case "int32":
      return readIntegerIn(lexer, -(2 ** 31), 2 ** 31 - 1, name);
    case "uint64":
      return readIntegerIn(lexer, 0, MAX_UINT64, name);
    case "integer":
      return readInteger(lexer);
    case "flags":
    case "subprogramFlags": {
      let bits = 0;
      do bits |= readEnumerated(lexer, enumerations[type], name, MAX_UINT32);
      while (lexer.accept("|"));
      return bits >>> 0;
    }
    default:
      return readEnumerated(lexer, enumerations[type], name, greatestDINumbers[type]!);
  }
}

export function readBoolean(lexer: Lexer): boolean {
  return lexer.expectOneOf(["true", "false"], "'true' or 'false'") === "true";
}

/** Metadata in place of a number. An integer constant is that number. */
function readComputed(reader: Reader, isSigned: boolean): NodeValue {
  const value = readElement(reader);
  if (!isConstant(value) || value.kind !== "int") return value;
  return isSigned || value.compact >= 0 ? value.compact : value.unsigned;
}

function readEnumerated(lexer: Lexer, enumeration: Enumeration, field: string, most: number): number {
  const { token } = lexer;
  const { prefix } = enumeration;
  const value =
    enumeration.numberOf(token) ?? (prefix && token.startsWith(prefix) ? formerNames.get(token) : undefined);
  if (value === undefined) {
    if (isAtInteger(lexer)) return readUnsigned(lexer, field, most);
    return lexer.expected(`a value for '${field}', such as ${[...enumeration.entries.keys()][1]}`);
  }
  lexer.next();
  return value;
}
