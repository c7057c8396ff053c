/** The changes that can be made by spelling alone. They serve code, code that cannot be read, and patterns alike. */
import { withOpaqueSuffixes } from "@wyrm/auto-upgrade/internal";
import type { Release } from "@wyrm/ir-core";
import { includesRule } from "../rules.ts";
import type { Token } from "../tokens.ts";
import { respellAttributes } from "./attributes.ts";
import { respellOldWords, stateImplicitTypes } from "./grammar.ts";
import { foldConstantCasts, makeOpaque } from "./pointers.ts";

export interface Dialect {
  /** The release to spell for. */
  readonly release: Release;
  /** Whether the text is known to be from LLVM 3.6 or before. */
  readonly hasImplicitTypes: boolean;
}

export function respell(tokens: readonly Token[], { release, hasImplicitTypes }: Dialect, isPattern: boolean): Token[] {
  const opaque = stateImplicitTypes(makeOpaque(respellOldWords(tokens), isPattern), hasImplicitTypes);
  const result = respellAttributes(foldConstantCasts(opaque), release, isPattern);
  if (!result.some(({ text }) => text === "x86_mmx") || !includesRule(release, "x86-mmx")) return result;
  return result.map((token) => (token.text === "x86_mmx" ? { ...token, text: "<1 x i64>" } : token));
}

/** Renames intrinsics as `renames` says, and takes the pointees out of the names of the others. */
export function renameIntrinsics(tokens: readonly Token[], renames: ReadonlyMap<string, string>): Token[] {
  return tokens.map((token, index) => {
    if (!token.text.includes("llvm.") || /^[c!]?"/.test(token.text)) return token;
    const text = token.text.replace(/\bllvm\.[\w.]*\w/, (name) => {
      const renamed = renames.get(name) ?? withOpaqueSuffixes(name);
      // A pattern may give only the start of a name, and still match.
      const isWhole = token.text.endsWith(name) && tokens[index + 1]?.text === "(";
      return renamed.startsWith(name) && !isWhole ? name : renamed;
    });
    return { ...token, text };
  });
}
