/** Lists of errors, warnings and remarks. */
import { type Diagnostic, formatDiagnostic } from "@wyrm/ir-core";
import { byId, element } from "./dom.ts";
import type { Input } from "./input.ts";

const MAX_MESSAGES = 200;
/** A message may quote a name or a type of any length. */
const MAX_LENGTH = 1000;

export interface Message {
  readonly kind: Diagnostic["severity"] | "remark";
  readonly text: string;
  readonly at: Diagnostic["at"];
}

/** A message whose position is in the editor is a button that goes there. */
export function listMessages(list: HTMLElement, messages: readonly Message[], input: Input): void {
  const items = messages.slice(0, MAX_MESSAGES).map(({ kind, text, at }) => {
    const shown = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
    if (input.rangeOf(at) === null) return element("li", kind, shown);
    const button = element("button", "", shown);
    button.addEventListener("click", () => input.reveal(at));
    return element("li", kind, button);
  });
  if (messages.length > MAX_MESSAGES) items.push(element("li", "", `and ${messages.length - MAX_MESSAGES} more`));
  list.replaceChildren(...items);
}

export function showProblems(problems: readonly Diagnostic[], input: Input): void {
  const messages = problems.map((each) => ({ kind: each.severity, text: formatDiagnostic(each), at: each.at }));
  listMessages(byId("problems"), messages, input);
  input.mark(problems.slice(0, MAX_MESSAGES));
}
