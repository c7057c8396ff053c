/** The grammar of LLVM 3.6 and before, in which a pointer's type stood for more than itself. */
import { partnerOf, type Token } from "../tokens.ts";
import { typedPointerIn } from "./pointers.ts";

const ACCESS = /^(?:load|getelementptr|alias)$/;
const BEFORE_TYPE = /^(?:atomic|volatile|inbounds|\(|internal|private|weak(?:_odr)?|linkonce(?:_odr)?)$/;
const VALUE = /^(?:[%@]|\[\[|\{\{%|(?:null|undef|bitcast|getelementptr|inttoptr)$)/;

/** For a `load`, `getelementptr` or alias at `index` whose first type is a typed pointer: that type's range. */
function firstPointerOf(tokens: readonly Token[], index: number): [start: number, end: number] | null {
  if (!ACCESS.test(tokens[index]!.text)) return null;
  let start = index + 1;
  while (BEFORE_TYPE.test(tokens[start]!.text)) start++;
  const end = (tokens[start]!.text === "<" ? partnerOf(tokens, start) : start) + 1;
  return end > start && typedPointerIn(tokens.slice(start, end)) ? [start, end] : null;
}

/** Writes out the types that old IR left to a pointee. Unless the text `isOld`, only a value after the type shows that. */
export function stateImplicitTypes(tokens: readonly Token[], isOld: boolean): Token[] {
  const result = [...tokens];
  let isInCall = false;
  tokens.forEach((token, index) => {
    const range = firstPointerOf(tokens, index);
    const next = range === null ? "," : tokens[range[1]]!.text;
    if (range !== null && next !== "," && next !== "(" && (isOld || VALUE.test(next))) {
      const first = tokens[range[0]]!;
      result[range[0]] = { ...first, gap: `${first.gap}${typedPointerIn(tokens.slice(...range))!.pointee}, ` };
    }
    if (isInCall && isOld && token.pointee?.endsWith(")") && !/addrspace\(\d+\)$/.test(token.pointee)) {
      result[index] = { gap: token.gap, text: token.pointee };
    }
    isInCall = token.text === "call" || token.text === "invoke" || (isInCall && /^[a-z\d_]+$/.test(token.text));
    if (token.pointee !== undefined) isInCall = false;
  });
  return result;
}

/** `!0 = metadata !{metadata !1}` becomes `!0 = !{!1}`, and `volatile load` becomes `load volatile`. */
export function respellOldWords(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  /** For each open brace, whether it starts a tuple. */
  const braces: boolean[] = [];
  for (const token of tokens) {
    const last = result.at(-1);
    if (token.text === "{") braces.push(last?.text === "!");
    else if (token.text === "}") braces.pop();
    if (last?.text === "metadata" && token.text[0] === "!" && (braces.at(-1) || result.at(-2)?.text === "=")) {
      result[result.length - 1] = { ...token, gap: last.gap };
    } else if (last?.text === "volatile" && (token.text === "load" || token.text === "store")) {
      result.splice(-1, 1, { ...token, gap: last.gap }, { ...last, gap: token.gap });
    } else {
      result.push(token);
    }
  }
  return result;
}
