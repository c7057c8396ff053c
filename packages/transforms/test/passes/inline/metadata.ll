; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @callee(ptr %p, i1 %again) !dbg !3 {
entry:
  %slot = alloca i8, !DIAssignID !12
    #dbg_assign(i8 poison, !5, !DIExpression(), !12, ptr %slot, !DIExpression(), !6)
  br label %loop
loop:
    #dbg_value(ptr %p, !5, !DIExpression(), !6)
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  store i8 0, ptr %p, !alias.scope !8, !dbg !6
  br i1 %again, label %loop, label %done, !llvm.loop !11
done:
  ret void
}

; Each copy has its own frame, scopes, loop and assignment.
; CHECK-LABEL: define void @caller(
; CHECK:         #dbg_assign(i8 poison, ![[#]], !DIExpression(), ![[#ID:]], ptr %slot.i
; CHECK:         #dbg_value(ptr %q, ![[#]], !DIExpression(), ![[#AT:]])
; CHECK-NEXT:    scope.decl(metadata ![[#SCOPES:]])
; CHECK-NEXT:    store i8 0, ptr %q, {{.*}}!dbg ![[#AT]], !alias.scope ![[#SCOPES]]
; CHECK-NEXT:    !llvm.loop ![[#LOOP:]]
; CHECK-NOT:     ![[#ID]],
; CHECK-NOT:     ![[#AT]]{{[,)]}}
; CHECK-NOT:     ![[#SCOPES]]{{$}}
; CHECK:         ret void
define void @caller(ptr %q, i1 %c) !dbg !4 {
  call void @callee(ptr %q, i1 %c), !dbg !7
  call void @callee(ptr %q, i1 %c), !dbg !7
  ret void
}

; CHECK:       define void @without_debug_info(
; CHECK-NOT:     dbg
; CHECK:         ret void
define void @without_debug_info(ptr %q, i1 %c) {
  call void @callee(ptr %q, i1 %c)
  ret void
}

; CHECK-DAG: ![[#AT]] = !DILocation(line: 2, scope: ![[#]], inlinedAt: ![[#SITE:]])
; CHECK-DAG: ![[#SITE]] = distinct !DILocation(line: 9,
; CHECK-DAG: ![[#LOOP]] = distinct !{![[#LOOP]], ![[#AT]]}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "callee", file: !1, type: !13, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "caller", file: !1, type: !13, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "p", scope: !3)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILocation(line: 9, scope: !4)
!8 = !{!9}
!9 = distinct !{!9, !10}
!10 = distinct !{!10}
!11 = distinct !{!11, !6}
!12 = distinct !DIAssignID()
!13 = !DISubroutineType(types: !{})
