/** A text, cut into statements by the reader, and the module that it holds. */
import type { BasicBlock, MetadataNode, Module, Release } from "@wyrm/ir-core";
import { allNodes } from "@wyrm/ir-core/internal";
import { parseWithListener, type StatementKind } from "@wyrm/ir-text/internal";
import { bytesOf } from "../text.ts";
import { codeTokens } from "../tokens.ts";

interface Statement {
  readonly kind: StatementKind;
  readonly start: number;
  /** The white space and comments since the statement before. */
  readonly lead: string;
  readonly text: string;
}

/** Stands for a statement where there is none. */
export const NOWHERE = -1;

export class Source {
  readonly text: string;
  readonly module: Module;
  readonly statements: Statement[] = [];
  /** What follows the last statement. */
  readonly tail: string;
  /** The statements in a grammar that the release does not read. */
  readonly outdated = new Set<number>();
  /** Of those, the ones that name the target after something else, which LLVM once allowed. */
  readonly lateProperties: readonly number[];
  // An upgrade edits the module, so these are noted at once.
  /** The statement of each block's first instruction. */
  readonly blockStarts = new Map<BasicBlock, number>();
  /** How the text spells each node: `!3`, or null for one that is written in place. */
  readonly nodeNames = new Map<MetadataNode, string | null>();

  /** Throws an `IrError` if the text cannot be read. */
  constructor(text: string, release: Release) {
    const starts: [StatementKind, number][] = [];
    const oldSpellings: number[] = [];
    this.text = text;
    this.module = parseWithListener(
      bytesOf(text),
      {},
      {
        statement: (kind, offset) => void starts.push([kind, offset]),
        spelling: (last, offset) => void (last < release && oldSpellings.push(offset)),
      },
    );
    let lead = text.slice(0, starts[0]?.[1]);
    for (const [index, [kind, start]] of starts.entries()) {
      const span = text.slice(start, starts[index + 1]?.[1]);
      const rest = /[;/]/.test(span) ? codeTokens(span).at(-1)!.gap : span.slice(span.trimEnd().length);
      this.statements.push({ kind, start, lead, text: span.slice(0, span.length - rest.length) });
      lead = rest;
    }
    this.tail = lead;
    for (const offset of oldSpellings) this.outdated.add(this.indexAt(offset));
    this.lateProperties = this.statements.flatMap(({ text }, index) =>
      isProperty(text) && index > 0 && !this.statements.slice(0, index).every((each) => isProperty(each.text))
        ? index
        : [],
    );
    for (const index of this.lateProperties) this.outdated.add(index);
    this.noteOldKeywords(release);
    this.notePlaces();
  }

  /** The index of the statement that holds a `sourceOffset`. */
  indexAt(offset: number): number {
    let low = NOWHERE;
    for (let high = this.statements.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (this.statements[middle]!.start <= offset) low = middle;
      else high = middle;
    }
    return low;
  }

  /** The reader notes only the first use of a keyword. Every release still reads `argmemonly` and its kin. */
  private noteOldKeywords(release: Release): void {
    const keywords = this.module.origin.clues
      .filter(({ spelling, until }) => until < release && /^'\w+'$/.test(spelling) && !spelling.includes("mem"))
      .map(({ spelling }) => spelling.slice(1, -1));
    if (keywords.length === 0) return;
    for (const [index, { text }] of this.statements.entries()) {
      if (codeTokens(text).some((token) => keywords.includes(token.text))) this.outdated.add(index);
    }
  }

  private notePlaces(): void {
    for (const fn of this.module.functions) {
      for (let block = fn.entry; block !== null; block = block.next) {
        const first = block.first!;
        this.blockStarts.set(block, this.indexAt((first.debugRecords[0] ?? first).sourceOffset));
        // An old landing pad hands its personality to the function's header.
        const pad = block.firstNonPhi?.opcode === "landingpad" ? this.indexAt(block.firstNonPhi.sourceOffset) : NOWHERE;
        if (this.outdated.has(pad) && /\spersonality\s/.test(this.statements[pad]!.text)) {
          this.outdated.add(this.indexAt(fn.sourceOffset));
        }
      }
    }
    for (const { node, sourceOffset } of allNodes(this.module)) {
      const statement = this.statements[this.indexAt(sourceOffset)];
      this.nodeNames.set(node, statement?.start === sourceOffset ? nameDefinedBy(statement.text) : null);
    }
  }
}

function isProperty(text: string): boolean {
  return /^(?:target|source_filename)\s*[=a-z]/.test(text);
}

/** What a statement defines, such as `%T`, `!3` or `target triple`, without quotes. */
export function nameDefinedBy(text: string): string {
  return /^(?:"[^"]*"|[^="])*/.exec(text)![0].replace(/["\s]/g, "");
}
