/** Edits a source until it says what a listing says, touching only the statements that differ. */
import { lineEndOf } from "../text.ts";
import { codeTokens, commentsIn } from "../tokens.ts";
import type { Line, Listing } from "./listing.ts";
import { merge } from "./merge.ts";
import { NOWHERE, nameDefinedBy, type Source } from "./source.ts";

const NUMBERED_RESULT = /^%\d+ = /;

/** `before` is the source's own listing. Without `merges`, each statement that differs is printed anew. */
export function reconcile(source: Source, before: Listing, after: Listing, merges: boolean, outside: string): string {
  const edit = new Edit(source, merges);
  const old = new Map(before.entities.map((line) => [line.at, line]));
  const kept = new Set<number>();
  for (const line of after.entities) {
    if (line.at === NOWHERE || kept.has(line.at)) {
      edit.add(line);
      continue;
    }
    kept.add(line.at);
    const previous = old.get(line.at);
    if (previous === undefined) continue;
    edit.change(line.at, previous.text, line.text);
    if (previous.body !== undefined && line.body !== undefined) edit.changeBody(line.at, previous.body, line.body);
    if (line.isUnused && (!previous.isUnused || previous.text !== line.text)) edit.mayBeUnused.add(line.at);
  }
  for (const [at, { text }] of source.statements.entries()) {
    const isGone = old.has(at) && !kept.has(at);
    if (/^!\d/.test(text)) {
      if (isGone || source.outdated.has(at)) edit.mayBeUnused.add(at);
    } else if (isGone ? !/^[%$]/.test(text) : text.startsWith("deplibs")) {
      edit.remove(at);
    }
  }
  for (const at of source.lateProperties) edit.moveToTop(at);
  edit.removeUnusedNodes(outside);
  return edit.finish();
}

class Edit {
  /** The metadata that is to go unless something still mentions it. */
  readonly mayBeUnused = new Set<number>();
  private readonly source: Source;
  private readonly merges: boolean;
  private readonly lineEnd: string;
  /** By statement, and then for new entities at the end. Null for what is removed. */
  private readonly texts: (string | null)[];
  private readonly leads: string[];
  /** The new lines that go before each statement. */
  private readonly insertions = new Map<number, string[]>();

  constructor(source: Source, merges: boolean) {
    this.source = source;
    this.merges = merges;
    this.lineEnd = lineEndOf(source.text);
    this.texts = source.statements.map(({ text }) => text);
    this.leads = source.statements.map(({ lead }) => lead);
  }

  remove(at: number): void {
    this.texts[at] = null;
  }

  moveToTop(at: number): void {
    this.insertions.set(0, [this.texts[at]!, ...(this.insertions.get(0) ?? [])]);
    this.remove(at);
  }

  /** A new entity. The layout, types and comdats come before their users. */
  add({ text, isUnused }: Line): void {
    if (text.startsWith("target ")) {
      this.insert(0, text);
      return;
    }
    if (/^[%$]/.test(text)) {
      const firstUser = this.source.statements.findIndex((statement) => /^(?:@|de(?:clare|fine))/.test(statement.text));
      this.insert(Math.max(0, firstUser), text);
      return;
    }
    if (isUnused) this.mayBeUnused.add(this.texts.length);
    this.texts.push(text);
  }

  change(at: number, before: string, after: string): void {
    const { kind, text } = this.source.statements[at]!;
    const isOutdated = this.source.outdated.has(at);
    if (before === after && !isOutdated) return;
    const isUnnamed = kind === "instruction" && !text.startsWith("%");
    const [old, wanted] = [before, after].map((line) => (isUnnamed ? line.replace(NUMBERED_RESULT, "") : line));
    // An intrinsic's attributes are not listed, so they could not follow its parameters.
    const shapeOf = (line: string): string => (/^declare .*@llvm\./.test(line) ? line.replace(/@[^(]*/, "") : "");
    const mayMerge = this.merges && !isOutdated && shapeOf(before) === shapeOf(after);
    const merged = mayMerge ? merge(text, old!, wanted!) : null;
    if (merged === null) this.leads[at] += commentsIn(codeTokens(text));
    this.texts[at] = merged === null ? this.withLineEnds(wanted!) : text === old ? this.withLineEnds(merged) : merged;
  }

  changeBody(header: number, before: readonly Line[], after: readonly Line[]): void {
    const { statements } = this.source;
    const old = new Map(before.map((line) => [line.at, line.text]));
    old.delete(NOWHERE);
    const heirs = heirsIn(after, old);
    let waiting: string[] = [];
    let last = header + 1;
    const settle = (at: number): void => {
      for (const text of waiting) this.insert(at, text);
      waiting = [];
      for (last++; last < at; last++) if (old.has(last)) this.remove(last);
    };
    for (const line of after) {
      const { at, text, blockStart } = line;
      if (at > last && heirs.get(at) === line) {
        settle(at);
        this.change(at, old.get(at)!, text);
      } else if (blockStart === undefined || at !== NOWHERE) {
        waiting.push(text);
      }
    }
    let end = last + 1;
    while (statements[end]!.kind !== "brace") end++;
    settle(end);
    this.renumberComments(header, end, before, after);
  }

  /** `; <label>:3` and `; preds = %3` name blocks by number. */
  private renumberComments(start: number, end: number, before: readonly Line[], after: readonly Line[]): void {
    const labels = new Map(after.map(({ blockStart, text }) => [blockStart, text.slice(0, -1)]));
    const numbers = new Map(
      before.flatMap(({ blockStart: at, text }) => (at === undefined ? [] : [[text.slice(0, -1), labels.get(at)]])),
    );
    const renumber = (comment: string): string => comment.replace(/(?<=[%:])\d+\b/g, (n) => numbers.get(n) ?? n);
    for (let at = start + 1; at <= end; at++) {
      this.leads[at] = this.leads[at]!.replace(/; (?:<label>:|preds = ).*/g, renumber);
    }
  }

  /** `outside` is text beyond the module that may mention its metadata. */
  removeUnusedNodes(outside: string): void {
    const { texts, mayBeUnused } = this;
    if (mayBeUnused.size === 0) return;
    const unused = new Map([...mayBeUnused].map((at) => [nameDefinedBy(texts[at]!), at]));
    const pending = [
      outside,
      ...texts.filter((_, at) => !mayBeUnused.has(at)),
      ...[...this.insertions.values()].flat(),
    ];
    while (pending.length > 0) {
      for (const name of pending.pop()?.match(/!\d+/g) ?? []) {
        const at = unused.get(name);
        if (unused.delete(name)) pending.push(texts[at!]!);
      }
    }
    for (const at of unused.values()) this.remove(at);
  }

  private insert(at: number, text: string): void {
    const lines = this.insertions.get(at) ?? [];
    this.insertions.set(at, lines);
    lines.push(this.withLineEnds(text));
  }

  private withLineEnds(text: string): string {
    return text.replaceAll("\n", this.lineEnd);
  }

  finish(): string {
    const { source, texts, lineEnd } = this;
    const margin = indentOf(this.leads[0] ?? "");
    let result = "";
    /** What stood before the statements that were just removed. */
    let carried: string | null = null;
    const withCarried = (lead: string): string => (carried === null ? lead : joinAround(carried, lead, result === ""));
    for (const [at, { kind }] of source.statements.entries()) {
      let lead = withCarried(this.leads[at]!);
      const indent = indentOf(lead);
      for (const line of this.insertions.get(at) ?? []) {
        const isAligned = kind === "entity" || (kind === "instruction" && !line.endsWith(":"));
        if (isAligned) lead += line + lineEnd + indent;
        else
          lead = `${lead.slice(0, lead.length - indent.length)}${margin}${line.endsWith(":") ? "" : "  "}${line}${lineEnd}${indent}`;
      }
      carried = texts[at] === null ? lead : null;
      if (carried === null) result += lead + texts[at];
    }
    result += withCarried(source.tail);
    const added = texts.slice(source.statements.length).filter((text) => text !== null);
    if (added.length === 0) return result;
    // Not `trimEnd`, which takes the byte A0 for a space.
    let end = result.length;
    while (end > 0 && " \t\r\n".includes(result[end - 1]!)) end--;
    return result.slice(0, end) + added.map((text) => lineEnd + margin + text).join("") + result.slice(end);
  }
}

/** Of the lines that come from one statement, the one that takes its place: the last with its opcode, else the last. */
function heirsIn(lines: readonly Line[], old: ReadonlyMap<number, string>): Map<number, Line> {
  const opcodeOf = (text: string): string | undefined => /^(?:\S+ = )?(\S+)/.exec(text)?.[1];
  const heirs = new Map<number, Line>();
  for (const line of lines) {
    const [before, rival] = [old.get(line.at), heirs.get(line.at)];
    if (before === undefined) continue;
    const isAlike = ({ text }: Line): boolean => opcodeOf(text) === opcodeOf(before);
    if (rival === undefined || isAlike(line) || !isAlike(rival)) heirs.set(line.at, line);
  }
  return heirs;
}

function indentOf(lead: string): string {
  return /^[ \t]*$/.exec(lead.slice(Math.max(lead.lastIndexOf("\n"), lead.lastIndexOf("\r")) + 1))?.[0] ?? "";
}

/** Joins the space on both sides of a removed statement. Its line goes too, if nothing else is on it. */
function joinAround(before: string, after: string, isFirst: boolean): string {
  const start = before.slice(0, before.length - indentOf(before).length);
  const restOfLine = /^[ \t]*(?:\r\n?|\n|$)/.exec(after)?.[0];
  const startsLine = /[\r\n]$/.test(start) || (isFirst && start === "");
  if (startsLine && restOfLine !== undefined) {
    const rest = after.slice(restOfLine.length);
    // A paragraph that is gone leaves one blank line, and not two.
    return start + (/\n\r?\n$/.test(start) ? rest.replace(/^\r?\n/, "") : rest);
  }
  return before + (startsLine ? after.replace(/^[ \t]+/, "") : after);
}
