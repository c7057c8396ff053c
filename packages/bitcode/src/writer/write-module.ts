/**
 * Writes a module as LLVM 22 bitcode.
 *
 * The file must list types and attributes before whatever uses them, but finding them all first would cost a walk
 * over the whole module. So what uses them is written first, on branches, numbering each on first need; then come
 * the tables, and the branches are appended.
 */
import type { Module, Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, placed, refuseExtensions } from "@wyrm/ir-core/internal";
import { BitstreamWriter, type BlockLayout } from "../bitstream/writer.ts";
import { BITCODE_MAGIC, EPOCH, IdentificationCode, MODULE_VERSION, ModuleCode, SOLE_RECORD } from "../format/codes.ts";
import { repeatedBlocks, singleBlocks } from "./block-layouts.ts";
import { ConstantWriter } from "./constants.ts";
import { FunctionWriter } from "./function.ts";
import { GlobalWriter } from "./globals.ts";
import { MetadataWriter } from "./metadata.ts";
import { Tables } from "./tables.ts";
import { wrappedFor } from "./wrapper.ts";

/** Tools look for the release after `LLVM`. */
const PRODUCER = `LLVM${CURRENT_RELEASE}.1.0 (Wyrm)`;

/** Options of {@link writeBitcode}. */
export interface WriteBitcodeOptions {
  /** Write attributes on `load` and `inttoptr`, in a block that LLVM skips. Without it they are an `IrError`. */
  readonly extensions?: boolean;
  /** The LLVM release to write for, from 7 to 22. The default is 22. */
  readonly release?: Release;
}

/**
 * The module as bitcode that LLVM 22 reads. The same module always gives the same bytes. It must be current IR:
 * legacy IR is refused with an `IrError`. It is not verified.
 */
export function writeBitcode(module: Module, options?: WriteBitcodeOptions): Uint8Array {
  try {
    if (!options?.extensions) refuseExtensions(module);
    const out = new BitstreamWriter();
    out.writeMagic(BITCODE_MAGIC);
    writeIdentification(out);
    const strings = writeModuleBlock(out, new Tables(module));
    out.enterBlock(singleBlocks.strings);
    out.emitBlob(SOLE_RECORD, strings);
    out.leaveBlock();
    return wrappedFor(module.targetTriple, out.finish());
  } catch (error) {
    throw placed(error, () => module.origin.locate(-1));
  }
}

function writeIdentification(out: BitstreamWriter): void {
  out.enterBlock(singleBlocks.identification);
  out.emitText(IdentificationCode.STRING, PRODUCER);
  out.push(EPOCH);
  out.emit(IdentificationCode.EPOCH);
  out.leaveBlock();
}

/** Gives the string table. */
function writeModuleBlock(out: BitstreamWriter, tables: Tables): Uint8Array {
  out.enterBlock(singleBlocks.module);
  out.push(MODULE_VERSION);
  out.emit(ModuleCode.VERSION);
  out.writeBlockInfo(Object.values(repeatedBlocks));

  // Bodies go first, so that the types that they use get the shortest ids.
  let bodies = writeBodies(out.branch(), tables);
  // A body lists the functions that use its blocks, and only now are they all known. Few modules have any.
  if (tables.values.blockAddresses.users.size > 0) bodies = writeBodies(out.branch(), tables);

  const head = out.branch();
  const globals = new GlobalWriter(head, tables);
  globals.write();
  new ConstantWriter(head, tables).write(tables.module.globals.length);
  const metadata = new MetadataWriter(head, tables);
  metadata.writeKinds();
  metadata.writeModuleBlock();
  writeNames(head, singleBlocks.bundleTags, tables.bundleTags.items);
  // It is never empty, so the branch ends with a block.
  writeNames(head, singleBlocks.syncScopes, tables.syncScopes.items);

  tables.types.write(out);
  tables.attributes.write(out);
  out.append(head.finish());
  out.append(bodies);
  out.leaveBlock();
  return globals.strings.bytes;
}

function writeBodies(out: BitstreamWriter, tables: Tables): Uint8Array {
  const definitions = tables.module.functions.filter((fn) => !fn.isDeclaration);
  const writer = new FunctionWriter(out, tables);
  for (const [position, fn] of definitions.entries()) writer.write(fn, tables.metadata.ofFunction(position));
  return out.finish();
}

function writeNames(out: BitstreamWriter, block: BlockLayout, names: readonly string[]): void {
  if (names.length === 0) return;
  out.enterBlock(block);
  for (const name of names) out.emitText(SOLE_RECORD, name);
  out.leaveBlock();
}
