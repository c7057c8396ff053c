/** Runs a benchmark as stand-alone WebAssembly, on the built-in runtime, and finds what it leaks. */
import { arcPasses, arcPipeline, linkRuntime } from "@wyrm/arc";
import { run } from "@wyrm/codegen/wasm32";
import type { Module } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { linkModules, pipelines, runPipeline } from "@wyrm/transforms";
import { benchmarks } from "./index.ts";

export const singleThreaded = benchmarks.filter((name) => name !== "pipeline");

/** The checking build counts objects, but has no fast paths. In the build that users get, we count blocks. */
export const builds = ["checking", "optimised"] as const;

export interface WasmRun {
  /** Without the line of figures. */
  readonly output: string;
  readonly allocations: number;
  readonly leaked: number;
}

/** It reports in the words of the checking build. */
const BLOCK_COUNTER = `
@counts = internal global [2 x i32] zeroinitializer
@format = private constant [24 x i8] c"rc: alloc=%d leaked=%d\\0A\\00"
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @report, ptr null }]
define ptr @counted_malloc(i32 %size) {
  atomicrmw add ptr @counts, i32 1 monotonic
  %block = call ptr @malloc(i32 %size)
  ret ptr %block
}
define void @counted_free(ptr %block) {
  %isBlock = icmp ne ptr %block, null
  %step = zext i1 %isBlock to i32
  atomicrmw add ptr getelementptr (i32, ptr @counts, i32 1), i32 %step monotonic
  call void @free(ptr %block)
  ret void
}
define internal void @report() {
  %made = load i32, ptr @counts
  %freed = load i32, ptr getelementptr (i32, ptr @counts, i32 1)
  %leaked = sub i32 %made, %freed
  call i32 (ptr, ...) @printf(ptr @format, i32 %made, i32 %leaked)
  ret void
}
declare ptr @malloc(i32)
declare void @free(ptr)
declare i32 @printf(ptr, ...)`;

function countBlocks(module: Module): Module {
  for (const name of ["malloc", "free"]) module.getFunction(name)!.name = `counted_${name}`;
  const counter = parseModule(BLOCK_COUNTER, { context: module.context });
  counter.targetTriple = module.targetTriple;
  counter.dataLayout = module.dataLayout;
  const linked = linkModules([module, counter]);
  runPipeline(linked, pipelines.O1);
  return linked;
}

/** Takes a benchmark for wasm32 as its front end leaves it. */
export async function runInWasm(module: Module, build: (typeof builds)[number]): Promise<WasmRun> {
  const checking = build === "checking";
  runPipeline(module, checking ? [arcPasses["rc-opt"]] : arcPipeline("O2"));
  linkRuntime(module, { checking });
  const { status, trap, output } = await run(checking ? module : countBlocks(module), { level: 2 });
  const figures = /^rc: (?:.* )?alloc=(\d+) .*leaked=(-?\d+)$/m.exec(output);
  if (status !== 0 || figures === null) throw new Error(`${module.name} ended with ${trap ?? status}:\n${output}`);
  return { output: output.slice(0, figures.index), allocations: Number(figures[1]), leaked: Number(figures[2]) };
}
