; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; A release that moves takes its call's location, and a drop that may be inlined gets one.
; CHECK-LABEL: define {{.*}} @caller(
; CHECK:         call void @callee(ptr %p), !dbg [[SITE:![0-9]+]]
; CHECK-NEXT:    nonshared_release(ptr %p), !dbg [[SITE]]
; CHECK:         call void @drop(ptr %storage) {{.*}}!dbg
define void @caller(ptr %p) nounwind !dbg !3 {
  call void @rc.nonshared_acquire(ptr %p)
  call void @callee(ptr %p), !dbg !5
  %storage = call ptr @rc.alloc(ptr @Type, i64 16)
  %q = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.nonshared_release(ptr %q)
  ret void
}

define internal void @callee(ptr %p) nounwind !dbg !4 {
  call void @unknown(), !dbg !6
  call void @rc.nonshared_release(ptr %p), !dbg !6
  ret void
}

; So does the copy that a clone makes of a parameter that it now borrows.
; CHECK-LABEL: define {{.*}} @keepOrDrop.borrowing(
; CHECK:         nonshared_acquire(ptr %p), !dbg
define void @lender(ptr "rc.borrowed" %p, i1 %keeps) nounwind {
  %copy = call ptr @rc.copy(ptr %p)
  call void @keepOrDrop(ptr "rc.owned" %copy, i1 %keeps)
  ret void
}

define void @keepOrDrop(ptr "rc.owned" %p, i1 %keeps) nounwind !dbg !8 {
  br i1 %keeps, label %keep, label %drop
keep:
  call void @sink(ptr "rc.owned" %p)
  ret void
drop:
  call void @rc.destroy(ptr %p)
  ret void
}

@Type = internal constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr null, ptr null, i64 0 }

define internal void @drop(ptr %object) nounwind !dbg !7 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "caller", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "callee", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocation(line: 5, scope: !4)
!7 = distinct !DISubprogram(name: "drop", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!8 = distinct !DISubprogram(name: "keepOrDrop", file: !1, spFlags: DISPFlagDefinition, unit: !0)

declare ptr @rc.copy(ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @sink(ptr "rc.owned") nounwind
declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @unknown() nounwind
