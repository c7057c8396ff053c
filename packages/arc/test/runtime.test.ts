import { readFileSync } from "node:fs";
import { DataLayout, type Module, verifyModule } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { type Pipeline, runPipeline } from "@wyrm/transforms";
import { afterAll, describe, expect, test } from "vitest";
import { arcPasses, arcPipeline, linkRuntime, runtimeModule, usesArc } from "../src/index.ts";
import { allOperations } from "../src/model/operations.ts";
import { moduleOfC, type Program, programOf, removeScratchFiles, scratchFile, textFileOf } from "./native.ts";

afterAll(removeScratchFiles);

const withClang = testWithTools("clang-22");

function after(module: Module, ...pipeline: Pipeline): Module {
  runPipeline(module, pipeline);
  return module;
}

function lazily(make: () => Program): Program {
  let program: Program | undefined;
  return (...args) => {
    program ??= make();
    return program(...args);
  };
}

const semantics = (pipeline: Pipeline, ...flags: string[]): Program =>
  lazily(() => programOf([after(moduleOfC("semantics.c", ...flags), ...pipeline)], ...flags));

const builds = {
  unlowered: semantics([arcPasses["rc-runtime"]]),
  checking: semantics([arcPasses["rc-lower"], arcPasses["rc-runtime-checking"]]),
  "fast paths": semantics([arcPasses["rc-lower-inline"], arcPasses["rc-runtime-malloc"]]),
  O2: semantics([...arcPipeline("O2"), arcPasses["rc-runtime"]], "-O2"),
};

const outputs = {
  order: "drop 1\ndrop 2\nfree 2\ndrop 4\nfree 4\nfree 1\nkept 3\ndrop 3\nfree 3\n",
  weak: "lock 1\ndrop 0\nlock 0\nfree 0\nlock 1\ndrop 1\nlock 0\nfree 1\n",
  nulls: "1\n",
  storage: "faults 0\n",
  threads: "drop 7\nfree 7\n",
  marking: "200000 dead 1 behind 0 late 0\nlate 1\n",
};

describe.each(Object.entries(builds))("the runtime, %s", (build, run) => {
  for (const [scenario, out] of Object.entries(outputs)) {
    // Optimisation keeps neither the counts nor the marks of objects that stay in one thread.
    if (build === "O2" && scenario === "marking") continue;
    withClang(scenario, () => {
      const err = build === "checking" ? expect.stringMatching(/ leaked=0\n$/) : "";
      expect(run(scenario)).toEqual({ status: 0, out, err });
    });
  }
  withClang("aborts when there is no memory", () => expect(run("huge").status).toBeNull());
});

for (const build of ["unlowered", "fast paths"] as const) {
  withClang(`a million quiet nodes drop on a small stack, ${build}`, () => {
    expect(builds[build]("chain")).toEqual({ status: 0, out: "dropped\n", err: "" });
  });
  withClang(`a count of 2^31 aborts, ${build}`, () => {
    expect(builds[build]("overflow")).toMatchObject({ status: null, out: "at the limit\n" });
  });
}

describe("the checking build", () => {
  const traps = {
    stale: "nonshared_acquire on a freed object",
    dead: "nonshared_release on a dead object",
    race: "nonshared_acquire on an unmarked object of another thread",
    weak_to_quiet: "weak_acquire on an object of a quiet type",
  };
  for (const [scenario, message] of Object.entries(traps)) {
    withClang(`traps on ${message}`, () => {
      expect(builds.checking(scenario)).toMatchObject({ status: null, err: expect.stringContaining(`rc.${message}`) });
    });
  }

  withClang("counts operations and leaks, and logs drops", () => {
    const { out, err } = semantics([arcPasses["rc-runtime-logging"]])("leak");
    expect(out).toBe("rc: drop #4\nrc: drop #3\n");
    expect(err.match(/\w+=[1-9]\d*/g)?.join(" ")).toBe(
      "alloc=4 cast_untyped_to_nonshared=4 nonshared_release=5 shared_acquire=1 weak_release=2 null=5 atomic=1 last=2 leaked=2",
    );
  });
});

describe.each([
  ["address", "stale", "heap-use-after-free"],
  ["thread", "race", "data race"],
])("under -fsanitize=%s", (sanitizer, planted, report) => {
  const run = semantics([arcPasses["rc-lower"], arcPasses["rc-runtime"]], `-fsanitize=${sanitizer}`);
  withClang("correct programs are clean", () => {
    for (const [scenario, out] of Object.entries(outputs)) expect(run(scenario)).toEqual({ status: 0, out, err: "" });
  });
  withClang("a fault inside the runtime is caught", () => expect(run(planted).err).toContain(report));
});

withClang("several modules may each hold the runtime", () => {
  const module = after(moduleOfC("owned.c"), arcPasses["rc-runtime-checking"]);
  const { out, err } = programOf([module, runtimeModule(module, { checking: true })])();
  expect(out).toBe("5050 16\n");
  expect(err).toMatch(/^rc: alloc=100 .* leaked=0\n$/);
});

withClang("threads that end give back the storage that they kept", () => {
  const module = moduleOfC("recycling.c");
  expect(programOf([module, runtimeModule(module)])().out).toBe("reused 1, bounded 1, returned 1\n");
});

testWithTools("clang-22", "wasm-ld-22")("on wasm32 it needs five functions of the host", async () => {
  const module = after(moduleOfC("owned.c", "--target=wasm32", "-ffreestanding"), arcPasses["rc-runtime"]);
  const [object, file] = [scratchFile(".o"), scratchFile(".wasm")];
  toolText("clang-22", ["--target=wasm32", "-c", textFileOf(module), "-o", object]);
  toolText("wasm-ld-22", ["--no-entry", "--export-all", "--allow-undefined", object, "-o", file]);
  const live = new Set<number>();
  const printed: number[] = [];
  let top = 0;
  const env = {
    malloc(size: number) {
      live.add(top);
      top += (size + 15) & ~15;
      return top - ((size + 15) & ~15);
    },
    free: (block: number) => expect(live.delete(block)).toBe(true),
    memset: (at: number, byte: number, size: number) =>
      new Uint8Array(exports.memory.buffer).fill(byte, at, at + size) && at,
    abort: () => expect.unreachable(),
    printf: (_format: number, values: number) => printed.push(...new Int32Array(exports.memory.buffer, values, 2)),
  };
  const { exports } = (await Reflect.get(globalThis, "WebAssembly").instantiate(readFileSync(file), { env })).instance;
  top = exports.__heap_base.value;
  exports.main();
  expect([printed, live.size]).toEqual([[5050, 16], 0]);
});

test.each([
  ["x86_64-pc-linux-gnu", ""],
  ["arm64-apple-macosx14", "m:o"],
  ["i686-pc-windows-msvc", "p:32:32"],
  ["armv7-unknown-linux-gnueabihf", "p:32:32"],
  ["wasm32-unknown-unknown", "p:32:32"],
])("for %s it is valid and has every operation under both names", (targetTriple, layout) => {
  for (const logDrops of [false, true]) {
    const module = runtimeModule({ targetTriple, dataLayout: DataLayout.parse(layout) }, { logDrops });
    expect(verifyModule(module)).toEqual([]);
    const symbols = allOperations.flatMap(({ symbol, runtimeSymbol }) => [symbol, runtimeSymbol]);
    expect(symbols.filter((symbol) => module.getFunction(symbol)?.isDeclaration !== false)).toEqual([]);
    expect(usesArc(module)).toBe(false);
  }
});

test("it does not take a module's local function for the C library's, and is linked once", () => {
  const module = parseModule("define internal void @free(i32 %n) { ret void }");
  expect([linkRuntime(module), linkRuntime(module)]).toEqual([true, false]);
  expect(module.getFunction("free")?.isDeclaration).toBe(true);
  expect(verifyModule(module)).toEqual([]);
});
