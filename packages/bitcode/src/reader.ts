export { type ReadBitcodeOptions, readBitcode } from "./reader/read-bitcode.ts";
