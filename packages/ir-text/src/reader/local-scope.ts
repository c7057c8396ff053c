import { BasicBlock, type IrFunction, type LocalValue, type Type, type Value, type ValueHolder } from "@wyrm/ir-core";
import { createInstruction, type RawInstruction } from "@wyrm/ir-core/internal";
import { type Key, keyAt } from "./lookahead.ts";
import { type Reader, spell } from "./reader.ts";
import type { Word } from "./words.ts";

/**
 * The values of the function being read.
 *
 * A block that is used before its label is made at once and put in place later. For any other value a stand-in is
 * made: an instruction in no block. The instructions that took one are listed, and patched when the body ends.
 */
export class LocalScope {
  readonly fn: IrFunction;
  /** Set by a use of a stand-in, until `noteUser` has listed the instruction. */
  private hasUsedStandIn = false;
  private readonly reader: Reader;
  private readonly numbered: (LocalValue | undefined)[] = [];
  private nextNumber = 0;
  private readonly named: Word[] = [];
  private readonly numberedBlocks: [number, BasicBlock][] = [];
  /** Every value that was used early, with its key and the place of that use. */
  private readonly early: { readonly key: Key; readonly value: LocalValue; readonly offset: number }[] = [];
  private readonly standInUsers: RawInstruction[] = [];

  constructor(reader: Reader, fn: IrFunction, key: Key) {
    this.reader = reader;
    this.fn = fn;
    for (const [name, { block, offset }] of reader.globals.blockAddresses.takeEarlyBlocks(key)) {
      this.bindEarly(name, block, offset);
    }
  }

  /** The value, or its stand-in, if it has been met. */
  find(key: Key): LocalValue | null {
    if (typeof key !== "number") return key.local;
    return key < this.numbered.length ? (this.numbered[key] ?? null) : null;
  }

  /** Reads `%name` where the text gives it `type`. */
  readReference(type: Type): LocalValue {
    const { lexer } = this.reader;
    const value = this.use(keyAt(lexer), type, lexer.start);
    lexer.next();
    return value;
  }

  use(key: Key, type: Type, offset: number): LocalValue {
    const value = this.find(key) ?? this.createEarly(key, type, offset);
    if (value.type !== type) this.reader.agreement.require(value.type, type, spell("%", key), offset);
    if (value.parent === null && type !== this.reader.context.label) this.hasUsedStandIn = true;
    return value;
  }

  block(key: Key, offset: number): BasicBlock {
    return this.use(key, this.reader.context.label, offset) as BasicBlock;
  }

  /** To be called for each instruction, once it and its debug records have been read. */
  noteUser(instruction: RawInstruction): void {
    if (this.hasUsedStandIn) this.standInUsers.push(instruction);
    this.hasUsedStandIn = false;
  }

  /** Defines an argument or an instruction. With no `written` key it takes the next number. */
  define(written: Key | null, value: LocalValue, offset: number): void {
    const key = this.keyOfDefinition(written, offset);
    const early = this.earlyValue(key, offset);
    if (early !== null && early.type !== value.type) {
      this.reader.agreement.require(value.type, early.type, spell("%", key), this.firstUseOf(early));
    }
    if (typeof key !== "number") value.name = key.text;
    this.bind(key, value);
    if (early?.kind === "instruction") (early.operands as Value[]).push(value);
  }

  defineBlock(written: Key | null, offset: number): BasicBlock {
    const { lexer, context } = this.reader;
    const key = this.keyOfDefinition(this.labelKey(written), offset);
    const block = this.earlyValue(key, offset) ?? new BasicBlock(context);
    if (block.kind !== "block") {
      return lexer.fail(`${spell("%", key)} is a block, but ${block.type} is expected`, this.firstUseOf(block));
    }
    if (typeof key === "number") this.numberedBlocks.push([key, block]);
    else block.name = key.text;
    this.bind(key, block);
    this.fn.insertBlock(block, null);
    return block;
  }

  finish(): void {
    for (const { key, value, offset } of this.early) {
      if ((resolve(value) as LocalValue).parent === null) {
        this.reader.lexer.fail(`${spell("%", key)} is never defined in this function`, offset);
      }
    }
    const patch = (holder: ValueHolder): void => holder.mapValues(resolve);
    for (const { operands, debugRecords } of this.standInUsers) {
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index]!;
        if (operand.kind === "metadata") patch(operand);
        else operands[index] = resolve(operand);
      }
      for (const record of debugRecords) patch(record);
    }
    for (const word of this.named) word.local = null;
    this.reader.globals.blockAddresses.noteFinished(this.fn, this.numberedBlocks);
  }

  /** Before LLVM 9, `3:` gave a block the name "3". */
  private labelKey(written: Key | null): Key | null {
    if (typeof written !== "number") return written;
    const { lexer, lookahead, listener } = this.reader;
    if (!lookahead.hasDigitsAsLabelNames) return written;
    listener?.spelling(8, lexer.start);
    return lexer.words.ofText(String(written));
  }

  private keyOfDefinition(written: Key | null, offset: number): Key {
    if (typeof written === "object" && written !== null && written.text !== "") return written;
    const number = typeof written === "number" ? written : this.nextNumber;
    if (number < this.nextNumber) {
      const rule = "arguments, blocks and results without a name are numbered in order";
      this.reader.lexer.fail(`expected %${this.nextNumber} or a higher number, found %${number}: ${rule}`, offset);
    }
    this.nextNumber = number + 1;
    return number;
  }

  private earlyValue(key: Key, offset: number): LocalValue | null {
    const known = this.find(key);
    if (known !== null && known.parent !== null)
      this.reader.lexer.fail(`${spell("%", key)} is already defined`, offset);
    return known;
  }

  private firstUseOf(value: LocalValue): number {
    return value.kind === "instruction" ? value.sourceOffset : this.early.find((use) => use.value === value)!.offset;
  }

  private bind(key: Key, value: LocalValue): void {
    if (typeof key === "number") {
      this.numbered[key] = value;
    } else {
      if (key.local === null) this.named.push(key);
      key.local = value;
    }
  }

  private bindEarly(key: Key, value: LocalValue, offset: number): LocalValue {
    this.early.push({ key, value, offset });
    this.bind(key, value);
    return value;
  }

  private createEarly(key: Key, type: Type, offset: number): LocalValue {
    if (type === this.reader.context.label) return this.bindEarly(key, new BasicBlock(this.reader.context), offset);
    if (type.kind === "function") this.reader.lexer.fail("a value cannot have a function's type", offset);
    const standIn = createInstruction("freeze", type, []);
    standIn.sourceOffset = offset;
    return this.bindEarly(key, standIn, offset);
  }
}

/** A stand-in holds the real value as its operand, once there is one. */
function resolve(value: Value): Value {
  return value.kind === "instruction" && value.parent === null ? (value.operands[0] ?? value) : value;
}
