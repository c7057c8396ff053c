; RUN: wyrm opt -S -passes=sroa %s | FileCheck %s
; "pair" lives on in two fragments. "second" was declared at an address within the alloca.
; CHECK-LABEL: define i32 @f(
; CHECK-NEXT:    #dbg_value(i32 %a, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
; CHECK-NEXT:    #dbg_value(i32 %b, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
; CHECK-NEXT:    #dbg_value(i32 %b, [[SECOND:![0-9]+]], !DIExpression(),
; CHECK-NEXT:    ret i32 %b
; CHECK-DAG:   [[PAIR]] = !DILocalVariable(name: "pair"
; CHECK-DAG:   [[SECOND]] = !DILocalVariable(name: "second"
define i32 @f(i32 %a, i32 %b) !dbg !3 {
  %pair = alloca { i32, i32 }
    #dbg_declare(ptr %pair, !7, !DIExpression(), !4)
  %second = getelementptr i8, ptr %pair, i64 4
    #dbg_declare(ptr %second, !8, !DIExpression(), !4)
  store i32 %a, ptr %pair
  store i32 %b, ptr %second
  %v = load i32, ptr %second
  ret i32 %v
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", size: 64)
!7 = !DILocalVariable(name: "pair", scope: !3, type: !6)
!8 = !DILocalVariable(name: "second", scope: !3, type: !5)
