/**
 * Writes a module as the bitcode of a release from 7 to 22.
 *
 * The file must list types and attributes before whatever uses them, but finding them all first would cost a walk
 * over the whole module. So what uses them is written first, on branches, numbering each on first need; then come
 * the tables, and the branches are appended.
 */
import type { Module, Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, placed, refuseExtensions, refuseForeign } from "@wyrm/ir-core/internal";
import { BitstreamWriter, type BlockLayout } from "../bitstream/writer.ts";
import { BITCODE_MAGIC, EPOCH, IdentificationCode, MODULE_VERSION, ModuleCode, SOLE_RECORD } from "../format/codes.ts";
import { singleBlocks } from "./block-layouts.ts";
import { ConstantWriter } from "./constants.ts";
import { FunctionWriter } from "./function.ts";
import { GlobalWriter } from "./globals.ts";
import { MetadataWriter } from "./metadata.ts";
import { Tables } from "./tables.ts";
import { wrappedFor } from "./wrapper.ts";

/** Options of {@link writeBitcode}. */
export interface WriteBitcodeOptions {
  /** Write attributes on `load` and `inttoptr`, in a block that LLVM skips. Without it they are an `IrError`. */
  readonly extensions?: boolean;
  /**
   * The LLVM release to write for, from 7 to 22, which is the default. What the module holds is encoded as that release
   * encodes it, and what the release does not have is an `IrError`. `@wyrm/downgrade` makes a module fit.
   */
  readonly release?: Release;
}

/**
 * The module as bitcode that LLVM reads. The same module always gives the same bytes. It must hold only what the
 * release has, so for LLVM 22 legacy IR is refused with an `IrError`. It is not verified.
 */
export function writeBitcode(module: Module, options?: WriteBitcodeOptions): Uint8Array {
  const release = options?.release ?? CURRENT_RELEASE;
  try {
    if (!options?.extensions) refuseExtensions(module);
    refuseForeign(module, release);
    const out = new BitstreamWriter();
    out.writeMagic(BITCODE_MAGIC);
    writeIdentification(out, release);
    const strings = writeModuleBlock(out, new Tables(module, release));
    out.enterBlock(singleBlocks.strings);
    out.emitBlob(SOLE_RECORD, strings);
    out.leaveBlock();
    return wrappedFor(module.targetTriple, out.finish());
  } catch (error) {
    throw placed(error, () => module.origin.locate(-1));
  }
}

function writeIdentification(out: BitstreamWriter, release: Release): void {
  out.enterBlock(singleBlocks.identification);
  // Tools look for the release after `LLVM`. Since 18, the first version of a release is x.1.0.
  out.emitText(IdentificationCode.STRING, `LLVM${release}.${release < 18 ? 0 : 1}.0 (Wyrm)`);
  out.push(EPOCH);
  out.emit(IdentificationCode.EPOCH);
  out.leaveBlock();
}

/** Gives the string table. */
function writeModuleBlock(out: BitstreamWriter, tables: Tables): Uint8Array {
  out.enterBlock(singleBlocks.module);
  out.push(MODULE_VERSION);
  out.emit(ModuleCode.VERSION);
  out.writeBlockInfo(Object.values(tables.blocks));

  // Bodies go first, so that the types that they use get the shortest ids.
  let bodies = writeBodies(out.branch(), tables);
  // A body lists the functions that use its blocks, and only now are they all known. Few modules have any.
  if (tables.listsBlockUsers && tables.values.blockAddresses.users.size > 0) bodies = writeBodies(out.branch(), tables);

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
