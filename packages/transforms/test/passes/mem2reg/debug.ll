; RUN: wyrm opt -S -passes=mem2reg %s | FileCheck %s
; CHECK-LABEL: entry:
; CHECK-NEXT:    #dbg_value(i32 1, [[X:![0-9]+]], !DIExpression(),
; CHECK-NEXT:    #dbg_value(ptr %p, [[Z:![0-9]+]], !DIExpression(DW_OP_deref),
; CHECK-NEXT:    br i1
; CHECK:       set:
; CHECK-NEXT:    #dbg_value(i32 2, [[X]], !DIExpression(),
; CHECK-NEXT:    #dbg_value(i32 3, [[Y:![0-9]+]], !DIExpression(),
; CHECK:         %x = phi
; CHECK-NEXT:    #dbg_value(i32 %x, [[X]], !DIExpression(),
; CHECK-NEXT:    ret i32 %x
; CHECK-DAG:   [[X]] = !DILocalVariable(name: "x"
; CHECK-DAG:   [[Y]] = !DILocalVariable(name: "y"
; CHECK-DAG:   [[Z]] = !DILocalVariable(name: "z"
define i32 @f(i1 %c, ptr %p) !dbg !3 {
entry:
  %x = alloca i32
  %y = alloca i32, !DIAssignID !9
  %z = alloca ptr
    #dbg_declare(ptr %x, !6, !DIExpression(), !4)
    #dbg_assign(i1 poison, !7, !DIExpression(), !9, ptr %y, !DIExpression(), !4)
    #dbg_declare(ptr %z, !8, !DIExpression(DW_OP_deref), !4)
  store i32 1, ptr %x
  store ptr %p, ptr %z
  br i1 %c, label %set, label %join
set:
  store i32 2, ptr %x
  store i32 3, ptr %y, !DIAssignID !10
    #dbg_assign(i32 3, !7, !DIExpression(), !10, ptr %y, !DIExpression(), !4)
  br label %join
join:
  %v = load i32, ptr %x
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
!6 = !DILocalVariable(name: "x", scope: !3, type: !5)
!7 = !DILocalVariable(name: "y", scope: !3, type: !5)
!8 = !DILocalVariable(name: "z", scope: !3, type: !5)
!9 = distinct !DIAssignID()
!10 = distinct !DIAssignID()
