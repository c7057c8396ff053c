/** What is read and then dropped, since it does not bear on the program. */

import { readTypedConstant } from "./constants.ts";
import { readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";
import { readTypedValue } from "./values.ts";

/** `uselistorder` and `uselistorder_bb`. */
export function skipUseListOrder(reader: Reader): void {
  const { lexer } = reader;
  const { start } = lexer;
  reader.origin.noteOmission("use-list orders", false, start);
  if (lexer.accept("uselistorder_bb")) {
    lexer.expectOneOf(["<global>", "<global id>"], "the name of a function");
    lexer.expect(",");
    lexer.expectOneOf(["<local>"], "the name of a block");
  } else {
    lexer.next();
    if (reader.locals === null) readTypedConstant(reader);
    else readTypedValue(reader);
  }
  lexer.expect(",");
  const order = reader.list("{", "}", () => readUnsigned(lexer, "an index"));
  const isPermutation = order.toSorted((a, b) => a - b).every((index, position) => index === position);
  if (!isPermutation || order.every((index, position) => index === position)) {
    lexer.fail("a use-list order must list each index from 0 up once, and not in ascending order", start);
  }
}

/** `^N = kind: ...`, an entry of a ThinLTO summary. */
export function skipSummaryEntry({ lexer, origin }: Reader): void {
  origin.noteOmission("the ThinLTO summary", false, lexer.start);
  lexer.next();
  lexer.expect("=");
  if (!lexer.accept("<label>")) lexer.expected("the kind of a summary entry, such as 'gv:'");
  let depth = 0;
  do {
    if (lexer.is("<end>") || (depth === 0 && lexer.is(")"))) lexer.expected("the rest of the summary entry");
    if (lexer.is("(")) depth++;
    else if (lexer.is(")")) depth--;
    lexer.next();
  } while (depth > 0);
}

/** `deplibs = [ ... ]`, which no linker ever obeyed. */
export function skipDependentLibraries(reader: Reader): void {
  const { lexer } = reader;
  const { start } = lexer;
  reader.listener?.spelling(12, start);
  lexer.next();
  lexer.expect("=");
  const libraries = reader.list("[", "]", () => lexer.takeString());
  if (libraries.length > 0) reader.origin.noteOmission("the list of dependent libraries (deplibs)", false, start);
}
