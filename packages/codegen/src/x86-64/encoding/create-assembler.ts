import type { Module } from "@wyrm/ir-core";
import { SymbolTable } from "../../object/symbols.ts";
import type { Assembler } from "./assembler.ts";
import { BinaryAssembler } from "./binary-assembler.ts";
import { TextAssembler } from "./text-assembler.ts";

export function createAssembler(module: Module, output: "object" | "assembly"): Assembler {
  const symbols = new SymbolTable(module);
  return output === "object" ? new BinaryAssembler(module, symbols) : new TextAssembler(module, symbols);
}
