export { type PrintOptions, printFunction, printModule, writeModule } from "./printer/print-module.ts";
export { type ParseOptions, parseModule } from "./reader/parse-module.ts";
