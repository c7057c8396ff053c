export { type FileKind, fileKindOf } from "./containers/file-kind.ts";
export { type FoundBitcode, type FoundModule, findBitcode } from "./containers/find-bitcode.ts";
export { type DumpOptions, dumpBitcode } from "./dump/dump-bitcode.ts";
export * from "./reader.ts";
export * from "./writer.ts";
