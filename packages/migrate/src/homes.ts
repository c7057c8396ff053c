/** Where in a file IR lives. */
import { scriptOf } from "./checks/run-lines.ts";

interface Region {
  readonly start: number;
  readonly end: number;
  /** `machine` is the rest of a MIR file, which quotes constants and names the module's values and metadata. */
  readonly kind: "module" | "machine";
}

const IR = /\.ll$/i;
const MIR = /\.mir$/i;
const MARKDOWN = /\.(?:md|markdown)$/i;
/** Tests in other languages, which have IR in their checks or in parts. */
const OTHER = /\.(?:[ch](?:pp|xx|\+\+)?|cc|cppm|mm?|cl|clcpp|cu|hip|hlsl|s|test|txt)$/i;

/** Whether a file's name is that of a kind of file that {@link migrateFile} knows. */
export function isMigratable(fileName: string): boolean {
  return [IR, MIR, MARKDOWN, OTHER].some((ending) => ending.test(fileName));
}

export function isMarkdown(fileName: string): boolean {
  return MARKDOWN.test(fileName);
}

/** A file of no known kind is taken for IR, if it can be read as that. */
export function regionsOf(text: string, fileName: string): Region[] {
  const isSplit = scriptOf(text).some(({ script }) => /\bsplit-file\b/.test(script));
  const marks = isSplit ? [...text.matchAll(/^(?:.|\/\/)--- +(\S.*?)[ \t]*(?:\r\n?|\n|$)/gm)] : [];
  if (marks.length === 0) return regionsOfPart(text, fileName, 0, !OTHER.test(fileName));
  return marks.flatMap((mark, index) => {
    const start = mark.index + mark[0].length;
    const part = text.slice(start, marks[index + 1]?.index);
    const looksLikeIr = /^(?:de(?:fine|clare) .*@|[@%]\S+ = )/m.test(part) && !isMigratable(mark[1]!);
    return regionsOfPart(part, mark[1]!, start, IR.test(mark[1]!) || looksLikeIr);
  });
}

function regionsOfPart(text: string, name: string, offset: number, isIr: boolean): Region[] {
  const end = offset + text.length;
  if (!MIR.test(name)) return isIr ? [{ start: offset, end, kind: "module" }] : [];
  // The module is a YAML block, which lasts as long as its lines are indented.
  const block = /^(--- +\|.*(?:\r\n?|\n))((?:(?:[ \t].*)?(?:\r\n?|\n)|[ \t].*)*)/m.exec(text);
  if (block === null) return [{ start: offset, end, kind: "machine" }];
  const start = offset + block.index + block[1]!.length;
  const middle = start + block[2]!.length;
  return [
    { start, end: middle, kind: "module" },
    { start: middle, end, kind: "machine" },
  ];
}

/** It may be in a quotation, or start an item of a list. */
const FENCE = /^((?:[ \t>]|[-+*] |\d+[.)] )*)(`{3,}(?!.*`)|~{3,})(.*)(?:\r\n?|\n|$)/gm;
const IR_INFO = /^\s*(?:\{code(?:-block)?\} +|\{ *\.)?(?:llvm|ll|llvm-?ir)(?![\w-])/i;

/** The insides of the fenced `llvm` blocks. */
export function fencedBlocksOf(text: string): { start: number; end: number }[] {
  const blocks: { start: number; end: number }[] = [];
  let open: { fence: string; indent: number; start: number; isIr: boolean } | null = null;
  for (const { 0: line, 1: margin, 2: fence, 3: info, index } of text.matchAll(FENCE)) {
    if (open === null) {
      open = { fence: fence!, indent: margin!.length, start: index + line.length, isIr: IR_INFO.test(info!) };
    } else if (fence!.startsWith(open.fence) && info!.trim() === "" && margin!.length < open.indent + 4) {
      if (open.isIr) blocks.push({ start: open.start, end: index });
      open = null;
    }
  }
  return blocks;
}
