import { IrError, type Module } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { type Pipeline, passes, runPipeline } from "@wyrm/transforms";
import { afterAll, expect, test } from "vitest";
import { arcPasses, arcPipeline, usesArc } from "../src/index.ts";
import { moduleOfC, programOf, removeScratchFiles, textFileOf } from "./native.ts";

afterAll(removeScratchFiles);

const withClang = testWithTools("clang-22");

function textAfter(module: Module, ...pipeline: Pipeline): string {
  runPipeline(module, pipeline, { verifyEach: true });
  return printModule(module);
}

function refusalOf(module: Module, pipeline: Pipeline): IrError {
  try {
    runPipeline(module, pipeline);
  } catch (error) {
    if (error instanceof IrError) return error;
  }
  throw new Error("the module was not refused");
}

withClang("annotations become conventions, and names lose Mach-O's prefix", () => {
  const module = moduleOfC("owned.c", "--target=arm64-apple-macosx14", "-ffreestanding");
  expect(module.getFunction("\x01rc.copy")).not.toBeNull();
  const text = textAfter(module, arcPasses["rc-import"]);
  expect(text).toMatch(/define internal "rc.owned" ptr @cons\(i32 noundef %0, ptr noundef "rc.owned" %1\)/);
  expect(text).toMatch(/call "rc.borrowed"="0" ptr @tail_of\(ptr noundef "rc.borrowed" %/);
  expect(text).toContain("declare noalias ptr @rc.alloc(ptr, i64)");
  expect(text).toContain("@llvm.global.annotations = appending global [1 x");
  expect(text).not.toMatch(/rc\.sig|\\01/);
});

withClang("the header serves C++", () => {
  const text = textAfter(moduleOfC("owned.cpp"), arcPasses["rc-verify"]);
  expect(text).toMatch(
    /define .*"rc.owned" ptr @_Z4pickPvS_\(ptr noundef "rc.owned" %0, ptr noundef "rc.borrowed" %1\)/,
  );
});

for (const level of ["O0", "O1", "O2"] as const) {
  withClang(`at ${level} a program from C runs, and one that leaks is refused`, () => {
    const module = moduleOfC("owned.c", "-g", ...(level === "O0" ? ["-O0"] : []));
    expect(textAfter(module, ...arcPipeline(level))).not.toMatch(/@rc\.|"rc\.|!rc\./);
    expect(usesArc(module)).toBe(false);
    runPipeline(module, [arcPasses["rc-runtime"]]);
    expect(programOf([module])().out).toBe("5050 16\n");
    const error = refusalOf(moduleOfC("owned.c", "-DLEAK"), arcPipeline(level));
    expect(error).toMatchObject({ kind: "invalid", at: { line: expect.any(Number) } });
    expect(error.problem).toContain("@main");
  });
}

testWithTools("clang-22", "opt-22")("only rc-verify holds optimised code to the rules", () => {
  const imported = moduleOfC("owned.c", "-DLEAK");
  runPipeline(imported, [arcPasses["rc-import"]]);
  const optimized = toolText("opt-22", ["-O2", "-S", textFileOf(imported)]);
  expect(refusalOf(parseModule(optimized), [arcPasses["rc-verify"]]).kind).toBe("invalid");
  const module = parseModule(optimized);
  runPipeline(module, [arcPasses["rc-opt"], arcPasses["rc-runtime-checking"]]);
  expect(programOf([module])()).toMatchObject({ out: "5050 16\n", err: expect.stringContaining("leaked=100") });
});

test("both spellings merge, false attributes go, and an invoke becomes a call", () => {
  const text = textAfter(
    parseModule(`
      declare ptr @rc.copy(ptr returned) willreturn
      declare ptr @"\\01rc.copy"(ptr)
      define ptr @f(ptr %x) personality ptr null {
        %a = call ptr @rc.copy(ptr returned %x) willreturn memory(none)
        %b = invoke ptr @"\\01rc.copy"(ptr %a) to label %next unwind label %pad
      next:
        ret ptr %b
      pad:
        %e = landingpad { ptr, i32 } cleanup
        resume { ptr, i32 } %e
      }`),
    arcPasses["rc-import"],
  );
  expect(text).toContain("%b = call ptr @rc.copy(ptr %a)");
  expect(text).toContain("{ nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) }");
  expect(text).not.toMatch(/returned|willreturn|memory\(none|landingpad|\\01/);
});

const annotated = (signature: string): string => `declare ptr @f(ptr, i32)
  @s = private constant [${signature.length + 8} x i8] c"rc.sig=${signature}\\00"
  @llvm.global.annotations = appending global [1 x { ptr, ptr }] [{ ptr, ptr } { ptr @f, ptr @s }]`;

test.each([
  ["declare void @rc.copy(ptr)", "@rc.copy must have type ptr (ptr), but it has type void (ptr)"],
  [
    "declare void @rc.destroy(ptr) define void @f() { call void @rc.destroy() ret void }",
    "must be called as void (ptr)",
  ],
  ['declare void @f(i32 "rc.owned")', "parameter 0 of @f has type i32"],
  ['declare "rc.borrowed"="0" ptr @f(ptr "rc.owned")', "must give the index of a borrowed parameter"],
  ['declare "rc.borrowed" ptr @f(ptr "rc.borrowed")', "must give the index of a borrowed parameter"],
  ['declare void @f(ptr "rc.owned" "rc.borrowed")', "both owned and borrowed"],
  [annotated("o>o"), "describes 1 parameters, but in IR the function has 2"],
  [annotated("ox>o"), "must be o, b or - for each parameter"],
  [annotated("oo>o"), "parameter 1 of @f has type i32"],
])("refuses %s", (text, problem) => {
  expect(refusalOf(parseModule(text), [arcPasses["rc-import"]])).toMatchObject({
    kind: "invalid",
    problem: expect.stringContaining(problem),
    at: { line: 1 },
  });
});

test("a result's convention goes if LLVM has deleted the result or its lender", () => {
  const module = parseModule(`
    define internal "rc.owned" void @f() unnamed_addr { ret void }
    define internal "rc.borrowed"="1" ptr @g(ptr %x) unnamed_addr {
      call "rc.owned" void @f()
      ret ptr %x
    }`);
  expect(textAfter(module, arcPasses["rc-import"])).not.toContain("rc.");
});

withClang("rc-elide imports for itself, so that no convention outlives the operations", () => {
  expect(textAfter(moduleOfC("owned.c"), arcPasses["rc-elide"], arcPasses["rc-verify"])).not.toMatch(/"rc\.|rc\.copy/);
});

withClang("a runtime of the module's own outlives simplification, though it is internal", () => {
  const module = moduleOfC("owned.c");
  runPipeline(module, [arcPasses["rc-runtime-malloc"], passes.internalize, ...arcPipeline("O2")]);
  expect(programOf([module])().out).toBe("5050 16\n");
});

withClang("without lines of IR, a fault names lines of the source", () => {
  const module = moduleOfC("owned.c", "-DLEAK", "-g");
  for (const fn of module.functions) for (const at of fn.instructions()) at.sourceOffset = -1;
  expect(refusalOf(module, [arcPasses["rc-verify"]]).problem).toMatch(
    /at source line \d+ leaks.* path source line \d+/,
  );
});
