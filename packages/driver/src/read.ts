/** Tells from its content what an input is, and reads it. */
import { type FileKind, findBitcode, readBitcode } from "@wyrm/bitcode";
import { type Context, IrError, limits, type Module } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { describeForeign } from "./foreign.ts";

const containerNames: Record<FileKind, string> = {
  bitcode: "a bitstream",
  archive: "an archive",
  elf: "an ELF object file",
  "mach-o": "a Mach-O object file",
  coff: "a COFF object file",
  wasm: "a WebAssembly file",
};

export function checkFileSize(size: number, file: string): void {
  if (size <= limits.fileSize) return;
  throw new IrError("unsupported", { file }, `the input is larger than the limit of ${limits.fileSize} bytes`);
}

export function noBitcodeError(kind: FileKind, file: string): IrError {
  const advice = kind === "bitcode" ? "" : "; compilers put it there under -flto or -fembed-bitcode";
  return new IrError("invalid", { file }, `this is ${containerNames[kind]} with no bitcode module in it${advice}`);
}

/** Reads an input that holds exactly one module. */
export function readModule(input: Uint8Array | string, file: string, context?: Context): Module {
  checkFileSize(input.length, file);
  if (typeof input === "string") return readText(input, file, context);
  const { kind, modules } = findBitcode(input, file);
  if (kind === null) return readText(input, file, context);
  const [only] = modules;
  if (only === undefined) throw noBitcodeError(kind, file);
  if (modules.length > 1) {
    throw new IrError("unsupported", { file }, `expected one module, found ${modules.length}; findBitcode lists them`);
  }
  return readBitcode(only.bytes, { fileName: only.displayName, context });
}

function readText(input: Uint8Array | string, file: string, context?: Context): Module {
  try {
    return parseModule(input, { fileName: file, context });
  } catch (error) {
    if (!(error instanceof IrError)) throw error;
    const foreign = describeForeign(input);
    throw foreign === null ? error : new IrError("invalid", error.at, `expected LLVM IR, found ${foreign}`);
  }
}
