; RUN: wyrm opt -S -passes=licm %s | FileCheck %s
; RUN: wyrm opt -S -passes=gvn %s | FileCheck %s --check-prefix=GVN

; Memory that never changes while it can be read may not be readable until a call has mapped it.
; CHECK-LABEL: @invariant(
; CHECK:      call void @map(
; CHECK-NEXT: load i32, ptr %p
; CHECK-NEXT: load i32, ptr %q
define i32 @invariant(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @map(ptr %p)
  %a = load i32, ptr %p, !invariant.load !{}
  %b = load i32, ptr %q, !tbaa !2
  %step = add i32 %a, %b
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}

; CHECK-LABEL: @readable_already(
; CHECK:      load i32, ptr %p
; CHECK-NEXT: load i32, ptr %q
; CHECK:      loop:
define i32 @readable_already(ptr %p, ptr align 4 dereferenceable(4) %q, i32 %n) nofree nosync {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = load i32, ptr %p, !invariant.load !{}
  call void @map(ptr %p)
  %b = load i32, ptr %q, !invariant.load !{}
  %step = add i32 %a, %b
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %next
}

; GVN-LABEL: @joined(
; GVN:      call void @map(
; GVN-NEXT: load i32, ptr %r
define i32 @joined(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %known, label %unknown
known:
  %a = load i32, ptr %p, !invariant.load !{}
  br label %join
unknown:
  br label %join
join:
  %r = phi ptr [ %p, %known ], [ %q, %unknown ]
  %first = phi i32 [ %a, %known ], [ 0, %unknown ]
  call void @map(ptr %r)
  %b = load i32, ptr %r, !invariant.load !{}
  %sum = add i32 %first, %b
  ret i32 %sum
}

declare void @map(ptr) nounwind willreturn

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0, i64 1}
