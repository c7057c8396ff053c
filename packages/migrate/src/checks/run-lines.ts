/** A test's RUN lines: which prefixes FileCheck looks for, and what made the text that it reads. */
import type { Release } from "@wyrm/ir-core";
import { linesOf } from "../text.ts";

/** One call of FileCheck. */
export interface Run {
  readonly prefixes: readonly string[];
  /** The commands that lead to its input. */
  readonly commands: readonly string[];
}

const RUN_LINE = /^(.*?\b(?:RUN|DEFINE|REDEFINE):)(.*)/;

/** Each shell line, with its continuations joined. */
export function scriptOf(text: string): { line: number; script: string }[] {
  const scripts: { line: number; script: string }[] = [];
  if (!/(?:RUN|DEFINE):/.test(text)) return scripts;
  let continues = false;
  for (const [index, line] of linesOf(text).entries()) {
    const part = line.includes(":") ? RUN_LINE.exec(line)?.[2]?.trimEnd() : undefined;
    if (part === undefined) continue;
    if (!continues) scripts.push({ line: index + 1, script: "" });
    continues = part.endsWith("\\");
    scripts.at(-1)!.script += continues ? part.slice(0, -1) : part;
  }
  return scripts;
}

export function commandsOf(script: string): string[] {
  return script.match(/(?:"[^"]*"|'[^']*'|&(?!&)|[^|;&])+/g)?.map((command) => command.trim()) ?? [];
}

/** A text with no RUN line is taken to be checked from elsewhere, with the default prefix. */
export function runsOf(text: string): Run[] {
  const scripts = scriptOf(text);
  if (scripts.length === 0) return [{ prefixes: ["CHECK"], commands: [] }];
  const runs: Run[] = [];
  /** The lines before that checked nothing, and so may have written the file that this one reads. */
  let earlier: string[] = [];
  for (const { script } of scripts) {
    const commands = commandsOf(script);
    const others = commands.filter((command) => !/FileCheck/i.test(command));
    if (others.length === commands.length) {
      earlier = /%t/.test(commands[0]?.replace(/(?:-o|>)\s*\S+/g, "") ?? "") ? [...earlier, ...commands] : commands;
      continue;
    }
    const readsFile = others.length === 0 || /%t/.test(script.replace(/(?:-o|>)\s*\S+/g, ""));
    for (const command of commands.filter((each) => !others.includes(each))) {
      const named = [...command.matchAll(/-check-prefix(?:es)?[=\s]+["']?([\w,-]+)/g)];
      const prefixes = named.length === 0 ? ["CHECK"] : named.flatMap((match) => match[1]!.split(","));
      runs.push({ prefixes: prefixes.filter(Boolean), commands: readsFile ? [...earlier, ...others] : others });
    }
  }
  return runs;
}

const PASSED_ON = String.raw`(?:(?:-Xclang|-mllvm|-Xlinker)[ \t]+|-Wl,(?:-mllvm,)?)?`;
const flagsLike = (names: string): RegExp => new RegExp(String.raw`[ \t]+${PASSED_ON}--?(?:${names})(?=\s|$)`, "g");
const TYPED_FLAGS = flagsLike("(?:plugin-opt=)?no-opaque-pointers|(?:force-)?opaque-pointers=(?:0|false|False|FALSE)");
const OPAQUE_FLAGS = flagsLike("(?:plugin-opt=|force-)?opaque-pointers(?:=(?:1|true|True|TRUE))?");
/** From here on there is no flag for either kind of pointer. */
const LAST_WITH_FLAGS = 16;

export function selectsTypedPointers(text: string): boolean {
  return scriptOf(text).some(({ script }) => script.search(TYPED_FLAGS) >= 0);
}

export function withoutPointerFlags(text: string, release: Release): string {
  if (!text.includes("opaque-pointers")) return text;
  const clean = (script: string): string =>
    (release > LAST_WITH_FLAGS ? script.replace(OPAQUE_FLAGS, "") : script).replace(TYPED_FLAGS, "");
  return editScripts(text, clean);
}

const IMPLICIT_PATTERN = /(-implicit-check-not[= ]+)(?:"([^"]*)"|'([^']*)'|([^\s"'\\]+)(?=\s|$))/g;

/** Edits the patterns that RUN lines give to FileCheck. */
export function editImplicitPatterns(text: string, edit: (pattern: string) => string): string {
  if (!text.includes("-implicit-check-not")) return text;
  return editScripts(text, (script) =>
    script.replace(IMPLICIT_PATTERN, (_, flag: string, double?: string, single?: string, bare?: string) => {
      const pattern = edit(double ?? single ?? bare!);
      const needsQuotes = single !== undefined || (pattern !== bare && /[^\w.@]/.test(pattern));
      const quote = double !== undefined ? '"' : needsQuotes ? "'" : "";
      return flag + quote + pattern + quote;
    }),
  );
}

function editScripts(text: string, edit: (script: string) => string): string {
  return linesOf(text)
    .map((line) => line.replace(RUN_LINE, (_, start: string, script: string) => start + edit(script)))
    .join("");
}
