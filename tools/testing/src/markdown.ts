/** The code in a page of the manual. Free of vitest, so that the tools can share it. */
import { lexer, type Tokens } from "marked";

export interface Example {
  readonly code: string;
  readonly output: string | undefined;
}

export function codeBlocksIn(markdown: string): Tokens.Code[] {
  return lexer(markdown).filter((token): token is Tokens.Code => token.type === "code");
}

/** The `ts` blocks of a page, each with its stated output: the next code block, unless that is another example. */
export function examplesIn(markdown: string): Example[] {
  const blocks = codeBlocksIn(markdown);
  return blocks.flatMap((block, i) => {
    const next = blocks[i + 1];
    return block.lang === "ts" ? { code: block.text, output: next?.lang === "ts" ? undefined : next?.text } : [];
  });
}
