import { cloneBlocks, cloneFunction, constantInt, type Value, verifyModule } from "@wyrm/ir-core";
import { randomModule } from "@wyrm/random-ir";
import { expect, test } from "vitest";
import { parseModule, printModule } from "../src/index.ts";

const loop = `define i32 @f(i32 %step, i32 noundef %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, %step
  store ptr blockaddress(@f, %loop), ptr getelementptr (i8, ptr @a, i64 1), align 8
  %done = icmp eq i32 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}
@a = global i64 0
@b = global i64 0`;

test("cloned blocks use each other, and the outside as before", () => {
  const module = parseModule(loop);
  const fn = module.getFunction("f")!;
  const map = new Map<Value, Value>();
  const [copy] = cloneBlocks([fn.blocks[1]!], map, ".2");
  expect(map.get(fn.blocks[1]!)).toBe(copy);
  expect(printModule(module)).toContain(`
  %i.2 = phi i32 [ 0, %entry ], [ %next.2, %loop.2 ]
  %next.2 = add nsw i32 %i.2, %step
  store ptr blockaddress(@f, %loop.2), ptr getelementptr (i8, ptr @a, i64 1), align 8
  %done.2 = icmp eq i32 %next.2, %limit
  br i1 %done.2, label %exit, label %loop.2
`);
});

test("a function is specialised through the map, and the original keeps its uses", () => {
  const module = parseModule(loop);
  const fn = module.getFunction("f")!;
  const [step, limit] = fn.arguments;
  expect(limit!.useCount).toBe(1);
  const map = new Map<Value, Value>([
    [step!, constantInt(module.context.i32, 4)],
    [module.getGlobal("a")!, module.getGlobal("b")!],
  ]);
  cloneFunction(fn, "g", map);
  const text = printModule(module);
  expect(text).toContain("define i32 @g(i32 noundef %limit) {");
  expect(text).toContain(
    "add nsw i32 %i, 4\n  store ptr blockaddress(@g, %loop), ptr getelementptr (i8, ptr @b, i64 1)",
  );
  expect(limit!.useCount).toBe(1);
  expect(verifyModule(module)).toEqual([]);
  expect(() => cloneFunction(fn, "h", new Map([[step!, fn]]))).toThrow("cannot be mapped to one of type ptr");
});

test("a clone has its own scopes and assignment ids, and shares types and inlined functions", () => {
  const module = parseModule(`define void @f(ptr %p) !dbg !3 {
    store i8 0, ptr %p, align 1, !DIAssignID !6, !dbg !DILocation(line: 1, scope: !7, inlinedAt: !5)
      #dbg_assign(i8 0, !4, !DIExpression(), !6, ptr %p, !DIExpression(), !5)
    ret void
  }
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!1}
  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
  !1 = !{i32 2, !"Debug Info Version", i32 3}
  !2 = !DISubroutineType(types: !{null})
  !3 = distinct !DISubprogram(name: "f", type: !2, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!4})
  !4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "char"))
  !5 = distinct !DILocation(line: 2, scope: !3)
  !6 = distinct !DIAssignID()
  !7 = distinct !DISubprogram(name: "inlined", type: !2, spFlags: DISPFlagDefinition, unit: !0)`);
  cloneFunction(module.getFunction("f")!, "g");
  expect(verifyModule(module)).toEqual([]);
  const text = printModule(module);
  const counts = {
    'name: "f"': 2,
    'linkageName: "g"': 1,
    'name: "v"': 2,
    "DIAssignID()": 2,
    "DILocation(": 4,
    inlined: 3,
    char: 1,
  };
  for (const [part, count] of Object.entries(counts)) expect(text.split(part).length - 1, part).toBe(count);
});

test("clones of random functions verify, and differ only in their metadata", () => {
  const bodyOf = (text: string, name: string) =>
    new RegExp(`^define [^\n]*@${name}\\(.*?^}`, "ms")
      .exec(text)![0]
      .replaceAll(`@${name}`, "@f")
      .replaceAll(/!\d+/g, "!N");
  for (let seed = 0; seed < 60; seed++) {
    const module = randomModule(seed);
    const fn = module.functions.find(({ isDeclaration }) => !isDeclaration);
    if (fn === undefined) continue;
    Object.assign(fn, { name: "original", comdat: null });
    cloneFunction(fn, "copy");
    expect(verifyModule(module), `seed ${seed}`).toEqual([]);
    const text = printModule(module);
    expect(bodyOf(text, "copy").replaceAll("@original", "@f"), `seed ${seed}`).toBe(bodyOf(text, "original"));
  }
});
