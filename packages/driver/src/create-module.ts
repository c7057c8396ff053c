import * as wasm32 from "@wyrm/codegen/wasm32";
import * as x86 from "@wyrm/codegen/x86-64";
import { type Context, Module } from "@wyrm/ir-core";

export const targets = {
  "x86-64": { targetTriple: "x86_64-unknown-linux-gnu", dataLayout: x86.dataLayout },
  wasm32: { targetTriple: "wasm32-unknown-unknown", dataLayout: wasm32.dataLayout },
};

/** An empty module with a target's triple and data layout, which builders need for sizes and alignments. */
export function createModule(name: string, target: "x86-64" | "wasm32", context?: Context): Module {
  return Object.assign(new Module(name, context), targets[target]);
}
