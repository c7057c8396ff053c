/** The `wisp` command. */
import { readFileSync, writeFileSync } from "node:fs";
import { compile, optimize, run } from "@wyrm/driver";
import type { Module } from "@wyrm/ir-core";
import { program } from "commander";
import { SourceError } from "./source.ts";
import { type Target, translate } from "./translate.ts";

function load(file: string, target: Target): Module {
  const source = readFileSync(file, "utf8");
  try {
    return translate(source, file, target);
  } catch (error) {
    if (error instanceof SourceError) program.error(`${file}:${error.message}`);
    throw error;
  }
}

program
  .name("wisp")
  .command("run <file>")
  .description("run a program as WebAssembly")
  .action(async (file: string) => {
    const { status, trap } = await run(load(file, "wasm32"), {
      onOutput: (bytes, stream) => process[stream].write(bytes),
    });
    if (trap !== null) console.error(`${file}: ${trap}`);
    process.exitCode = status;
  });

program
  .command("build <file> <output>")
  .description("write an x86-64 object, or WebAssembly if the output's name ends in .wasm")
  .option("--debug", "do not optimise")
  .action((file: string, output: string, { debug }: { debug?: true }) => {
    const [target, emit] = output.endsWith(".wasm") ? (["wasm32", "wasm"] as const) : (["x86-64", "o"] as const);
    writeFileSync(output, compile(load(file, target), { emit, level: debug ? 0 : 2 }).output);
  });

program
  .command("ir <file>")
  .description("print LLVM IR for x86-64")
  .option("--debug", "do not optimise")
  .action((file: string, { debug }: { debug?: true }) => {
    process.stdout.write(optimize(load(file, "x86-64"), debug ? { passes: [] } : {}).output);
  });

program.parseAsync().catch((error: Error) => program.error(`wisp: ${error.message}`));
