/**
 * Keeps the names in one run's patterns true while lines and types drop out of them.
 *
 *   before: [[A:%.*]] = bitcast i32* [[P:%.*]] to i8*      after: call void @f(ptr [[P:%.*]])
 *           call void @f(i8* [[A]])
 */
import { PATTERN_PART } from "../tokens.ts";
import type { CheckedCast } from "./patterns.ts";

const DEFINITION = /^\[\[(#(?:%[^,]*,\s*)?)?([$\w]+):/;
const USE = /^\[\[(#)?([$\w]+)\]\]$/;
/** `%3`, or `%[[#BASE+3]]`. */
const NUMBERED = /^%(?:\[\[#(\w+)\+)?(\d+)(?:\]\])?$/;
/** Stands for a base where a block is defined, as in `3:`. */
const LABELS = ":";
const MENTION = new RegExp(String.raw`%?(?:${PATTERN_PART.source})|%[-\w.$]+|^\d+(?=:)|(?<=<label>:)\d+`, "g");

export function definitionsIn(pattern: string): Map<string, string> {
  const parts = pattern.match(PATTERN_PART) ?? [];
  return new Map(parts.flatMap((part) => (DEFINITION.test(part) ? [[DEFINITION.exec(part)![2]!, part]] : [])));
}

/** The pattern with each definition of a variable turned into a use. */
export function asUses(pattern: string): string {
  return pattern.replace(PATTERN_PART, (part) => {
    const match = DEFINITION.exec(part);
    return match === null ? part : `[[${match[1] === undefined ? "" : "#"}${match[2]}]]`;
  });
}

/** The variable that a value's pattern is, with or without a `%` before it. */
export function variableIn(value: string): string | undefined {
  return USE.exec(asUses(value.replace(/^%/, "")))?.[2];
}

function countBelow(sorted: readonly number[], limit: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

interface Alias {
  readonly text: string;
  /** Whether a `%` before the variable is part of what is replaced. */
  readonly takesSigil: boolean;
  /** When it was made, by the count of definitions. */
  readonly time: number;
}

export class Redirects {
  /** Set when a pattern cannot be kept true. */
  problem: string | null = null;
  /** By variable, or by a literal such as `%cast`. */
  private readonly aliases = new Map<string, Alias>();
  /** The keys of `aliases` that mean nothing in the next function. */
  private readonly literals: string[] = [];
  /** The definitions that were dropped. Each takes the place of its variable's next use. */
  private readonly owed = new Map<string, string>();
  /** The numbers of the unnamed values that are gone from this function, by the variable that they count from. Sorted. */
  private readonly goneNumbers = new Map<string, number[]>();
  private readonly definedAt = new Map<string, number>();
  private time = 0;

  /** `replacements` are those of the casts that have left the function's code. */
  enterFunction(replacements: Iterable<readonly [name: string, replacement: string]>): void {
    for (const key of this.literals.splice(0)) this.aliases.delete(key);
    this.goneNumbers.clear();
    for (const [name, text] of replacements) if (text !== "") this.alias(name, text, true);
  }

  /** Notes the definitions of `old` that `kept` lacks. */
  drop(old: string, kept: string): void {
    const remaining = definitionsIn(kept);
    for (const [name, definition] of definitionsIn(old)) {
      if (remaining.has(name)) continue;
      this.define(name);
      this.owed.set(name, definition);
    }
  }

  /** For a line that is removed. What named its result will name its operand. */
  remove(pattern: string, { result, operand }: CheckedCast): void {
    const target = asUses(operand.replace(MENTION, (mention) => this.resolve(mention)));
    this.drop(pattern, "");
    const numbered = NUMBERED.exec(result);
    if (numbered !== null) this.noteGone(numbered[1] ?? "", numbered[2]!);
    if (/^%\d+$/.test(result)) this.noteGone(LABELS, result.slice(1));
    const variable = variableIn(result);
    // LLVM's update scripts name a variable after its value's number, and write a block's number as it is.
    const number = /^\[\[TMP(\d+):%\.\*\]\]$/.exec(result)?.[1];
    if (number !== undefined) this.noteGone(LABELS, number);
    const key = variable ?? result;
    const takesSigil = result.startsWith("%");
    if (target !== "" && !target.includes("{{")) {
      this.owed.delete(key);
      this.alias(key, target, takesSigil);
    } else if (variable === undefined && /^%[-\w.$]+$/.test(result)) {
      // The operand could be any value. Its uses must still agree.
      const name = `VALUE_${result.slice(1).replace(/\W/g, "_")}`;
      this.owed.set(name, `[[${name}:[^ ,)]+]]`);
      this.alias(key, `[[${name}]]`, takesSigil);
    }
  }

  /** A negative check matches nothing, so it settles no definition that is owed. */
  rewrite(pattern: string, isNegative: boolean): string {
    return pattern.replace(MENTION, (mention) =>
      this.resolve(mention).replace(PATTERN_PART, (part) => {
        const defined = DEFINITION.exec(part)?.[2];
        if (defined !== undefined) this.define(defined);
        const name = USE.exec(part)?.[2] ?? "";
        const definition = this.owed.get(name);
        if (!isNegative) this.owed.delete(name);
        if (name === "" && part.startsWith("[[#")) this.checkExpression(part);
        return definition ?? part;
      }),
    );
  }

  private alias(key: string, text: string, takesSigil: boolean): void {
    this.aliases.set(key, { text, takesSigil, time: this.time });
    if (key.startsWith("%")) this.literals.push(key);
  }

  private noteGone(base: string, number: string): void {
    const gone = this.goneNumbers.get(base) ?? [];
    this.goneNumbers.set(base, gone);
    gone.splice(countBelow(gone, Number(number)), 0, Number(number));
  }

  private define(name: string): void {
    this.aliases.delete(name);
    this.owed.delete(name);
    this.definedAt.set(name, ++this.time);
  }

  private checkExpression(part: string): void {
    const name = part.match(/\w+/g)?.find((word) => this.owed.has(word) || this.aliases.has(word));
    if (name !== undefined) this.problem = `this counts from ${name}, which was defined by a cast that is gone`;
  }

  private resolve(mention: string): string {
    const variable = USE.exec(mention.replace(/^%/, ""))?.[2];
    const alias = this.aliases.get(variable ?? mention);
    if (alias === undefined) return this.renumber(mention);
    const name = variableIn(alias.text);
    if (name !== undefined && (this.definedAt.get(name) ?? 0) > alias.time) {
      this.problem = `this needs the value that ${name} had before it was defined again`;
    }
    const hasSigil = mention.startsWith("%");
    if (alias.takesSigil) return hasSigil ? alias.text : alias.text.replace(/^%/, "");
    return (hasSigil ? "%" : "") + alias.text;
  }

  private renumber(mention: string): string {
    const [, base = "", digits] = /^\d/.test(mention) ? ["", LABELS, mention] : (NUMBERED.exec(mention) ?? []);
    const count = countBelow(this.goneNumbers.get(base) ?? [], Number(digits));
    return count === 0 ? mention : mention.replace(/\d+(?=(?:\]\])?$)/, String(Number(digits) - count));
  }
}
