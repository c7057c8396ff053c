/** What must hold for each program. A check throws when it does not. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runTool, toolText, wyrmCommand } from "@wyrm/testing/commands";
import { codeOf, expectSame } from "./compare.ts";
import { clang, clangIr, librariesOf, unoptimizedIr, unoptimizedWasiIr, type Variant, wasiBuildOf } from "./inputs.ts";
import { WASI_FLAGS, wasiLinkArguments, wasiText } from "./wasi.ts";

/** `inputs` is the folder that `inputsOf` gives, and `work` an empty one. */
type Check = (variant: Variant, inputs: string, work: string) => void;

const read = (file: string): string => readFileSync(file, "utf8");

/** A warning is a failure too: it is how both Wyrm and LLVM say that they dropped debug info. */
function runCleanly(program: string, ...args: string[]): void {
  const { status, stderr } = runTool(program, args);
  if (status !== 0 || stderr !== "")
    throw new Error(`${[program, ...args].join(" ")} ended with ${status}:\n${stderr}`);
}

function upgrade(input: string, output: string, ...flags: string[]): string {
  runCleanly(...wyrmCommand(), "upgrade", ...flags, input, "-o", output);
  return output;
}

function disassemble(bitcode: string): string {
  runCleanly("llvm-dis-22", bitcode, "-o", `${bitcode}.ll`);
  return read(`${bitcode}.ll`);
}

function expectSameBehaviour(variant: Variant, inputs: string, upgraded: string, ...flags: string[]): void {
  const program = `${upgraded}.program`;
  runCleanly("opt-22", "-passes=verify", "-disable-output", upgraded);
  runCleanly(
    clang(variant, 22),
    `-O${variant.level}`,
    "-Wno-override-module",
    ...flags,
    upgraded,
    "-lm",
    "-o",
    program,
  );
  expectSame("the program's output", read(join(inputs, "expected.txt")), toolText(program, []));
}

function expectDebugInfo({ debug }: Variant, ir: string): void {
  if (debug && !/, !dbg !\d/.test(ir)) throw new Error("the debug locations are gone");
}

const twice: Check = (_, inputs, work) => {
  const once = upgrade(join(inputs, "input.ll"), join(work, "once.ll"));
  const body = (file: string): string => read(file).replace(/^; ModuleID = .*\n/, "");
  expectSame("the second upgrade", body(once), body(upgrade(once, join(work, "twice.ll"))));
};

const clangChecks: Record<string, Check> = {
  text(variant, inputs, work) {
    const upgraded = upgrade(join(inputs, "input.ll"), join(work, "upgraded.ll"));
    // LLVM 22 still reads some typed pointers, so compiling is no proof that they are gone.
    if (
      read(upgraded)
        .replace(/"[^"]*"|;.*/g, "")
        .includes("*")
    )
      throw new Error("a typed pointer is left");
    expectDebugInfo(variant, read(upgraded));
    expectSameBehaviour(variant, inputs, upgraded);
  },
  twice,
  bitcode(variant, inputs, work) {
    const upgraded = upgrade(join(inputs, "input.bc"), join(work, "upgraded.bc"));
    expectDebugInfo(variant, disassemble(upgraded));
    expectSameBehaviour(variant, inputs, upgraded, "-flto", "-fuse-ld=lld");
  },
  opt(variant, inputs, work) {
    const [input, optimized] = [unoptimizedIr(variant, 14), join(work, "optimized.ll")];
    runCleanly(...wyrmCommand(), "opt", "-O2", "-verify-each", "-S", input, "-o", optimized);
    const slots = (file: string): number => read(file).split(" = alloca ").length;
    if (slots(optimized) >= slots(input)) throw new Error("no stack slot has become a value");
    expectDebugInfo(variant, read(optimized));
    expectSameBehaviour(variant, inputs, optimized, "-Xclang", "-disable-llvm-passes");
  },
};

const rustChecks: Record<string, Check> = {
  text(_, inputs, work) {
    const input = join(inputs, "input.ll");
    runCleanly("llvm-as-22", input, "-o", join(work, "llvm.bc"));
    const ours = read(upgrade(input, join(work, "upgraded.ll")));
    expectSame("our text", codeOf(disassemble(join(work, "llvm.bc"))), codeOf(ours));
  },
  twice,
  bitcode(_, inputs, work) {
    const input = join(inputs, "input.bc");
    const ours = disassemble(upgrade(input, join(work, "upgraded.bc")));
    expectSame("LLVM's reading of our bitcode", codeOf(toolText("llvm-dis-22", [input, "-o", "-"])), codeOf(ours));
  },
};

/** Checks of our own back end, at both levels. */
function compileChecks(name: string, irOf: (variant: Variant, inputs: string) => string): Record<string, Check> {
  const checkAt =
    (level: string): Check =>
    (variant, inputs, work) => {
      const [object, program] = [join(work, "program.o"), join(work, "program")];
      runCleanly(...wyrmCommand(), "compile", level, irOf(variant, inputs), "-o", object);
      runCleanly("cc", object, ...librariesOf(variant), "-o", program);
      expectSame("the program's output", read(join(inputs, "expected.txt")), toolText(program, []));
      if (!variant.debug) return;
      toolText("llvm-dwarfdump-22", ["--verify", object]);
      if (!toolText("llvm-dwarfdump-22", ["--name=main", object]).includes(variant.source))
        throw new Error("the debug info does not say where main is");
    };
  return { [`${name}-O0`]: checkAt("-O0"), [`${name}-O2`]: checkAt("-O2") };
}

function wasmChecks(name: string, irOf: (variant: Variant) => string): Record<string, Check> {
  const checkAt =
    (level: string): Check =>
    (variant, _, work) => {
      const [object, program] = [join(work, "program.o"), join(work, "program.wasm")];
      runCleanly(...wyrmCommand(), "compile", level, irOf(variant), "-o", object);
      runCleanly("wasm-ld-22", ...wasiLinkArguments([object], program));
      expectSame("the program's output", read(join(wasiBuildOf(variant), "expected.txt")), wasiText(program));
    };
  return { [`${name}-O0`]: checkAt("-O0"), [`${name}-O2`]: checkAt("-O2") };
}

export function checksFor({ language, level }: Variant): Record<string, Check> {
  if (language === "rs") return { ...rustChecks, ...compileChecks("compile", (_, inputs) => join(inputs, "input.bc")) };
  return {
    ...clangChecks,
    ...compileChecks("compile14", (variant) => unoptimizedIr(variant, 14)),
    ...(level === "2" ? compileChecks("compile22", (variant) => clangIr(variant, 22)) : {}),
    ...(language === "c" ? wasmChecks("wasm", unoptimizedWasiIr) : {}),
    ...(language === "c" && level === "2"
      ? wasmChecks("wasm22", (variant) => clangIr(variant, 22, ...WASI_FLAGS))
      : {}),
  };
}
