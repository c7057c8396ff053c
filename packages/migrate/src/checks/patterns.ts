/** Respells one pattern, and tells whether it checks for a cast that no longer does anything. */
import type { CodeFacts } from "../code/facts.ts";
import { unquoteGlobals } from "../machine-code.ts";
import { includesRule } from "../rules.ts";
import { makeOpaque, type UselessCast, uselessCast } from "../spelling/pointers.ts";
import { type Dialect, renameIntrinsics, respell } from "../spelling/respell.ts";
import {
  codeTokens,
  depthChange,
  isWildcard,
  PATTERN_PART,
  partnerOf,
  patternTokens,
  render,
  spell,
  splitAt,
  type Token,
} from "../tokens.ts";
import { reprintConstants } from "./constants.ts";

/** `result = bitcast ptr operand to ptr`, or a `getelementptr` with zero indices. The parts are patterns. */
export interface CheckedCast {
  readonly opcode: string;
  /** Empty if the check does not name it. */
  readonly result: string;
  readonly operand: string;
  /** What the check said of the two types. A cast between the `same` ones was made on purpose. */
  readonly types: "different" | "same" | "unsaid";
  /** What they pointed to. */
  readonly pointees: UselessCast["pointees"];
}

export interface Pattern {
  readonly text: string;
  readonly cast: CheckedCast | null;
}

/** Alias analysis reports each access as the type that is accessed, a star and the pointer. */
const ACCESS_REPORT = /^(?:(?:No|May|Must|Partial)Alias\b|(?:NoModRef|Just (?:Ref|Mod)|Both ModRef)\b.*\bPtr:)/;
const POINTER_IN_REGEX =
  /(?:\b(?:i\d+|i\[0-9\][+*]|half|float|double)|%[\w\\.]*\w)(?: addrspace\\\((\d+)\\\))?(?:\\\*|\[\*\])+/g;

/** A typed pointer that is no type of C and no product. */
export const SURE_POINTER = /(?:\bi\d+|%(?:struct|class|union)\.[\w.]+|addrspace\(\d+\))\\?\*/;
const PART_OR_STRING = new RegExp(`${PATTERN_PART.source}|"[^"]*"`, "g");
/** A pattern may stop in the middle of a string. */
const OPEN_STRING = /^((?:[^"]|"[^"]*")*?(?:^|[ (!=]|\bc))("[^"]*)$/;

export function migratePattern(
  whole: string,
  dialect: Dialect,
  facts: CodeFacts,
  areTyped: boolean,
  isLiteral: boolean,
): Pattern {
  const [, start = whole, string = ""] = (whole.includes('"') && OPEN_STRING.exec(whole)) || [];
  const pattern = reprintConstants(start, dialect.release);
  const tokensOf = (text: string): Token[] => {
    const tokens = isLiteral
      ? codeTokens(text)
      : patternTokens(areTyped ? text.replace(PART_OR_STRING, respellRegex) : text);
    // A star that is spelled otherwise is left alone.
    const guarded = areTyped
      ? tokens
      : tokens.map((token) => (token.text === "*" ? { gap: `${token.gap}*`, text: "" } : token));
    const respelled = respell(guarded, dialect, true);
    const completed = areTyped ? completePointer(withoutEndsOfCasts(respelled)) : respelled;
    return renameIntrinsics(reshapeCall(completed, dialect), facts.renames);
  };
  const [access = "", ...quoted] = pattern.split("<->");
  if (ACCESS_REPORT.test(pattern) && !/ = |\bstore |\bcall /.test(access)) {
    const report = areTyped ? respellAccesses(access, (text) => render(tokensOf(text))) : access;
    return { text: [report, ...quoted.map((text) => render(tokensOf(text)))].join("<->") + string, cast: null };
  }
  const tokens = tokensOf(areTyped ? withoutSpacesOfCasts(pattern) : pattern);
  return { text: unquoteGlobals(render(tokens)) + string, cast: castIn(tokens) };
}

export function hasTypedPointer(pattern: string): boolean {
  if (!pattern.includes("*")) return false;
  const tokens = makeOpaque(patternTokens(pattern), true);
  return (
    tokens.some(({ pointee }) => pointee !== undefined) || pattern.replace(PART_OR_STRING, respellRegex) !== pattern
  );
}

/** In `@llvm.used {{.*}} @g {{.*}}`, the space after a global was that of its cast. A comma or bracket is there now. */
function withoutSpacesOfCasts(pattern: string): string {
  if (!/^@llvm\.(?:compiler\.)?used\b/.test(pattern) || pattern.includes("bitcast")) return pattern;
  return pattern.replace(/(?<=.@[-\w.$]+) (?=\{\{\.\*\}\})/g, "{{[],]}}");
}

function respellRegex(part: string): string {
  if (part.startsWith('"')) return part;
  return part.replace(POINTER_IN_REGEX, (_, space) => (space === undefined ? "ptr" : `ptr addrspace\\(${space}\\)`));
}

/** The star that ends the type of each access stays, but what is accessed may be a pointer too. */
function respellAccesses(report: string, respellText: (text: string) => string): string {
  const pieces = report.split(/((?: addrspace\(\d+\))?\*(?=\s|$)(?![^(]*\)))/);
  return pieces.map((piece, index) => (index % 2 === 0 ? respellText(piece) : piece)).join("");
}

/** `{{.*}}@g to ptr)` and `{{.*}}@g, i32 0, i32 0)` end an expression whose start the wildcard hides. */
function withoutEndsOfCasts(tokens: Token[]): Token[] {
  for (const [at, { text }] of tokens.entries()) {
    if (!text.includes("@") || !tokens.slice(0, at).some(isWildcard)) continue;
    const close = tokens.findIndex((token, index) => index > at && token.text === ")");
    const end = render(tokens.slice(at + 1, close));
    const isCast = end === " to ptr" && !tokens.some((token) => /^(?:addrspacecast|bitcast)$/.test(token.text));
    const isAddress = /^(?:, i(?:32|64) 0){2,}$/.test(end) && partnerOf(tokens, close) < 0;
    if (close > 0 && (isCast || isAddress)) return withoutEndsOfCasts(tokens.toSpliced(at + 1, close - at));
  }
  return tokens;
}

/** In `load i32, i32` and `@llvm.masked.load.v4i32.p0v4i32(<4 x i32>`, the pattern stops short of a pointer's star. */
function completePointer(tokens: Token[]): Token[] {
  const isAccess = ({ text }: Token): boolean =>
    /^(?:load|getelementptr|store|@llvm\.masked\.load\..*\.p0v?[a-z].*)$/.test(text);
  const at = tokens.findIndex(isAccess);
  if (at < 0) return tokens;
  const isCall = tokens[at]!.text.startsWith("@");
  const comma = at + 1 + splitAt(tokens.slice(at + 1), ",")[0]!.length;
  const start = isCall ? at + 2 : comma + 1;
  const first = tokens[start];
  if (first === undefined || !/^(?:[<[{]|i\d+|half|float|double)$/.test(first.text)) return tokens;
  const end = (depthChange(first) > 0 ? partnerOf(tokens, start) : start) + 1;
  const [type, next] = [spell(tokens.slice(start, end)), tokens[end]];
  const stopsShort = end > start && next !== undefined && (next.text === "" || (isWildcard(next) && next.gap === ""));
  if (!stopsShort || !(isCall || spell(tokens.slice(at + 1, comma)).includes(type))) return tokens;
  return tokens.toSpliced(start, end - start, { gap: first.gap, text: "ptr" });
}

function castIn(tokens: readonly Token[]): CheckedCast | null {
  const at = tokens.findIndex(({ text }) => text === "bitcast" || text === "getelementptr");
  if (at < 0 || (at > 0 && tokens[at - 1]!.text !== "=" && !tokens[at - 1]!.text.startsWith("{{"))) return null;
  const start = at + (tokens[at + 1]!.text === "inbounds" ? 2 : 1);
  const opcode = tokens[at]!.text;
  const result = tokens[at - 1]?.text === "=" ? (tokens[at - 2]?.text ?? "") : "";
  const operands = tokens.slice(start, -1);
  if (opcode === "bitcast" && operands.every(isWildcard))
    return { opcode, result, operand: "", types: "unsaid", pointees: [] };
  const cast = operands[0]?.text === "(" ? null : uselessCast(opcode, operands);
  if (cast === null) return null;
  // One index into an aggregate is most likely the start of a longer list.
  if (opcode === "getelementptr" && splitAt(operands, ",").length === 3 && /^[%[{]/.test(operands[0]!.text))
    return null;
  const { value, pointees } = cast;
  const types = pointees.length > 0 && pointees[0] === pointees[1] ? "same" : "different";
  return { opcode, result, operand: spell(value), types, pointees };
}

/** The two changes of calls that most suites meet: lifetime markers lose their size, and debug calls become records. */
function reshapeCall(tokens: Token[], { release }: Dialect): Token[] {
  const at = tokens.findIndex(({ text }) => /^@?llvm\.(?:lifetime|dbg)\./.test(text));
  if (at < 0) return tokens;
  const open = tokens[at + 1]?.text === "(" ? at + 1 : -1;
  const close = open < 0 ? -1 : partnerOf(tokens, open);
  const operands = open < 0 ? [] : splitAt(tokens.slice(open + 1, close), ",");
  const record = /dbg\.(declare|value|assign|label)$/.exec(tokens[at]!.text)?.[1];
  if (record === undefined) {
    const [size = [], pointer = []] = operands;
    if (size[0]?.text !== "i64" || pointer.length === 0 || !includesRule(release, "lifetime-markers")) return tokens;
    return [...tokens.slice(0, open + 1), { ...pointer[0]!, gap: "" }, ...tokens.slice(open + size.length + 3)];
  }
  if (tokens[0]!.text === "declare" || !includesRule(release, "debug-records")) return tokens;
  let start = at;
  while (/^(?:tail|call|void)$/.test(tokens[start - 1]?.text ?? "")) start--;
  const written = operands.map((operand) => spell(operand[0]?.text === "metadata" ? operand.slice(1) : operand));
  const location = close < 0 ? -1 : tokens.findIndex(({ text }, index) => index > close && text === "!dbg");
  const place = location < 0 ? "" : spell(tokens.slice(location + 1));
  const end = close < 0 ? "" : place === "" ? "," : `, ${place})`;
  const rest = open < 0 ? render(tokens.slice(at + 1)) : `(${written.join(", ")}${end}`;
  return [...tokens.slice(0, start), { gap: tokens[start]!.gap, text: `#dbg_${record}${rest}` }, { gap: "", text: "" }];
}
