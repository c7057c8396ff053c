import { type Context, limits, type Module, type PointerType, type Type } from "@wyrm/ir-core";
import { moduleWithOrigin, nestingError, placed, quoteName, RawOrigin } from "@wyrm/ir-core/internal";
import { AttributeCache } from "./attribute-cache.ts";
import { clues, type GrammarClue } from "./clues.ts";
import { GlobalScope } from "./global-scope.ts";
import { Lexer } from "./lexer.ts";
import type { SpanListener } from "./listener.ts";
import type { LocalScope } from "./local-scope.ts";
import { type Key, Lookahead } from "./lookahead.ts";
import { MetadataScope } from "./metadata-scope.ts";
import { locatorFor } from "./source.ts";
import { TypeAgreement } from "./type-agreement.ts";
import { TypeScope } from "./type-scope.ts";
import { WordTable } from "./words.ts";

/** The state of reading one text. The grammar is in plain functions that take it. */
export class Reader {
  readonly lexer: Lexer;
  readonly lookahead: Lookahead;
  readonly context: Context;
  readonly module: Module;
  readonly origin: RawOrigin;
  readonly types: TypeScope;
  readonly agreement: TypeAgreement;
  readonly globals: GlobalScope;
  readonly metadata: MetadataScope;
  readonly attributes = new AttributeCache();
  /** Null outside a function's body. */
  locals: LocalScope | null = null;
  /** Where the instruction or definition at hand starts. An error from ir-core is put there. */
  statementStart = 0;
  readonly listener: SpanListener | null;
  private readonly hasTypedPointers: boolean;
  private readonly isNoted = new Uint8Array(Object.keys(clues).length);
  private depth = 0;

  constructor(bytes: Uint8Array, fileName: string, context: Context, listener: SpanListener | null) {
    this.listener = listener;
    this.lexer = new Lexer(bytes, new WordTable(bytes), locatorFor(bytes, fileName));
    this.lookahead = new Lookahead(this.lexer);
    this.context = context;
    this.origin = new RawOrigin("text", this.lexer.locate);
    this.module = moduleWithOrigin(fileName, context, this.origin);
    this.types = new TypeScope(this);
    this.agreement = new TypeAgreement(this);
    this.globals = new GlobalScope(this);
    this.metadata = new MetadataScope(this);
    this.hasTypedPointers = this.lookahead.startsWithTypedPointers();
  }

  note(clue: GrammarClue, offset = this.lexer.start): void {
    this.listener?.spelling(clue.until, offset);
    if (this.isNoted[clue.index] === 1) return;
    this.isNoted[clue.index] = 1;
    this.origin.noteClue(clue.spelling, clue.since, clue.until, offset);
  }

  hasNoted(clue: GrammarClue): boolean {
    return this.isNoted[clue.index] === 1;
  }

  /** The type of an address that the text does not spell, such as a global's or an `alloca`'s. */
  pointerTo(pointee: Type, addressSpace: number): PointerType {
    const { context } = this;
    const isTyped = this.hasTypedPointers && pointee.kind !== "token";
    return isTyped ? context.typedPointerType(pointee, addressSpace) : context.pointerType(addressSpace);
  }

  /** Brackets each step of recursion, which keeps the stack bounded. */
  enter(): void {
    if (++this.depth > limits.nesting) throw placed(nestingError(), () => this.lexer.locate(this.lexer.start));
  }

  leave(): void {
    this.depth--;
  }

  /** Reads at another place in the text, then comes back. */
  detour<T>(offset: number, read: () => T): T {
    const { lexer, statementStart } = this;
    const { start } = lexer;
    lexer.seek(offset);
    const result = read();
    lexer.seek(start);
    this.statementStart = statementStart;
    return result;
  }

  /** Reads `open`, items separated by commas, and `close`. */
  list<T>(open: string, close: string, readItem: (reader: Reader) => T): T[] {
    const { lexer } = this;
    const items: T[] = [];
    lexer.expect(open);
    if (lexer.accept(close)) return items;
    do items.push(readItem(this));
    while (lexer.accept(","));
    if (!lexer.accept(close)) lexer.expected(`',' or '${close}'`);
    return items;
  }
}

/** A name or number as the text writes it. */
export function spell(sigil: string, key: Key): string {
  return sigil + (typeof key === "number" ? key : quoteName(key.text));
}
