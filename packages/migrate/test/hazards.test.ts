import { expect, test } from "vitest";
import { migrateFile } from "../src/index.ts";
import { expectDiff, migrated } from "./migrated.ts";

const OPT = "; RUN: opt -S -passes=dce %s | FileCheck %s\n";
const [OLD, NEW] = ["i8*", "ptr"].map((type) => `@p = global ${type} null\n`);
const reasonsIn = (text, options?) =>
  migrateFile(text, options).findings.map(({ line, reason }) => `${line}: ${reason}`);

test.for([
  [": define {{(dso_local )?}}i8* @f(", ": define {{(dso_local )?}}ptr @f("],
  [": call{{ }}void (i8*)* %f", ": call{{ }}ptr %f"],
  [": @f({{.+}}* %a, {{.+}}* %b)", ": @f({{.*}}ptr %a, {{.*}}ptr %b)"],
  [": load{{.+}}* %a", ": load{{.+}}ptr %a"],
  [": @f({{i32|i64}}* %a, %[[T]]* %b, [[[#N]] x i8]* %c)", ": @f(ptr %a, ptr %b, ptr %c)"],
  ["{LITERAL}: {{ i8* }, i32* }} [[2 x i8]*]", "{LITERAL}: {{ ptr }, ptr }} [ptr]"],
  ['-NOT: i8* %a, name: "f<float*', '-NOT: ptr %a, name: "f<float*'],
  [": %c = bitcast <1 x i8*> %p to i32*", ": %c = bitcast <1 x ptr> %p to ptr"],
  [': {{.*}}f"(i8* %a)', ': {{.*}}f"(ptr %a)'],
  [": add <2 x i32> %a, <i32 1, i32 1>", ": add <2 x i32> %a, splat (i32 1)"],
  [": store <2 x float> <float 1.0e+02, float 1.0e+02>,", ": store <2 x float> splat (float 1.0e+02),"],
  [
    ": shufflevector <2 x i32> %a, <2 x i32> <i32 1, i32 1>, <2 x i32> <i32 1, i32 1>",
    ": shufflevector <2 x i32> %a, <2 x i32> splat (i32 1), <2 x i32> <i32 1, i32 1>",
  ],
  [
    ": shufflevector <2 x i8> %a, <2 x i8> undef, <2 x i32> <i32 1, i32 undef>",
    ": shufflevector <2 x i8> %a, <2 x i8> undef, <2 x i32> <i32 1, i32 poison>",
  ],
])("CHECK%s", ([old, now]) => {
  expect(migrated(`${OPT}; CHECK${old}\n${OLD}`)).toBe(`${OPT}; CHECK${now}\n${NEW}`);
});

test.for([
  "; CHECK: jmpq{{.*}}*%rax",
  "; CHECK: (%n*4 + [[A]]*[[B]] + a[i]* 2)",
  '; CHECK: name: "{{float\\*}}"',
  "; CHECK: <i32 1, i32 2>",
  "; CHECK-SAME: <2 x i32> <i32 1, i32 1>",
  '!0 = !{!"CHECK: i8* %p"}',
  'module asm "# CHECK: i8* %p"',
])("%s stays", (line) => {
  expect(migrated(`${OPT}${line}\n${OLD}`)).toBe(`${OPT}${line}\n${NEW}`);
});

test("an address whose indices may go on is not taken for a cast", () => {
  const text = (type) => `; RUN: opt -S -passes=gvn %s | FileCheck %s
; CHECK: %a = getelementptr %T, ${type} %p, i32 0
; CHECK: %b = getelementptr %T, ${type} %p, i32 0, i32 0
; CHECK-SAME: , i32 1`;
  expect(migrated(text("%T*"))).toBe(text("ptr"));
});

test("a vector is no splat for a release that prints none", () => {
  expect(migrateFile(`${OPT}; CHECK: ret <1 x i8> <i8 1>\n${NEW}`, { release: 19 }).outcome).toBe("current");
});

test.for([
  ["; CHECK: @f(i32\n; CHECK-SAME: addrspace(1)* %p", "3: this pointer type starts on the line before"],
  ["; CHECK: @f(i32\n; CHECK-SAME: * %p", "3: a star is left"],
  ["; CHECK: @f(void (i8,\n; CHECK-SAME: i32)* %p", "3: a star is left"],
  ["; CHECK: @f(i32{{.*}}* %p", "2: a wildcard hides"],
  ["; CHECK-DAG: a\n; CHECK: %c = bitcast i8* %p to i32*\n; CHECK-DAG: b", "4: only the check for a cast"],
  [
    "; CHECK-LABEL: @f(\n; CHECK: bitcast i8* %p to i32*\n; CHECK-LABEL: @g(",
    "3: all that is checked in this function",
  ],
  ["; CHECK-NOT: readnone", "2: a function's attributes"],
  ["; OTHER: i8* %p", "2: this check keeps its typed pointers"],
  ["; RUN: opt -S %s | not grep 'i32\\*'", "2: this RUN line has a typed pointer"],
  ["; RUN: opt -S -licm %s", "2: since LLVM 16"],
  ["; RUN: opt -S -O2 %s | FileCheck %s\n; CHECK: getelementptr i32, i32* %p, i64 1", "3: instcombine now writes"],
  ["; RUN: opt -S %s | llvm-cxxfilt | FileCheck %s\n; CHECK: @f(float*)", "3: the output is demangled"],
  ["; CHECK: :[[@LINE+2]]:1\n; CHECK: %c = bitcast i8* %p to i32*", "2: this check counts lines"],
])("%j needs a person", ([lines, reason]) => {
  expect(reasonsIn(`${OPT}${lines}\n${OLD}`)).toEqual([expect.stringContaining(reason)]);
});

test("what only a later verifier refuses is listed", () => {
  const text = `${OLD}define void @f() !dbg !0 {\n  ret void\n}\n!llvm.module.flags = !{!1}
!0 = !DISubprogram(name: "f", isDefinition: false)\n!1 = !{i32 2, !"Debug Info Version", i32 3}\n`;
  expect(reasonsIn(text)).toEqual([expect.stringContaining("distinct")]);
});

test("patterns in RUN lines follow", () => {
  expectDiff(`-; RUN: opt -S %s | FileCheck %s --implicit-check-not="load i8*," -implicit-check-not nocapture
+; RUN: opt -S %s | FileCheck %s --implicit-check-not="load ptr," -implicit-check-not 'captures(none)'
-${OLD}+${NEW}`);
});

test("the column of a diagnostic follows its line", () => {
  expectDiff(`; RUN: not llvm-as %s 2>&1 | FileCheck %s
-; CHECK: :[[@LINE+2]]:23: error: use of undefined value
+; CHECK: :[[@LINE+2]]:17: error: use of undefined value
-; CHECK: <stdin>:4:23: error:
+; CHECK: <stdin>:4:17: error:
-@p = global [2 x i8]* @missing
+@p = global ptr @missing`);
});

test("other languages keep their stars", () => {
  const demangler = "RUN: llvm-cxxfilt _Z1fPf | FileCheck %s\nCHECK: f(float*)\n";
  expect(migrateFile(demangler, { fileName: "a.test" }).outcome).toBe("current");
  expect(migrateFile("// CHECK: f(double*)\n", { fileName: "a.h" }).outcome).toBe("current");
  expect(migrateFile("float* f();\n", { fileName: "a.inc" }).outcome).toBe("refused");
  expect(migrated(OLD, { fileName: "a.ir" })).toBe(NEW);
  expect(migrateFile("```llvm\n%c = %a * %b\nx[i] * 2\n```\n", { fileName: "a.md" }).outcome).toBe("current");
});

test("fences in lists and quotations, and what only looks like one", () => {
  const manual = (line) =>
    `\`\`\`a\`\`\` b\n- ~~~llvm\n  ${line}  ~~~\n\n> \`\`\`llvm\n> ${line}> \`\`\`\n\n\`\`\`\n    \`\`\`\n\`\`\`llvm\n${OLD}\`\`\`\n`;
  expect(migrated(manual(OLD), { fileName: "a.md" })).toBe(manual(NEW));
});

test("a constant of MIR needs no quotes", () => {
  const mir = (type) => `---\nconstants:\n  - id: 0\n    value: ${type} null\n...\n`;
  expect(migrated(mir("i8*"), { fileName: "a.mir" })).toBe(mir("ptr"));
});

test("what is added at the end does not split a character", () => {
  const text = `${OLD}!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"Objective-C Image Info Version", i32 0}\n; voilà\n`;
  expect(migrated(text)).toMatch(/; voilà\n!1 = /);
});
