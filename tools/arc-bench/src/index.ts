/** The benchmarks as IR. */
import { readFileSync } from "node:fs";
import { DataLayout, Module } from "@wyrm/ir-core";
import { compile } from "./front-end.ts";

/** Each program, with the size at which it is timed. Only `pipeline` needs more of the C library than `printf`. */
export const sizes = { trees: 80, rbtree: 50, lists: 500, interpreter: 150, graph: 200, pipeline: 100 } as const;
export type Benchmark = keyof typeof sizes;
export const benchmarks = Object.keys(sizes) as Benchmark[];

/** The plain form has only the plain operations: every object is cast to shared, and every count is atomic. */
export const forms = ["ownership", "plain"] as const;
export type Form = (typeof forms)[number];

export const styles = { ownership: "ownership", plain: "shared" } as const;

export function sourceOf(name: Benchmark): string {
  return readFileSync(new URL(`../programs/${name}.ts`, import.meta.url), "utf8");
}

export const targets = {
  "x86-64": ["x86_64-pc-linux-gnu", "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"],
  wasm32: ["wasm32-unknown-unknown", "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"],
} as const;

/** A benchmark as its front end leaves it. Its work is proportional to `size`. */
export function benchmarkModule(
  name: Benchmark,
  form: Form,
  size: number = sizes[name],
  target: keyof typeof targets = "x86-64",
): Module {
  const module = new Module(`${name}.ts`);
  module.targetTriple = targets[target][0];
  module.dataLayout = DataLayout.parse(targets[target][1]);
  compile(module, sourceOf(name), styles[form], size);
  return module;
}
