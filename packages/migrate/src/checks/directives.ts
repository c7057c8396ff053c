/** The lines that FileCheck obeys. */
import { linesOf } from "../text.ts";

export interface Directive {
  /** The index of its line. */
  readonly index: number;
  /** What comes before the prefix, and what follows the pattern. */
  readonly before: string;
  readonly after: string;
  readonly prefix: string;
  /** Such as `-NEXT`, or empty. */
  readonly kind: string;
  /** The colon, with any modifier before it and the space after it. */
  readonly colon: string;
  readonly pattern: string;
}

const KIND = String.raw`(-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?`;

export function directivesIn(text: string, prefixes: readonly string[]): Directive[] {
  if (!prefixes.some((prefix) => text.includes(prefix))) return [];
  const syntax = new RegExp(String.raw`(?<![\w-])(${prefixes.join("|")})${KIND}((?:\{LITERAL\})?:[ \t]*)`);
  return linesOf(text).flatMap((line, index) => {
    const match = syntax.exec(line);
    if (match === null) return [];
    const before = line.slice(0, match.index);
    const isInComment = /^[\s*]*$|[;#!]|\/[/*]/.test(before.replace(/"[^"]*(?:"|$)/g, "_"));
    const isInString = /^(?!\s*[#*])(?:[^";/]|"[^"]*")*"[^"]*$/.test(before);
    if (!isInComment || isInString || /\b(?:RUN|COM):/.test(before)) return [];
    const rest = line.slice(match.index + match[0].length);
    const pattern = rest.trimEnd();
    const [, prefix, kind = "", colon] = match;
    return [{ index, before, prefix: prefix!, kind, colon: colon!, pattern, after: rest.slice(pattern.length) }];
  });
}

/** Whether `{{` and `[[` stand for themselves in it. */
export function isLiteral({ colon }: Directive): boolean {
  return colon.startsWith("{");
}

export function lineOf({ before, prefix, kind, colon, pattern, after }: Directive): string {
  return before + prefix + kind + colon + pattern + after;
}

/** What is left of a directive's line without it: nothing, unless it shares the line with code. */
export function lineWithout({ before, after }: Directive): string {
  const code = before.replace(/\s*(?:[;#!]+|\/\/+)?\s*$/, "");
  return code === "" ? "" : code + after;
}
