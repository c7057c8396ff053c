/** An ELF object as the directives that GNU as and LLVM's assembler both take. */
import { bytesOfText, type Comdat, IrError } from "@wyrm/ir-core";
import { quoteString } from "@wyrm/ir-core/internal";
import { alignUp, ByteWriter } from "../data/byte-writer.ts";
import { linkerNameOf } from "../data/linker-names.ts";
import { DATA_VIA_STUB, type Relocation } from "../object/fragment.ts";
import { ObjectWriter, type Section, type SectionKind } from "../object/sections.ts";
import type { ObjectSymbol, SymbolTable } from "../object/symbols.ts";
import type { ElfTarget } from "./relocations.ts";

const CHUNK_LENGTH = 1 << 16;
const BYTES_PER_LINE = 48;
const DATA_DIRECTIVES: Readonly<Record<number, string>> = { 1: ".byte", 2: ".short", 4: ".long", 8: ".quad" };
const BARE_NAME = /^\.?[A-Za-z_][\w.$]*$/;

/** Bytes as a string literal. */
export function quoteBytes(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) {
    const isPlain = byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;
    text += isPlain ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`;
  }
  return `"${text}"`;
}

/** Assemblers do not agree on escapes in a name, so one that needs any is refused. */
function quoteName(name: string): string {
  if (BARE_NAME.test(name)) return name;
  if (!/["\\\n\r]/.test(name)) return `"${name}"`;
  throw new IrError("unsupported", null, `assembly text cannot spell the name ${quoteString(name)}`);
}

export const signed = (offset: number | bigint): string => (offset > 0 ? `+${offset}` : offset < 0 ? `${offset}` : "");

export class TextSection implements Section {
  readonly kind: SectionKind;
  readonly comdat: Comdat | null;
  readonly directive: string;
  private readonly writer: TextWriter;
  /** Instructions are not counted, so offsets are right only in a section without code. */
  private size = 0;

  constructor(writer: TextWriter, kind: SectionKind, comdat: Comdat | null, variant: number) {
    this.writer = writer;
    this.kind = kind;
    this.comdat = comdat;
    const parts = [quoteName(kind.name), `"${kind.flags}${comdat === null ? "" : "G"}"`, `@${kind.type}`];
    if (kind.entrySize !== undefined) parts.push(`${kind.entrySize}`);
    if (comdat !== null) parts.push(quoteName(linkerNameOf(comdat.name)));
    if (comdat?.selection === "any") parts.push("comdat");
    if (variant > 0) parts.push(`unique,${variant}`);
    this.directive = `\t.section\t${parts.join(",")}`;
  }

  line(text: string): void {
    this.writer.enter(this);
    this.writer.line(text);
  }

  align(bytes: number): void {
    this.size = alignUp(this.size, bytes);
    if (bytes > 1) this.line(`\t.p2align\t${Math.log2(bytes)}`);
  }

  define(symbol: ObjectSymbol): void {
    symbol.section = this;
    symbol.offset = this.size;
    this.writer.enter(this);
    this.writer.describe(symbol);
    this.line(`${this.writer.nameOf(symbol)}:`);
  }

  add(bytes: Uint8Array, relocations: readonly Relocation[] = [], total = bytes.length): void {
    let done = 0;
    for (const relocation of relocations) {
      this.addPlain(bytes.subarray(done, relocation.offset));
      this.addField(relocation);
      done = relocation.offset + relocation.size;
    }
    this.addPlain(bytes.subarray(done));
    this.size += total - bytes.length;
    if (total > bytes.length) this.line(`\t.zero\t${total - bytes.length}`);
  }

  private addField(relocation: Relocation): void {
    const { size, kind, symbol, addend, minus } = relocation;
    if (kind === DATA_VIA_STUB) {
      this.define(this.writer.stubField(relocation));
      this.line(`\t.zero\t${size}`);
    } else {
      const taken = minus === null ? "" : `-${minus === "field" ? "." : this.writer.nameOf(minus)}`;
      this.line(`\t${DATA_DIRECTIVES[size]}\t${this.writer.nameOf(symbol)}${taken}${signed(addend)}`);
    }
    this.size += size;
  }

  private addPlain(bytes: Uint8Array): void {
    this.size += bytes.length;
    for (let start = 0; start < bytes.length; ) {
      let end = start;
      while (end < bytes.length && bytes[end] === 0) end++;
      if (end === bytes.length || end - start >= BYTES_PER_LINE) {
        this.line(`\t.zero\t${end - start}`);
      } else {
        end = Math.min(bytes.length, start + BYTES_PER_LINE);
        const line = bytes.subarray(start, end);
        const isText = line.every((byte, i) => (byte >= 9 && byte < 0x7f) || (byte === 0 && i === line.length - 1));
        this.line(isText ? `\t.ascii\t${quoteBytes(line)}` : `\t.byte\t${line.join(",")}`);
      }
      start = end;
    }
  }
}

export class TextWriter extends ObjectWriter<TextSection> {
  private readonly target: ElfTarget;
  private readonly symbols: SymbolTable;
  private readonly stubFields = new Map<ObjectSymbol, Relocation>();
  private readonly out = new ByteWriter();
  private readonly names = new Map<ObjectSymbol, string>();
  private pending = "";
  private current: TextSection | null = null;

  constructor(target: ElfTarget, symbols: SymbolTable, sourceName: string) {
    super();
    this.target = target;
    this.symbols = symbols;
    this.line(`\t.file\t${quoteBytes(bytesOfText(sourceName.replaceAll("\0", "")))}`);
  }

  protected createSection(kind: SectionKind, comdat: Comdat | null, variant: number): TextSection {
    return new TextSection(this, kind, comdat, variant);
  }

  line(text: string): void {
    this.pending += `${text}\n`;
    if (this.pending.length >= CHUNK_LENGTH) this.flush();
  }

  enter(section: TextSection): void {
    if (section !== this.current) this.line(`\n${section.directive}`);
    this.current = section;
  }

  nameOf(symbol: ObjectSymbol): string {
    let name = this.names.get(symbol);
    if (name === undefined) {
      const isTemporary = symbol.binding === "temporary";
      name = isTemporary ? `.L${symbol.name.replace(/[^\w.]/g, "_")}.${symbol.id}` : quoteName(symbol.name);
      this.names.set(symbol, name);
    }
    return name;
  }

  describe(symbol: ObjectSymbol): void {
    const { binding, visibility, type, size } = symbol;
    const name = this.nameOf(symbol);
    if (!symbol.isLocal) this.line(`\t${binding === "weak" ? ".weak" : ".globl"}\t${name}`);
    if (visibility !== "default") this.line(`\t.${visibility}\t${name}`);
    if (type !== "notype") this.line(`\t.type\t${name},@${type}`);
    if (size > 0 && binding !== "temporary") this.line(`\t.size\t${name}, ${size}`);
  }

  alias(symbol: ObjectSymbol, base: ObjectSymbol, offset: number): void {
    this.describe(symbol);
    this.line(`\t.set\t${this.nameOf(symbol)}, ${this.nameOf(base)}${signed(offset)}`);
  }

  /** The two assemblers share no expression for a stub's distance, so it is spelled out once all offsets are known. */
  stubField(relocation: Relocation): ObjectSymbol {
    const field = this.symbols.temporary("field");
    this.stubFields.set(field, relocation);
    return field;
  }

  finish(): Uint8Array {
    for (const name of this.symbols.ambiguousNames) {
      const problem = `assembly text cannot tell the local ${quoteString(name)} from the library function of that name`;
      throw new IrError("unsupported", null, problem);
    }
    for (const [field, { symbol, addend, minus }] of this.stubFields) {
      const value = this.nameOf(symbol) + signed(Number(addend) + field.offset - (minus as ObjectSymbol).offset);
      (field.section as TextSection).line(`\t.reloc\t${this.nameOf(field)}, ${this.target.viaStubName}, ${value}`);
    }
    for (const symbol of this.symbols.all) {
      const { section, binding, visibility, commonAlign, size } = symbol;
      if (section !== null) continue;
      if (binding === "weak" || visibility !== "default") this.describe(symbol);
      if (commonAlign > 0) this.line(`\t.comm\t${this.nameOf(symbol)},${size},${commonAlign}`);
    }
    this.line('\t.section\t".note.GNU-stack","",@progbits');
    this.flush();
    return this.out.view();
  }

  private flush(): void {
    this.out.append(bytesOfText(this.pending));
    this.pending = "";
  }
}
