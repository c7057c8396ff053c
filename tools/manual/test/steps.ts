/** Decides how each code block of a page is checked. A block that nothing would check is an error. */
import { codeBlocksIn } from "@wyrm/testing/markdown";
import { runnable } from "./exceptions.ts";
import { tokensIn } from "./pages.ts";

export interface Command {
  readonly script: string;
  readonly input?: string;
  stated?: { readonly lang: string; readonly text: string };
}

export type Step = Command | { readonly file: string; readonly text: string };

const FILE_COMMENT = /^(?:;|\/\/) (\w+\.(?:ll|c|[cm]js))\n/;
/** Unlike `wyrm run FILE`, or a mere `wyrm opt -O2`. */
const WHOLE_COMMAND = /^wyrm .* \w+\.(?:ll|bc|a)\b/;

/** What to do for a page, in order. It leaves out `ts` blocks with their outputs, and what `isCheckedElsewhere`. */
export function stepsOf(markdown: string, isCheckedElsewhere = (_lang: string, _index: number) => false): Step[] {
  const blocks = codeBlocksIn(markdown);
  if (tokensIn(markdown, "code").length > blocks.length) throw new Error("a code block is inside a list or a quote");

  const steps: Step[] = [];
  for (const [i, { lang = "", text }] of blocks.entries()) {
    const previous = blocks[i - 1]?.lang;
    const file = ["llvm", "c", "js"].includes(lang) ? FILE_COMMENT.exec(text)?.[1] : undefined;
    const isDiagram = lang === "" && text.includes("─");
    const isOutput = ["", "text", "llvm"].includes(lang) && previous === "ts";
    if (lang === "ts" || isOutput || isDiagram || isCheckedElsewhere(lang, i)) continue;

    if (lang === "sh") {
      if (text.includes("&&"))
        throw new Error("bash -e goes on after a failure before &&, so give each command a line");
      steps.push({ script: text.split("\n").map(runnable).join("\n") });
    } else if (file !== undefined) {
      const isUsed = blocks.slice(i).some((later) => later.lang === "sh" && later.text.includes(file));
      if (!isUsed) throw new Error(`no command uses ${file}`);
      steps.push({ file, text });
    } else if (lang === "llvm") {
      steps.push({ script: "wyrm verify", input: text });
    } else if (["", "text", "json", "diff"].includes(lang) && previous === "sh") {
      (steps.at(-1) as Command).stated = { lang, text };
    } else {
      throw new Error(`nothing checks the block that starts with: ${text.split("\n")[0]}`);
    }
  }
  const inline = tokensIn(markdown, "codespan").filter(({ text }) => WHOLE_COMMAND.test(text));
  // A package's README may have only its install line.
  return [...steps, ...inline.map(({ text }) => ({ script: text }))].filter((step) => step.script !== ":");
}
