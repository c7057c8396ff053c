import { RcBuilder } from "@wyrm/arc";
import { Builder, Module } from "@wyrm/ir-core";
import { expect, test } from "vitest";
import { compile, createModule, optimize, run } from "../src/index.ts";

function withBox(module: Module): Module {
  const { i32, i64 } = module.context;
  const rc = new RcBuilder(new Builder(module));
  const Box = rc.defineType("Box", { small: i32, large: i64 });
  rc.builder.moveTo(rc.addFunction("main", i32, []).addBlock());
  const box = rc.create(Box, { small: 42, large: -1 });
  const small = rc.get(box, Box, "small");
  rc.destroy(box);
  rc.builder.ret(small);
  return module;
}

test.each(["x86-64", "wasm32"] as const)("a module built for %s is optimised, compiled and run", async (target) => {
  const built = () => withBox(createModule("box", target));
  expect(optimize(built()).output).toContain("ret i32 42");
  expect(String.fromCharCode(...compile(built()).output.subarray(1, 4))).toBe(target === "wasm32" ? "asm" : "ELF");
  expect(await run(built(), { level: 0 })).toMatchObject({ status: 42, warnings: [] });
});

test("a built module is verified", () => {
  const module = createModule("open", "x86-64");
  module.addFunction("f", module.context.functionType(module.context.void, [])).addBlock();
  expect(() => compile(module)).toThrow(/terminator/);
});

test("objects that were laid out for no target are refused", () => {
  expect(() => compile(withBox(new Module()))).toThrow("start it with createModule");
});
