/** What instructions and constant expressions share: flags, predicates and paths. */
import type { Flag, Predicate } from "@wyrm/ir-core";
import { FAST_MATH_BITS, flagBit, floatPredicates, intPredicates, type OpcodeInfo } from "@wyrm/ir-core/internal";
import type { Lexer } from "./lexer.ts";
import { readUnsigned } from "./numbers.ts";

const bitsByKeyword: ReadonlyMap<string, number> = new Map([
  ...(Object.entries(flagBit) as [Flag, number][]),
  ["inbounds", flagBit.inbounds | flagBit.nusw],
  ["fast", FAST_MATH_BITS],
]);

/** The flags after an opcode, as bits. */
export function readFlags(lexer: Lexer, { permittedFlagBits }: OpcodeInfo): number {
  let bits = 0;
  while (lexer.isKeyword && lexer.word.primitiveType === null) {
    const more = (bitsByKeyword.get(lexer.token) ?? 0) & permittedFlagBits;
    if (more === 0) break;
    bits |= more;
    lexer.next();
  }
  return bits;
}

export function readPredicate(lexer: Lexer, { takesFloats }: OpcodeInfo): Predicate {
  return takesFloats
    ? lexer.expectOneOf(floatPredicates, "a condition of fcmp, such as 'oeq'")
    : lexer.expectOneOf(intPredicates, "a condition of icmp, such as 'eq'");
}

/** Consumes a comma, unless it leads to an instruction's metadata. */
export function acceptOperandComma(lexer: Lexer): boolean {
  if (lexer.token !== ",") return false;
  const { start } = lexer;
  lexer.next();
  if (!lexer.is("<metadata name>")) return true;
  lexer.seek(start);
  return false;
}

/** The indices of `extractvalue` and `insertvalue`, each after a comma. */
export function readPath(lexer: Lexer): number[] {
  const path: number[] = [];
  lexer.expect(",");
  do path.push(readUnsigned(lexer, "an index"));
  while (acceptOperandComma(lexer));
  return path;
}
