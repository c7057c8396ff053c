/** What lies around a module: the Darwin wrapper, the magic number, the identification block and the string table. */
import { IrError, limits, type Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, invalid } from "@wyrm/ir-core/internal";
import type { BitstreamReader, BlockExtent } from "../bitstream/reader.ts";
import { Region } from "../containers/region.ts";
import { readerOf, startsBlock, unwrap } from "../containers/streams.ts";
import { BITCODE_MAGIC, Block, EPOCH, IdentificationCode, SOLE_RECORD } from "../format/codes.ts";
import { unsupported } from "./source.ts";

/** `llvm` and `llvc`, which opened the bytecode of LLVM 1. */
const BYTECODE_MAGICS = [0x6d766c6c, 0x63766c6c];

export class Envelope {
  readonly fileName: string;
  readonly stream: BitstreamReader;
  /** Empty before LLVM 3.8. */
  producer = "";
  stringTable: Uint8Array = new Uint8Array(0);
  private readonly bitcode: Region;

  constructor(bytes: Uint8Array, fileName = "<bitcode>") {
    this.fileName = fileName;
    const file = new Region(bytes, fileName);
    const refusal = (problem: string): IrError => new IrError("unsupported", { file: fileName, bit: 0 }, problem);
    if (file.length > limits.fileSize) throw refusal(`the file is larger than the limit of ${limits.fileSize} bytes`);
    if (BYTECODE_MAGICS.includes(file.uint(0, 4))) throw refusal("this is the bytecode of LLVM 1, older than LLVM 3.0");
    this.bitcode = unwrap(file).bitcode;
    this.stream = readerOf(this.bitcode);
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
    if (offset + 4 <= this.bitcode.length && this.bitcode.uint(offset, 4) === BITCODE_MAGIC) {
      throw invalid("expected one module, found several files end to end; findBitcode separates them");
    }
    return startsBlock(this.bitcode, offset);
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
