export { type BitcodeSymbol, listSymbols } from "./reader/list-symbols.ts";
export { type ReadBitcodeOptions, readBitcode } from "./reader/read-bitcode.ts";
