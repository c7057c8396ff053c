import { limits } from "@wyrm/ir-core";
import { BitCursor } from "../bitstream/bit-cursor.ts";
import { FIRST_ABBREVIATION } from "../bitstream/format.ts";
import type { BitstreamReader } from "../bitstream/reader.ts";
import { Region } from "../containers/region.ts";
import { readerOf, startsBlock, unwrap } from "../containers/streams.ts";
import { Block, MetadataCode } from "../format/codes.ts";
import { blockLabel, recordLabel } from "./labels.ts";

/** Options of `dumpBitcode`. */
export interface DumpOptions {
  /** For the positions in errors. */
  readonly fileName?: string;
}

const CHUNK_SIZE = 1 << 16;
const WRAPPER_FIELDS = ["Magic", "Version", "Offset", "Size", "CPUType"];
const ESCAPES: Readonly<Record<number, string>> = { 9: "\\t", 10: "\\n", 34: '\\"', 92: "\\\\" };

/**
 * Prints the blocks and records of plain or wrapped bitcode as `llvm-bcanalyzer -dump` does, without its statistics.
 * `sink` gets the text in chunks. On corrupt input it gets all that comes before the fault, and an `IrError` follows.
 */
export function dumpBitcode(bytes: Uint8Array, sink: (text: string) => void, options: DumpOptions = {}): void {
  const { header, bitcode } = unwrap(new Region(bytes, options.fileName ?? "<bitcode>"));
  if (header !== null) {
    const fields = WRAPPER_FIELDS.map(
      (name, i) =>
        `${name}=0x${header
          .uint(i * 4, 4)
          .toString(16)
          .padStart(8, "0")}`,
    );
    sink(`<BITCODE_WRAPPER_HEADER ${fields.join(" ")}/>\n`);
  }
  const reader = readerOf(bitcode);
  const dumper = new Dumper(reader, sink);
  try {
    while (startsBlock(bitcode, reader.position / 8)) {
      reader.next();
      dumper.dumpBlock("");
    }
  } finally {
    dumper.flush();
  }
}

function isPrintable(byte: number): boolean {
  return byte >= 0x20 && byte < 0x7f;
}

function escaped(byte: number): string {
  if (byte in ESCAPES) return ESCAPES[byte]!;
  return isPrintable(byte) ? String.fromCharCode(byte) : `\\x${byte.toString(16).toUpperCase().padStart(2, "0")}`;
}

class Dumper {
  private readonly reader: BitstreamReader;
  private readonly sink: (text: string) => void;
  private pending = "";
  /** By block id, then by code. */
  private readonly labels = new Map<number, Map<number, string>>();
  /** The bit at which the last `INDEX_OFFSET` record said that the index starts. */
  private indexPosition = 0;

  constructor(reader: BitstreamReader, sink: (text: string) => void) {
    this.reader = reader;
    this.sink = sink;
  }

  flush(): void {
    const text = this.pending;
    this.pending = "";
    if (text !== "") this.sink(text);
  }

  private write(text: string): void {
    this.pending += text;
    if (this.pending.length >= CHUNK_SIZE) this.flush();
  }

  /** Dumps the block that the reader has just met. */
  dumpBlock(indent: string): void {
    const { reader } = this;
    const { id, start, end, abbreviationWidth } = reader.block;
    const label = blockLabel(id);
    if (id === Block.BLOCKINFO) {
      reader.readBlockInfo();
      this.write(`${indent}<${label}/>\n`);
      return;
    }
    if (indent.length >= 2 * limits.nesting) {
      throw reader.error(`blocks nest beyond the limit of ${limits.nesting} levels`, "unsupported");
    }
    this.write(`${indent}<${label} NumWords=${(end - start) / 4} BlockCodeSize=${abbreviationWidth}>\n`);
    reader.enter();
    const inner = `${indent}  `;
    for (let position = reader.position, entry = reader.next(); entry !== "end"; entry = reader.next()) {
      if (entry === "block") this.dumpBlock(inner);
      else this.dumpRecord(id, inner, position);
      position = reader.position;
    }
    this.write(`${indent}</${label}>\n`);
  }

  private labelOf(blockId: number, code: number): string {
    const labels = this.labels.get(blockId) ?? new Map<number, string>();
    if (!labels.has(code)) this.labels.set(blockId, labels.set(code, recordLabel(blockId, code)));
    return labels.get(code)!;
  }

  private dumpRecord(blockId: number, indent: string, position: number): void {
    const { record, abbreviationId } = this.reader;
    const { arrayStart } = record;
    const isMetadata = blockId === Block.METADATA;
    this.write(`${indent}<${this.labelOf(blockId, record.code)}`);
    if (abbreviationId >= FIRST_ABBREVIATION) this.write(` abbrevid=${abbreviationId}`);
    for (let i = 0; i < record.count; i++) {
      this.write(` op${i}=${record.highWord(i) === 0 ? record.low[i] : BigInt.asIntN(64, record.bigint(i))}`);
    }
    if (isMetadata) this.checkIndex(position);
    this.write("/>");
    if (arrayStart >= 0) {
      const characters = record.bytes(arrayStart);
      if (characters.every(isPrintable)) this.writeQuoted(" record string = ", characters, String.fromCharCode);
    }
    const { blob } = record;
    if (blob !== null) {
      if (isMetadata && record.code === MetadataCode.STRINGS) this.dumpStrings(blob, indent);
      else if (blob.every(isPrintable)) this.writeQuoted(" blob data = ", blob, String.fromCharCode);
      else this.write(` blob data = unprintable, ${blob.length} bytes.`);
    }
    this.write("\n");
  }

  private writeQuoted(prefix: string, bytes: Uint8Array, spell: (byte: number) => string): void {
    this.write(`${prefix}'`);
    for (const byte of bytes) this.write(spell(byte));
    this.write("'");
  }

  private checkIndex(position: number): void {
    const { record } = this.reader;
    if (record.code === MetadataCode.INDEX_OFFSET && record.count === 2) {
      this.indexPosition = this.reader.position + record.number(0) + record.number(1) * 2 ** 32;
    } else if (record.code === MetadataCode.INDEX) {
      const verdict = this.indexPosition === position ? "match" : `mismatch: ${this.indexPosition} vs ${position}`;
      this.write(` (offset ${verdict})`);
    }
  }

  private dumpStrings(blob: Uint8Array, indent: string): void {
    const { reader } = this;
    const { record } = reader;
    if (record.count !== 2) throw reader.error(`expected 2 operands, found ${record.count}`);
    const [count, charactersStart] = [record.number(0), record.number(1)];
    const lengths = new BitCursor(blob);
    this.write(` num-strings = ${count} {\n`);
    for (let i = 0, at = charactersStart; i < count; i++) {
      const length = lengths.variableNumber(6);
      if (lengths.position > charactersStart * 8 || at + length > blob.length) {
        throw reader.error(`expected ${count} strings, but the blob ends after ${i}`);
      }
      this.writeQuoted(`${indent}  `, blob.subarray(at, at + length), escaped);
      this.write("\n");
      at += length;
    }
    this.write(`${indent}}`);
  }
}
