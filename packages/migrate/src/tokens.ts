/**
 * Cuts IR, or a FileCheck pattern of IR, into tokens that remember the space before them. Unlike the reader's lexer it
 * refuses nothing, since patterns and broken tests are not IR. Here and everywhere in this package, a character of a
 * string stands for one byte.
 */

export interface Token {
  /** The white space and comments before it. */
  readonly gap: string;
  readonly text: string;
  /** If it was a typed pointer: what it pointed to, respelled. Its `text` then includes any address space. */
  readonly pointee?: string;
}

const REGEX = String.raw`\{\{.*?\}\}`;
const VARIABLE = String.raw`\[\[[#$@A-Za-z_](?:\\.|\[(?:\[:\w+:\]|[^\]])*?\]|[^\]\\[])*?\]\]`;
const WILDCARD = String.raw`\{\{\.[*+]\}\}`;

/** The parts of a pattern that are not literal: `{{regex}}` and `[[variable]]`. */
export const PATTERN_PART = new RegExp(`${REGEX}|${VARIABLE}`, "g");

const CODE_TOKEN = /((?:[ \t\r\n\0]+|;[^\r\n]*|\/\*.*?\*\/)*)([%@!$#^c]?"[^"]*"|[%@!$#^]?[-+\w.$]+|.|$)/sy;
// A wildcard is part of a word only where the word cannot do without it, as in `%{{.*}}` and `i{{.*}}`.
const PATTERN_TOKEN = new RegExp(
  String.raw`([ \t]*)((?:[%@!#]|i(?=\{\{))(?:[-\w.$]|"[^"]*"|${REGEX}|${VARIABLE})*|${WILDCARD}|c?"[^"]*"|` +
    String.raw`(?:[-\w.$]|(?!${WILDCARD})${REGEX}|${VARIABLE})+|[^]|$)`,
  "y",
);

/** The last token has no text, and holds what follows the others. */
function tokensBy(syntax: RegExp, text: string): Token[] {
  const tokens: Token[] = [];
  syntax.lastIndex = 0;
  do {
    const match = syntax.exec(text)!;
    tokens.push({ gap: match[1]!, text: match[2]! });
  } while (tokens.at(-1)!.text !== "");
  return tokens;
}

export const codeTokens = (text: string): Token[] => tokensBy(CODE_TOKEN, text);
export const patternTokens = (text: string): Token[] => tokensBy(PATTERN_TOKEN, text);

export function render(tokens: readonly Token[]): string {
  return tokens.map(({ gap, text }) => gap + text).join("");
}

/** The tokens without the space before the first. */
export function spell(tokens: readonly Token[]): string {
  return render(tokens).slice(tokens[0]?.gap.length ?? 0);
}

export function isWildcard({ text }: Token): boolean {
  return text === "{{.*}}" || text === "{{.+}}";
}

/** 1 for a bracket that opens, -1 for one that closes, and else 0. */
export function depthChange({ text }: Token): number {
  if (text.length !== 1) return 0;
  return "([{<".includes(text) ? 1 : ")]}>".includes(text) ? -1 : 0;
}

/** The index of the bracket that matches the one at `index`, or -1. */
export function partnerOf(tokens: readonly Token[], index: number): number {
  const step = depthChange(tokens[index]!);
  for (let at = index, depth = 0; at >= 0 && at < tokens.length; at += step) {
    depth += depthChange(tokens[at]!);
    if (depth === 0) return at;
  }
  return -1;
}

/** Splits at each `separator` that is in no brackets. */
export function splitAt(tokens: readonly Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (depth === 0 && token.text === separator) parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts;
}

/** The gaps that hold a comment, which must outlive their tokens. */
export function commentsIn(tokens: readonly Token[]): string {
  return tokens.reduce((all, { gap }) => (/[;/]/.test(gap) ? all + gap : all), "");
}
