/** What lies around a module: the Darwin wrapper, the magic number, the identification block and the string table. */
import { IrError, limits, type Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, invalid } from "@wyrm/ir-core/internal";
import { BitstreamReader, type BlockExtent } from "../bitstream/reader.ts";
import {
  BITCODE_MAGIC,
  Block,
  EPOCH,
  IdentificationCode,
  SOLE_RECORD,
  WRAPPER_HEADER_SIZE,
  WRAPPER_MAGIC,
} from "../format/codes.ts";
import { blockName, recordName } from "../format/names.ts";
import { unsupported } from "./source.ts";

/** `llvm` and `llvc`, which opened the bytecode of LLVM 1. */
const BYTECODE_MAGICS = [0x6d766c6c, 0x63766c6c];
/** The low bits of the word that opens a block at the top level. */
const ENTER_BLOCK = 1;

export class Envelope {
  readonly stream: BitstreamReader;
  /** Empty before LLVM 3.8. */
  producer = "";
  stringTable: Uint8Array = new Uint8Array(0);
  private readonly bytes: Uint8Array;

  constructor(file: Uint8Array, fileName: string) {
    const { bytes, baseOffset } = unwrap(file, fileName);
    this.bytes = bytes;
    this.stream = new BitstreamReader(bytes, { fileName, baseOffset, names: { block: blockName, record: recordName } });
  }

  /** The release that the producer's name gives, if it does. */
  get release(): Release | null {
    const version = /^LLVM ?(3\.\d|\d+)(\.|$)/.exec(this.producer);
    return version === null ? null : Number(version[1]);
  }

  /** Reads the top level of the file, and gives its one module. */
  findModule(): BlockExtent {
    const { stream } = this;
    let module: BlockExtent | null = null;
    while (module === null || this.hasAnotherBlock()) {
      if (stream.next() !== "block") throw invalid("expected a module, found none");
      const { id } = stream.block;
      if (id === Block.MODULE) {
        if (module !== null) throw invalid("expected one module, found several; findBitcode separates them");
        module = stream.block;
      } else if (id === Block.BLOCKINFO) stream.readBlockInfo();
      else if (id === Block.IDENTIFICATION && module === null) this.readIdentification();
      else if (id === Block.STRTAB && module !== null) this.readStringTable();
    }
    return module;
  }

  /** Places an error, and blames a producer that is newer than the releases we know. */
  explain(error: unknown): unknown {
    const placed = this.stream.placed(error);
    if (!(placed instanceof IrError) || (this.release ?? 0) <= CURRENT_RELEASE) return placed;
    const cause = `this file was written by ${this.producer}, which is newer than LLVM ${CURRENT_RELEASE}`;
    return new IrError("unsupported", placed.at, `${cause}: ${placed.problem}`);
  }

  /** Archivers and linkers leave padding after the last block. */
  private hasAnotherBlock(): boolean {
    const offset = this.stream.position / 8;
    if (wordAt(this.bytes, offset) === BITCODE_MAGIC) {
      throw invalid("expected one module, found several files end to end; findBitcode separates them");
    }
    return offset + 8 < this.bytes.length && (this.bytes[offset]! & 3) === ENTER_BLOCK;
  }

  private readIdentification(): void {
    const { stream } = this;
    const { record } = stream;
    for (stream.enter(); stream.nextRecord(); ) {
      if (record.code === IdentificationCode.STRING) this.producer = record.text();
      if (record.code === IdentificationCode.EPOCH && record.count > 0 && record.number(0) !== EPOCH) {
        const producer = this.producer || "an unnamed producer";
        throw unsupported(`expected bitcode of epoch ${EPOCH}, found epoch ${record.exact(0)} from ${producer}`);
      }
    }
  }

  private readStringTable(): void {
    const { stream } = this;
    for (stream.enter(); stream.nextRecord(); ) {
      if (stream.record.code === SOLE_RECORD) this.stringTable = stream.record.blob ?? stream.record.bytes();
    }
  }
}

function wordAt(bytes: Uint8Array, offset: number): number {
  return offset + 4 > bytes.length ? -1 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(offset, true);
}

function unwrap(file: Uint8Array, fileName: string): { bytes: Uint8Array; baseOffset: number } {
  const at = (offset: number): { file: string; bit: number } => ({ file: fileName, bit: offset * 8 });
  if (file.length > limits.fileSize) {
    throw new IrError("unsupported", at(0), `the file is larger than the limit of ${limits.fileSize} bytes`);
  }
  let bytes = file;
  let baseOffset = 0;
  if (wordAt(file, 0) === WRAPPER_MAGIC) {
    baseOffset = wordAt(file, 8);
    const end = baseOffset + wordAt(file, 12);
    if (file.length < WRAPPER_HEADER_SIZE || end > file.length) {
      throw new IrError("invalid", at(8), `the bitcode wrapper points beyond the file's ${file.length} bytes`);
    }
    bytes = file.subarray(baseOffset, end);
  }
  const magic = wordAt(bytes, 0);
  if (magic === BITCODE_MAGIC) return { bytes, baseOffset };
  if (BYTECODE_MAGICS.includes(magic)) {
    throw new IrError("unsupported", at(baseOffset), "this is the bytecode of LLVM 1, which is older than LLVM 3.0");
  }
  const found = Array.from(bytes.subarray(0, 4), (byte) => byte.toString(16).padStart(2, "0")).join(" ") || "nothing";
  throw new IrError("invalid", at(baseOffset), `expected bitcode, which starts with 42 43 c0 de, found ${found}`);
}
