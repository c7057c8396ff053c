/** Respells attributes. The rules are the upgrade's, which is asked with a declaration that has only these. */
import { upgradeSource } from "@wyrm/auto-upgrade/internal";
import { IrError, type Release } from "@wyrm/ir-core";
import { attributeTable } from "@wyrm/ir-core/internal";
import { parseModule, printModule } from "@wyrm/ir-text";
import { commentsIn, partnerOf, spell, type Token } from "../tokens.ts";

const OLD_ON_FUNCTIONS =
  /^(?:read(?:none|only)|writeonly|argmemonly|inaccessiblemem\w+|"no-frame-pointer-elim.*|"null-pointer-is-valid")$/;
const MAX_ANSWERS = 1000;
const answers = new Map<string, string>();

/** The attributes as `release` prints them, or as they are if no rule touches them. */
function upgraded(attributes: string, isOnFunction: boolean, release: Release): string {
  const question = `declare void @f(${isOnFunction ? `) ${attributes}` : `ptr ${attributes})`} ; ${release}`;
  let answer = answers.get(question);
  if (answer === undefined) {
    answer = attributes;
    try {
      const module = parseModule(question);
      let isChanged = false;
      upgradeSource(module, { release, removesCast: () => false, listener: { applied: () => (isChanged = true) } });
      const printed = (isOnFunction ? /^attributes #0 = \{ (.*) \}$/m : /@f\(ptr (.*)\)$/m).exec(printModule(module));
      if (isChanged && printed !== null) answer = printed[1]!;
    } catch (error) {
      if (!(error instanceof IrError)) throw error;
    }
    if (answers.size === MAX_ANSWERS) answers.clear();
    answers.set(question, answer);
  }
  return answer;
}

/** The index after the attribute that starts at `index`, or `index` if none does. */
function endOfAttribute(tokens: readonly Token[], index: number): number {
  const { text } = tokens[index]!;
  if (!text.startsWith('"') && !Object.hasOwn(attributeTable, text)) return index;
  const next = tokens[index + 1]!.text;
  if (next === "(") return Math.max(index, partnerOf(tokens, index + 1) + 1);
  return Math.min(tokens.length - 1, index + (next === "=" ? 3 : text === "align" ? 2 : 1));
}

/**
 * In code each new attribute takes the place of the old. A pattern must follow the printer, so there a run of
 * attributes is also put in its order.
 */
export function respellAttributes(tokens: readonly Token[], release: Release, isPattern: boolean): Token[] {
  if (!tokens.some(({ text }) => text === "nocapture" || OLD_ON_FUNCTIONS.test(text))) return [...tokens];
  const result: Token[] = [];
  const listsFunctionAttributes = tokens.some(({ text }) => text === "attributes" || text === "Attrs");
  let depth = 0;
  for (let at = 0; at < tokens.length; ) {
    const run: Token[][] = [];
    for (let end = endOfAttribute(tokens, at); end > at; end = endOfAttribute(tokens, at)) {
      run.push(tokens.slice(at, end));
      at = end;
    }
    const before = result.at(-1)?.text;
    const isOnFunction = depth === 0 && (!isPattern || listsFunctionAttributes || before === ")" || before === "{");
    const old = run.filter(([name]) => (isOnFunction ? OLD_ON_FUNCTIONS.test(name!.text) : name!.text === "nocapture"));
    const asked = isPattern && old.length > 0 ? run : old;
    const text = asked.map(spell).join(" ");
    const answer = text === "" ? text : upgraded(text, isOnFunction, release);
    for (const item of run) {
      if (answer === text || !asked.includes(item)) result.push(...item);
      else if (item === asked[0]) result.push({ gap: item[0]!.gap, text: answer });
      else result.push({ gap: commentsIn(item), text: "" });
    }
    const token = tokens[at++]!;
    if (token.text === "(") depth++;
    else if (token.text === ")" && depth > 0) depth--;
    result.push(token);
  }
  return result;
}
