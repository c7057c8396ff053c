/** `!DIFile(...)` and its kin. Fields that were merely respelled are settled here; the rest is left to the upgrade. */
import { type DIKind, dwarf } from "@wyrm/ir-core";
import {
  type DIField,
  diLayout,
  diTable,
  enumerations,
  fieldIndex,
  type NodeValue,
  OLD_MAIN_SUBPROGRAM_FLAG,
  type RawNode,
} from "@wyrm/ir-core/internal";
import { clues, type GrammarClue } from "./clues.ts";
import { readBoolean, readFieldValue } from "./debug-fields.ts";
import { readElement } from "./metadata.ts";
import { isAtInteger, MAX_UINT64, readIntegerIn, readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";

const virtualities = ["DW_VIRTUALITY_none", "DW_VIRTUALITY_virtual", "DW_VIRTUALITY_pure_virtual"];

/** A node's fields while they are read. */
interface Draft {
  readonly kind: DIKind;
  readonly values: NodeValue[];
  /** A bit for each field of the table that was given. */
  given: number;
  /** Fields that the table does not have. */
  former: Map<string, number> | null;
}

/** Reads from `!Kind` on into `node`. */
export function readDebugNode(reader: Reader, node: RawNode): void {
  const { lexer } = reader;
  const { start } = lexer;
  const name = lexer.word.text;
  reader.note(name === "MDLocation" ? clues.mdLocation : clues.debugNodes);
  if (name === "DIExpression") {
    node.kind = name;
    node.values = readExpressionElements(reader);
    return;
  }
  const kind = name === "MDLocation" ? "DILocation" : (name as DIKind);
  if (!Object.hasOwn(diTable, kind)) lexer.expected("a kind of debug-info node");
  const { fields, byName, fallbacks } = diLayout(kind);
  const draft: Draft = { kind, values: fallbacks.slice(), given: 0, former: null };
  lexer.next();
  lexer.expect("(");
  for (let isFirst = true; !lexer.accept(")"); isFirst = false) {
    if (!isFirst && !lexer.accept(",")) lexer.expected("',' or ')'");
    if (!lexer.is("<label>")) lexer.expected("the name of a field and a colon");
    const field = byName.get(lexer.word.text);
    if (field === undefined) readFormerField(reader, draft);
    else readField(reader, draft, field);
  }
  for (const { isRequired, index, name: missing } of fields) {
    if (isRequired && (draft.given & (1 << index)) === 0) lexer.fail(`${kind} needs the field '${missing}'`, start);
  }
  node.kind = kind;
  node.values = draft.values;
  if (kind === "DISubprogram") settleSubprogram(reader, draft, node);
  const problem = problemOf(reader, draft, node);
  if (problem !== null) lexer.fail(problem, start);
}

function readField(reader: Reader, draft: Draft, field: DIField): void {
  const { lexer } = reader;
  if ((draft.given & (1 << field.index)) !== 0) lexer.fail(`the field '${field.name}' is given twice`);
  draft.given |= 1 << field.index;
  lexer.next();
  draft.values[field.index] = readFieldValue(reader, draft.kind, field);
}

function readFormerField(reader: Reader, draft: Draft): void {
  const { lexer } = reader;
  const { start } = lexer;
  const { kind, values } = draft;
  const name = lexer.word.text;
  if (kind === "DISubprogram" && name === "variables") {
    reader.note(clues.subprogramVariables);
    draft.former = (draft.former ?? new Map()).set(name, 0);
    readField(reader, draft, diLayout(kind).byName.get("retainedNodes")!);
    return;
  }
  draft.former ??= new Map();
  if (draft.former.has(name)) lexer.fail(`the field '${name}' is given twice`);
  draft.former.set(name, 0);
  lexer.next();
  switch (`${kind}.${name}`) {
    case "DISubprogram.isLocal":
    case "DISubprogram.isDefinition":
    case "DISubprogram.isOptimized":
      draft.former.set(name, +readBoolean(lexer));
      break;
    case "DISubprogram.virtuality": {
      const written = lexer.acceptOneOf(virtualities);
      draft.former.set(name, written === null ? readUnsigned(lexer, name, 2) : virtualities.indexOf(written));
      break;
    }
    case "DILocalVariable.tag":
      reader.note(clues.variableTag, start);
      readFieldValue(reader, kind, diLayout("GenericDINode").byName.get(name)!);
      break;
    case "DICompileUnit.gnuPubnames":
      reader.listener?.spelling(7, start);
      values[fieldIndex(kind, "nameTableKind")] = readBoolean(lexer) ? dwarf("GNU") : 0;
      break;
    case "GenericDINode.operands":
      for (const operand of reader.list("{", "}", readElement)) values.push(operand);
      break;
    default:
      lexer.fail(`${kind} has no field '${name}'`, start);
  }
}

function isGiven({ kind, given }: Draft, name: string): boolean {
  return (given & (1 << fieldIndex(kind, name))) !== 0;
}

function noteIfGiven(reader: Reader, draft: Draft, name: string, clue: GrammarClue): void {
  if (!reader.hasNoted(clue) && isGiven(draft, name)) reader.note(clue, reader.statementStart);
}

/** Until LLVM 7, what `spFlags` holds was spread over four fields and a bit of `flags`. */
function settleSubprogram(reader: Reader, draft: Draft, node: RawNode): void {
  const { former } = draft;
  noteIfGiven(reader, draft, "function", clues.subprogramFunction);
  noteIfGiven(reader, draft, "unit", clues.subprogramUnit);
  noteIfGiven(reader, draft, "spFlags", clues.subprogramFlags);
  if (!former?.has("variables")) noteIfGiven(reader, draft, "retainedNodes", clues.retainedNodes);
  let bits = node.get("spFlags") as number;
  if (!isGiven(draft, "spFlags")) {
    bits = former?.get("virtuality") ?? 0;
    if (former?.get("isLocal")) bits |= dwarf("DISPFlagLocalToUnit");
    if (former?.get("isDefinition") ?? 1) bits |= dwarf("DISPFlagDefinition");
    if (former?.get("isOptimized")) bits |= dwarf("DISPFlagOptimized");
  }
  const flags = node.get("flags") as number;
  if ((flags & OLD_MAIN_SUBPROGRAM_FLAG) !== 0) {
    bits |= dwarf("DISPFlagMainSubprogram");
    node.set("flags", (flags & ~OLD_MAIN_SUBPROGRAM_FLAG) >>> 0);
  }
  node.set("spFlags", bits);
  if (!node.isDistinct && (bits & dwarf("DISPFlagDefinition")) !== 0) reader.metadata.firstNeedingDistinct ??= node;
}

/** What no release's assembler accepts. Other faults are the verifier's, which only strips the debug info. */
function problemOf(reader: Reader, draft: Draft, node: RawNode): string | null {
  const { kind } = draft;
  const missing = (name: string): string | null =>
    node.get(name) === null ? `the ${name} of ${kind} cannot be null` : null;
  const tooLarge = (name: string): string | null =>
    (node.get(name) as number) > 0xffff ? `the ${name} of ${kind} cannot be above 65535` : null;
  switch (kind) {
    case "DILocation":
    case "DILexicalBlock":
    case "DILabel":
      return missing("scope") ?? tooLarge("column");
    case "DILexicalBlockFile":
      return missing("scope");
    case "DILocalVariable":
      return missing("scope") ?? tooLarge("arg");
    case "DICompileUnit":
      noteIfGiven(reader, draft, "subprograms", clues.unitSubprograms);
      if (!node.isDistinct) reader.metadata.firstNeedingDistinct ??= node;
      if (isGiven(draft, "language") !== isGiven(draft, "sourceLanguageName")) return missing("file");
      return "DICompileUnit needs one of the fields 'language' and 'sourceLanguageName'";
    case "DIGlobalVariable":
      noteIfGiven(reader, draft, "variable", clues.variableField);
      return null;
    case "DIGlobalVariableExpression":
      reader.note(clues.variableExpressions, reader.statementStart);
      return null;
    case "DIEnumerator":
      return node.get("isUnsigned") && (node.get("value") as number) < 0
        ? "an unsigned enumerator cannot be negative"
        : null;
    case "DIFile":
      if ((node.get("checksumkind") !== 0) === isGiven(draft, "checksum")) return null;
      return "DIFile needs both of the fields 'checksumkind' and 'checksum', or neither";
    case "DIAssignID":
      return node.isDistinct ? null : "DIAssignID must be marked 'distinct'";
    default:
      return null;
  }
}

/** Reads from `!DIExpression` on. */
export function readExpressionElements(reader: Reader): (number | bigint)[] {
  reader.note(clues.debugNodes);
  reader.lexer.next();
  return reader.list("(", ")", readExpressionElement);
}

function readExpressionElement({ lexer }: Reader): number | bigint {
  if (isAtInteger(lexer)) return readIntegerIn(lexer, 0, MAX_UINT64, "an argument of an operation");
  const value = enumerations.operation.numberOf(lexer.token) ?? enumerations.encoding.numberOf(lexer.token);
  if (value === undefined) return lexer.expected("an operation, such as DW_OP_deref, or a number");
  lexer.next();
  return value;
}
