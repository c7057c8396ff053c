/** Respells pointer types, and what depended on them, by looking at tokens alone. */
import { commentsIn, depthChange, isWildcard, partnerOf, spell, splitAt, type Token } from "../tokens.ts";

const TYPE_WORD =
  /^(?:i\d+|half|bfloat|float|double|x86_fp80|fp128|ppc_fp128|x86_mmx|x86_amx|opaque|%.+|i?(?:\{\{|\[\[).*)$/s;

const REGEX_BEFORE_TYPE = /^.*\}\}(?=(?:i\d+|half|float|double|void)$)/;

/** Where the type that ends at `end` starts, or -1 if none does. */
function startOfType(tokens: readonly Token[], end: number): number {
  let at = end;
  while (tokens[at]?.text === ")") at = partnerOf(tokens, at) - 1;
  const token = tokens[at];
  if (token === undefined) return -1;
  if (depthChange(token) < 0) {
    const open = partnerOf(tokens, at);
    const isSubscript =
      token.text === "]" && !tokens.slice(open, at).some(({ text }) => /^(?:\d*x|\.\.\.$)|\{\{/.test(text));
    return isSubscript ? -1 : open;
  }
  // LLVM 2.9 wrote an enclosing type as `\2`.
  if (tokens[at - 1]?.text === "\\") return at - 1;
  const needsParentheses = /(?:^|\}\})void$|^target$/.test(token.text);
  return (needsParentheses && at < end) ||
    token.pointee !== undefined ||
    TYPE_WORD.test(token.text.replace(REGEX_BEFORE_TYPE, ""))
    ? at
    : -1;
}

/** Turns the type at the end of `tokens` into a pointer to it. False if no type is there. */
function pointTo(tokens: Token[]): boolean {
  const hasSpace = tokens.at(-4)?.text === "addrspace" && tokens.at(-1)!.text === ")";
  const end = tokens.length - (hasSpace ? 4 : 0);
  const start = startOfType(tokens, end - 1);
  // A pattern may start in the middle of a type.
  if (start < 0 && !(hasSpace && end === 0)) return false;
  // Pseudo-code multiplies with `%c = %a * %b`.
  if (tokens[start - 1]?.text === "=" && tokens[start]!.text.startsWith("%")) return false;
  const text = hasSpace ? `ptr addrspace(${tokens.at(-2)!.text})` : "ptr";
  const type = tokens.splice(Math.max(0, start));
  const first = type[0]!;
  // In `{{(noundef )?}}i8*`, the regex is no part of the type.
  const lead = REGEX_BEFORE_TYPE.exec(first.text)?.[0] ?? "";
  const pointee = spell(type.slice(0, end - start)).slice(lead.length);
  // A wildcard may stand for more than the type, so it stays. After a space, the type may have been all of it.
  if (isWildcard(first))
    tokens.push(first.gap === "" && !/^[(<[]$/.test(tokens.at(-1)?.text ?? "") ? first : { ...first, text: "{{.*}}" }, {
      gap: "",
      text,
      pointee,
    });
  else tokens.push({ gap: first.gap + commentsIn(type.slice(1)) + lead, text, pointee });
  return true;
}

/** Whether a pattern's star has an operand right after it, as in `%n*4` and `jmpq{{.*}}*%rax`. */
function isOperator(tokens: readonly Token[], star: number): boolean {
  const next = tokens[star + 1];
  return next?.gap === "" && /^[\w%]|^\[\[/.test(next.text) && !/^(?:i\d+|\*)$/.test(tokens[star - 1]?.text ?? "");
}

/** `i32*` becomes `ptr`. In a pattern a star after a space is none of ours, as LLVM prints none there. */
export function makeOpaque(tokens: readonly Token[], isPattern: boolean): Token[] {
  const result: Token[] = [];
  let followsPointer = false;
  for (const [at, token] of tokens.entries()) {
    const isStar = token.text === "*" && !(isPattern && (token.gap !== "" || isOperator(tokens, at)));
    const needsSpace = followsPointer && token.gap === "" && /^[-\w%@"]/.test(token.text);
    followsPointer = isStar && pointTo(result);
    if (!followsPointer) result.push(needsSpace ? { ...token, gap: " " } : token);
  }
  return result;
}

/** The typed pointer that a type is, or is a vector of. */
export function typedPointerIn(type: readonly Token[]): Token | undefined {
  const pointer = type.at(type[0]?.text === "<" ? -2 : -1);
  return pointer?.pointee === undefined ? undefined : pointer;
}

/** Splits `ptr %p` into its type and its value. One wildcard may have to stand for both. */
function typeAndValue(tokens: readonly Token[]): [type: Token[], value: Token[]] {
  const [first, second] = tokens;
  if (first === undefined || second === undefined) return [[], [...tokens]];
  const isPair = isWildcard(first) && second.pointee !== undefined;
  const length = isPair ? 2 : depthChange(first) > 0 ? partnerOf(tokens, 0) + 1 : 1;
  return [tokens.slice(0, length), tokens.slice(length)];
}

/** A cast or a `getelementptr` that no longer does anything. */
export interface UselessCast {
  readonly type: readonly Token[];
  readonly value: readonly Token[];
  /** What a cast's two types pointed to, as far as the text tells. */
  readonly pointees: readonly (string | undefined)[];
}

/** `operands` are what follows the opcode and its flags, with any parentheses taken off. */
export function uselessCast(opcode: string, operands: readonly Token[]): UselessCast | null {
  if (opcode === "bitcast") {
    const [source, target = []] = splitAt(operands, "to");
    const [type, value] = typeAndValue(source!);
    const [from, to] = [typedPointerIn(type), typedPointerIn(splitAt(target, ",")[0]!)];
    if (from === undefined ? to === undefined : to !== undefined && to.text !== from.text) return null;
    // A vector of one pointer can be cast to a pointer, and back.
    if (from !== undefined && to !== undefined && (type[0]!.text === "<") !== (target[0]!.text === "<")) return null;
    return { type, value, pointees: [from?.pointee, to?.pointee] };
  }
  const [, base = [], ...rest] = splitAt(operands, ",");
  const [type, value] = typeAndValue(base);
  const indices = rest.filter((index) => !index[0]?.text.startsWith("!"));
  const isZero = (index: Token[]): boolean => index.length === 2 && index[1]!.text === "0";
  if (typedPointerIn(type) === undefined || indices.length === 0 || !indices.every(isZero)) return null;
  return { type, value, pointees: [] };
}

/** Replaces each constant expression that only changed a pointee with its operand. */
export function foldConstantCasts(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  const opens: number[] = [];
  for (const token of tokens) {
    if (token.text === "(") opens.push(result.length);
    const open = token.text === ")" ? opens.pop() : undefined;
    if (open === undefined || !foldExpression(result, open)) result.push(token);
  }
  return result;
}

function isAliasTarget(tokens: readonly Token[], index: number): boolean {
  if (tokens[index - 1]?.text !== ",") return false;
  return /^(?:alias|ifunc)$/.test(tokens[startOfType(tokens, index - 2) - 1]?.text ?? "");
}

function foldExpression(tokens: Token[], open: number): boolean {
  const start = open - (tokens[open - 1]?.text === "inbounds" ? 2 : 1);
  const opcode = tokens[start];
  if (opcode?.text !== "bitcast" && opcode?.text !== "getelementptr") return false;
  const cast = uselessCast(opcode.text, tokens.slice(open + 1));
  if (cast === null || cast.value.length === 0 || commentsIn(tokens.slice(start + 1)) !== "") return false;
  // An alias writes no type before an expression, but does before a name.
  const needsType = isAliasTarget(tokens, start) && cast.value.length === 1;
  const [first, ...rest] = needsType ? [...cast.type, ...cast.value] : cast.value;
  tokens.length = start;
  tokens.push({ ...first!, gap: opcode.gap }, ...rest);
  return true;
}
