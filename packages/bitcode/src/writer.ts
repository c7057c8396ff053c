export { writeBitcode } from "./writer/write-module.ts";
