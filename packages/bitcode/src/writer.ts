export { type WriteBitcodeOptions, writeBitcode } from "./writer/write-module.ts";
