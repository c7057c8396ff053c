import type { FunctionType, StructType, Type } from "@wyrm/ir-core";
import { clues } from "./clues.ts";
import { type Key, keyAt } from "./lookahead.ts";
import { type Reader, spell } from "./reader.ts";
import { Trie } from "./trie.ts";
import { readFields, readResultType, readSuffixes } from "./types.ts";

/**
 * The types that have names. A struct may be named before its definition. So may, in LLVM 2.9, a name for any other
 * type: its definition is then read out of turn.
 */
export class TypeScope {
  private readonly reader: Reader;
  private readonly numbered = new Map<number, Type>();
  private nextNumber = 0;
  /** Where each definition that has been begun starts, and where it ends; -1 while it is being read. */
  private readonly definitionEnds = new Map<number, number>();
  private readonly defined = new Set<Key>();
  private readonly undefinedUses = new Map<Key, number>();
  private openDefinitions = 0;
  private standInStruct: StructType | null = null;
  private readonly composites = new Trie<unknown, Type>();

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** An opaque struct for a pointee that today's types cannot express. */
  get standIn(): StructType {
    this.standInStruct ??= this.reader.module.createStruct("");
    return this.standInStruct;
  }

  arrayType(element: Type, length: number | bigint): Type {
    const entry = this.composites.with(element).with(length);
    entry.value ??= this.reader.context.arrayType(element, length);
    return entry.value;
  }

  functionType(result: Type, parameters: readonly Type[], isVariadic: boolean): FunctionType {
    let entry = this.composites.with(isVariadic).with(result);
    for (const parameter of parameters) entry = entry.with(parameter);
    entry.value ??= this.reader.context.functionType(result, parameters, isVariadic);
    return entry.value as FunctionType;
  }

  /** Reads `%name` as a type. */
  readReference(): Type {
    const { lexer } = this.reader;
    const key = keyAt(lexer);
    const type = this.find(key) ?? this.findAhead(key);
    lexer.next();
    return type;
  }

  /** Reads `%name = type ...`, or the bare `type ...` of LLVM 2.9, which takes the next number. */
  readDefinition(): void {
    const { reader } = this;
    const { lexer } = reader;
    const { start } = lexer;
    const knownEnd = this.definitionEnds.get(start);
    if (knownEnd !== undefined) {
      lexer.seek(knownEnd);
      return;
    }
    reader.statementStart = start;
    const key = lexer.is("type") ? this.nextNumber : keyAt(lexer);
    if (lexer.is("type")) {
      reader.note(clues.structuralTypes);
    } else {
      lexer.next();
      lexer.expect("=");
    }
    if (!lexer.accept("type")) lexer.expected("'type', since an instruction cannot stand outside a function");
    if (this.defined.has(key)) lexer.fail(`the type ${spell("%", key)} is already defined`, start);
    this.defined.add(key);
    if (typeof key === "number") this.nextNumber = key + 1;
    this.definitionEnds.set(start, -1);
    this.openDefinitions++;
    if (this.isAtStructBody()) this.readStruct(key, start);
    else this.bindAlias(key, readResultType(reader), start);
    this.openDefinitions--;
    this.undefinedUses.delete(key);
    this.definitionEnds.set(start, lexer.start);
  }

  finish(): void {
    for (const [key, offset] of this.undefinedUses) {
      this.reader.lexer.fail(`the type ${spell("%", key)} is never defined`, offset);
    }
  }

  private find(key: Key): Type | null {
    return typeof key === "number" ? (this.numbered.get(key) ?? null) : key.namedType;
  }

  private bind<T extends Type>(key: Key, type: T): T {
    if (typeof key === "number") this.numbered.set(key, type);
    else key.namedType = type;
    return type;
  }

  private createStruct(key: Key): StructType {
    return this.bind(key, this.reader.module.createStruct(typeof key === "number" ? "" : key.text));
  }

  private isAtStructBody(): boolean {
    const { lexer } = this.reader;
    return lexer.is("{") || (lexer.is("opaque") && lexer.peek() !== "*") || (lexer.is("<") && lexer.peek() === "{");
  }

  private readStruct(key: Key, start: number): void {
    const { reader } = this;
    const { lexer } = reader;
    const struct = (this.find(key) as StructType | null) ?? this.createStruct(key);
    struct.sourceOffset = start;
    if (lexer.accept("opaque")) return;
    const isPacked = lexer.is("<");
    struct.setBody(readFields(reader, isPacked), isPacked);
    // LLVM 2.9 allowed `type { i32 }*`.
    const whole = readSuffixes(reader, struct);
    if (whole === struct) return;
    if (this.undefinedUses.has(key)) {
      lexer.fail(`${spell("%", key)} is not a struct, so it must be defined before it is used`, start, "unsupported");
    }
    reader.note(clues.structuralTypes, start);
    this.bind(key, whole);
  }

  private bindAlias(key: Key, type: Type, start: number): void {
    const { lexer } = this.reader;
    if (this.find(key) !== null) lexer.fail(`${spell("%", key)} is used as a struct before this definition`, start);
    if (type === this.standInStruct) lexer.fail(`the type ${spell("%", key)} is defined as itself`, start);
    this.bind(key, type);
  }

  private findAhead(key: Key): Type {
    const { reader } = this;
    const { lexer, lookahead } = reader;
    const offset = lookahead.typeDefinition(key);
    if (offset !== undefined && !reader.detour(offset, () => this.isAtStructDefinition())) {
      reader.note(clues.structuralTypes);
      if (this.definitionEnds.has(offset)) return this.standIn;
      this.readAhead(offset);
    } else if (offset !== undefined && this.openDefinitions === 0) {
      // A constant or an instruction may need the fields at once.
      lookahead.finish();
      for (const start of lookahead.typeDefinitions.values())
        if (!this.definitionEnds.has(start)) this.readAhead(start);
    }
    const type = this.find(key);
    if (type !== null) return type;
    this.undefinedUses.set(key, lexer.start);
    return this.createStruct(key);
  }

  private isAtStructDefinition(): boolean {
    for (let skipped = 0; skipped < 3; skipped++) this.reader.lexer.next();
    return this.isAtStructBody();
  }

  private readAhead(offset: number): void {
    this.reader.enter();
    this.reader.detour(offset, () => this.readDefinition());
    this.reader.leave();
  }
}
