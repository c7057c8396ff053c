import { stripDebugInfo, verifyModule } from "@wyrm/ir-core";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect, test } from "vitest";
import { parseModule, printModule } from "../../src/index.ts";

const SOURCE = `
@g = global i8 0, !dbg !8

define void @f(i1 %c) !dbg !3 {
  %slot = alloca i8, align 1, !DIAssignID !14
  #dbg_value(i1 %c, !5, !DIExpression(), !4)
  br label %plain, !dbg !4
plain:
  br i1 %c, label %plain, label %hinted, !llvm.loop !10
hinted:
  br i1 %c, label %hinted, label %again, !llvm.loop !11
again:
  br i1 %c, label %hinted, label %done, !llvm.loop !11
done:
  ret void, !dbg !4, !note !12
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "c", scope: !3)
!6 = !DIBasicType(name: "char", size: 8)
!7 = distinct !DIGlobalVariable(name: "g", type: !6)
!8 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!10 = distinct !{!10, !4, !4}
!11 = distinct !{!11, !4, !12, !13}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!"llvm.loop.unroll.followup_all", !4, !12}
!14 = distinct !DIAssignID()
`;

test("debug info goes, and other metadata stays", () => {
  const module = parseModule(SOURCE);
  expect(stripDebugInfo(module)).toBe(true);
  const text = printModule(module);
  expect(text).not.toMatch(/dbg|!DI/);
  expect(text.match(/!llvm\.loop !\d+/g)).toEqual(["!llvm.loop !1", "!llvm.loop !1"]);
  expect(text).toContain("!1 = distinct !{!1, !2, !3}");
  expect(verifyModule(module)).toEqual([]);
  expect(stripDebugInfo(module)).toBe(false);
});

test("a broken node that other named metadata holds is still a fault", () => {
  const module = parseModule(`${SOURCE}!kept = !{!20}\n!20 = !DISubrange(count: 1, upperBound: 1)`);
  stripDebugInfo(module);
  expect(verifyModule(module)).toMatchObject([
    { concernsDebugInfo: true, problem: expect.stringContaining("DISubrange") },
  ]);
});

testWithTools("opt-22")("the result is that of LLVM 22", () => {
  const module = parseModule(SOURCE, { fileName: "<stdin>" });
  stripDebugInfo(module);
  expect(printModule(module)).toBe(toolText("opt-22", ["-S", "-strip-debug"], SOURCE));
});
