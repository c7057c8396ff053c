/**
 * Reads the module block in three stages, so that listing symbols is cheap: the symbols with their types and
 * attributes, then the constants and metadata, then each body. It holds the tables that bodies refer to.
 */
import { DataLayout, type IrFunction } from "@wyrm/ir-core";
import { CURRENT_RELEASE, invalid } from "@wyrm/ir-core/internal";
import type { BlockExtent } from "../bitstream/reader.ts";
import { Block, ModuleCode, SOLE_RECORD } from "../format/codes.ts";
import { fixedSyncScopes } from "../format/encodings.ts";
import { AttributeTable } from "./attributes.ts";
import { BlockAddresses } from "./block-addresses.ts";
import { ConstantReader } from "./constants.ts";
import { refuseOldTypeTable, versionIn } from "./eras.ts";
import { GlobalReader } from "./globals.ts";
import { MetadataReader } from "./metadata-reader.ts";
import { MetadataTable } from "./metadata-table.ts";
import type { Source } from "./source.ts";
import type { TextTable } from "./text-table.ts";
import { readTypes } from "./types.ts";
import { ValueTable } from "./values.ts";

const versionClues = [
  ["absolute value ids", 3.0, 3.2],
  ["relative value ids without a string table", 3.3, 4],
  ["a string table", 5, CURRENT_RELEASE],
] as const;

export class ModuleReader {
  readonly source: Source;
  readonly values = new ValueTable();
  readonly attributes: AttributeTable;
  readonly globals: GlobalReader;
  readonly blockAddresses: BlockAddresses;
  readonly constants: ConstantReader;
  readonly metadata: MetadataTable;
  readonly metadataReader: MetadataReader;
  /** The bodies that are still to be read. */
  readonly bodies = new Map<IrFunction, BlockExtent>();
  bundleTags: readonly string[] = [];
  syncScopes: readonly string[] = fixedSyncScopes;
  private readonly constantBlocks: BlockExtent[] = [];
  private readonly metadataBlocks: BlockExtent[] = [];

  constructor(source: Source, strings: TextTable) {
    this.source = source;
    this.attributes = new AttributeTable(source);
    this.globals = new GlobalReader(source, strings, this.values, this.attributes);
    this.blockAddresses = new BlockAddresses(source);
    this.constants = new ConstantReader(source, this.values, this.blockAddresses);
    this.metadata = new MetadataTable(source);
    this.metadataReader = new MetadataReader(source, this.metadata, this.values);
  }

  readSymbols(block: BlockExtent): void {
    const { source } = this;
    source.stream.enter(block);
    for (let entry = source.next(); entry !== "end"; entry = source.next()) {
      if (entry === "block") this.meetBlock(source.stream.block);
      else this.readRecord();
    }
    const { length } = this.globals.definedFunctions;
    if (this.bodies.size < length) throw invalid(`expected ${length} function bodies, found ${this.bodies.size}`);
    this.globals.setAttributes();
    const [spelling, since, until] = versionClues[source.version]!;
    source.origin.noteClue(spelling, since, until, -1);
  }

  readDetails(): void {
    for (const block of this.constantBlocks) this.constants.read(block);
    this.globals.setContents();
    for (const block of this.metadataBlocks) this.metadataReader.read(block, false);
  }

  /** Notes what is lost with a block that nothing reads. */
  skipBlock({ id }: BlockExtent): void {
    const isSummary =
      id === Block.GLOBALVAL_SUMMARY || id === Block.FULL_LTO_GLOBALVAL_SUMMARY || id === Block.MODULE_STRTAB;
    const what = isSummary ? "ThinLTO summaries" : id === Block.USELIST ? "use-list orders" : "blocks of unknown kinds";
    this.source.noteOmission(what, false);
  }

  private meetBlock(block: BlockExtent): void {
    refuseOldTypeTable(this.source.stream);
    switch (block.id) {
      case Block.BLOCKINFO:
        this.source.stream.readBlockInfo();
        break;
      case Block.PARAMATTR_GROUP:
      case Block.PARAMATTR:
        this.attributes.noteBlock(block);
        break;
      case Block.TYPE:
        readTypes(this.source, block);
        break;
      case Block.CONSTANTS:
        this.constantBlocks.push(block);
        break;
      case Block.METADATA:
      case Block.METADATA_KIND:
        this.metadataBlocks.push(block);
        break;
      case Block.VALUE_SYMTAB:
        this.globals.readNames(block);
        break;
      case Block.OPERAND_BUNDLE_TAGS:
        this.bundleTags = this.readStrings(block);
        break;
      case Block.SYNC_SCOPE_NAMES:
        this.syncScopes = this.readStrings(block);
        break;
      case Block.FUNCTION: {
        const fn = this.globals.definedFunctions[this.bodies.size];
        if (fn === undefined) throw invalid(`expected ${this.bodies.size} function bodies, found more`);
        this.bodies.set(fn, block);
        break;
      }
      default:
        this.skipBlock(block);
    }
  }

  private readStrings(block: BlockExtent): string[] {
    const { source } = this;
    const strings: string[] = [];
    for (source.stream.enter(block); source.nextRecord(); ) {
      if (source.record.code !== SOLE_RECORD) throw source.unknownRecord();
      strings.push(source.takeText());
    }
    return strings;
  }

  private readRecord(): void {
    const { source } = this;
    const { module } = source;
    switch (source.record.code) {
      case ModuleCode.VERSION:
        source.version = versionIn(source.stream);
        break;
      case ModuleCode.TRIPLE:
        module.targetTriple = source.takeText();
        break;
      case ModuleCode.DATALAYOUT:
        module.dataLayout = DataLayout.parse(source.takeText());
        break;
      case ModuleCode.SOURCE_FILENAME:
        module.sourceFileName = source.takeText();
        break;
      case ModuleCode.ASM: {
        const text = source.takeText();
        module.inlineAsm = text === "" || text.endsWith("\n") ? text : `${text}\n`;
        break;
      }
      case ModuleCode.DEPLIB:
        source.noteOmission("dependent libraries", false);
        break;
      case ModuleCode.HASH:
      case ModuleCode.VSTOFFSET:
      case ModuleCode.METADATA_VALUES_UNUSED:
        break;
      default:
        if (!this.globals.readRecord()) source.noteOmission("module records of unknown kinds", true);
    }
  }
}
