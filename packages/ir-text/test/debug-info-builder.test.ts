import { Builder, constantInt, DataLayout, DebugInfoBuilder, Module, verifyModule } from "@wyrm/ir-core";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { printModule } from "../src/index.ts";

function describedModule() {
  const module = new Module("<stdin>");
  const { context } = module;
  module.dataLayout = DataLayout.parse("i64:64");
  const debug = new DebugInfoBuilder(module, { language: "DW_LANG_C11", fileName: "list.c", directory: "/src" });
  const byte = debug.typedef({ name: "byte", type: debug.basicType("unsigned char", 8, "DW_ATE_unsigned_char") });
  const colour = debug.enumType({ name: "colour", type: byte }, { red: 0, white: 255 });
  const layout = module.createStruct("node", [context.i8, context.arrayType(context.i8, 3), context.ptr]);
  const node = debug.structType({ name: "node", line: 3, file: debug.otherFile("list.h") }, layout, (self) => [
    { name: "colour", type: colour },
    { name: "tag", type: debug.arrayType(debug.qualifiedType("const", byte), 3) },
    { name: "next", type: debug.pointerType(self) },
  ]);
  for (const name of ["a", "b"]) {
    debug.globalVariable(module.addVariable(name, context.i8, constantInt(context.i8, 0)), { name, type: byte });
  }

  const fn = module.addFunction("_walk", context.functionType(context.void, [context.ptr]));
  const pointer = debug.pointerType(node);
  const scope = debug.subprogram(fn, { name: "walk", line: 9, type: debug.functionType(null, [pointer]) });
  const builder = new Builder(module).moveTo(fn.addBlock());
  builder.debugLocation = debug.location(scope, 9, 1);
  builder.debugValue(fn.arguments[0]!, debug.localVariable(scope, { name: "head", type: pointer }, 1));
  const inner = debug.lexicalBlock(scope, 10, 3);
  builder.debugLocation = debug.location(inner, 11, 70_000);
  const slot = builder.alloca(layout, "copy");
  builder.moveTo(builder.ret()).debugDeclare(slot, debug.localVariable(inner, { name: "copy", type: node }));
  builder.store(0, builder.field(slot, 0));
  return { module, builder, debug };
}

test("records and locations stand where they were made, and sizes come from the layout", () => {
  const { module } = describedModule();
  expect(verifyModule(module)).toEqual([]);
  const text = printModule(module).replaceAll(/!\d+/g, "!N");
  expect(text).toContain(`define void @_walk(ptr %0) !dbg !N {
    #dbg_value(ptr %0, !N, !DIExpression(), !N)
  %copy = alloca %node, align 8, !dbg !N
    #dbg_declare(ptr %copy, !N, !DIExpression(), !N)
  %2 = getelementptr inbounds nuw %node, ptr %copy, i64 0, i32 0, !dbg !N
`);
  for (const part of [
    'name: "walk", linkageName: "_walk"',
    'name: "node", file: !N, line: 3, size: 128',
    'name: "next", scope: !N, file: !N, baseType: !N, size: 64, offset: 64',
    "DW_TAG_array_type, baseType: !N, size: 24",
    'name: "white", value: 255, isUnsigned: true',
    "!DILocation(line: 11, scope: !N)",
  ]) {
    expect(text).toContain(part);
  }
});

testWithTools("llvm-as-22", "llvm-dis-22")("LLVM keeps all of it", () => {
  const text = printModule(describedModule().module);
  expect(toolText("llvm-dis-22", [], toolBytes("llvm-as-22", [], text))).toBe(text);
});

test("a second unit adds no second version flag", () => {
  const { module } = describedModule();
  new DebugInfoBuilder(module, { language: "DW_LANG_Rust", fileName: "b.rs" });
  expect([...module.namedMetadata.values()].map(({ length }) => length)).toEqual([2, 1]);
});
