/** Cuts source text into tokens. */
import { type Position, SourceError } from "./source.ts";

export interface Token {
  /** A keyword counts as a symbol. */
  readonly kind: "name" | "number" | "string" | "symbol" | "end";
  readonly text: string;
  readonly at: Position;
}

const patterns = {
  space: /[ \t\r]+|\/\/.*/,
  symbol:
    /(?:class|struct|fn|let|var|if|else|while|for|in|return|print|true|false|nil)\b|[=!<>]=|&&|\|\||->|\.\.|[-+*/%<>=!?.,:;(){}]/,
  name: /[A-Za-z_]\w*/,
  number: /\d+\b/,
  string: /"[^"\0]*"/,
};
const alternatives = Object.entries(patterns).map(([kind, { source }]) => `(?<${kind}>${source})`);
const anyToken = new RegExp(`${alternatives.join("|")}|(?<stray>[^])`, "gu");

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const lines = source.split("\n");
  for (const [index, line] of lines.entries()) {
    for (const match of line.matchAll(anyToken)) {
      const [kind, text] = Object.entries(match.groups!).find(([, text]) => text !== undefined)!;
      const at = { line: index + 1, column: match.index + 1 };
      if (kind === "stray") throw new SourceError(at, text === '"' ? "this string has no end" : `unexpected '${text}'`);
      if (kind !== "space") tokens.push({ kind: kind as Token["kind"], text, at });
    }
  }
  tokens.push({ kind: "end", text: "", at: { line: lines.length, column: lines.at(-1)!.length + 1 } });
  return tokens;
}
