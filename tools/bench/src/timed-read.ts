/** `timed-read FUNCTION FILE` times one call of the bitcode reader. */
import { readFileSync } from "node:fs";
import { listSymbols, readBitcode } from "@wyrm/bitcode/reader";

const [name, file] = process.argv.slice(2);
const bytes = readFileSync(file!);
const start = performance.now();
const count = name === "listSymbols" ? listSymbols(bytes).length : readBitcode(bytes).globals.length;
console.log(`elapsed ${performance.now() - start}\nsymbols ${count}`);
