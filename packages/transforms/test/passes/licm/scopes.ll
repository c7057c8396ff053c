; RUN: wyrm opt -S -passes=inline,loop-unroll-full,licm %s | FileCheck %s

; A scope that held within one call, or one iteration, must not come to hold across a loop around it.

define i32 @write_or_read(i1 %writes, ptr %to, ptr %from) {
  br i1 %writes, label %write, label %read
write:
  store i32 5, ptr %to, !alias.scope !2
  ret i32 0
read:
  %v = load i32, ptr %from, !noalias !2
  ret i32 %v
}

; CHECK-LABEL: @inlined(
; CHECK-NOT: load
; CHECK: loop:
; CHECK: load
define i32 @inlined(ptr %to, ptr align 4 dereferenceable(4) %from, i32 %n) nofree nosync {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = icmp eq i32 %i, 0
  %v = call i32 @write_or_read(i1 %first, ptr %to, ptr %from)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret i32 %v
}

; CHECK-LABEL: @unrolled(
; CHECK-NOT: load
; CHECK: outer:
; CHECK-NOT: %j
; CHECK: load
define i32 @unrolled(ptr %to, ptr align 4 dereferenceable(4) %from, i32 %n) nofree nosync noinline {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i1 [ false, %outer ], [ true, %inner ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %j, label %after, label %inner
after:
  %first = icmp eq i32 %i, 0
  br i1 %first, label %write, label %read
write:
  store i32 5, ptr %to, !alias.scope !2
  br label %latch
read:
  %v = load i32, ptr %from, !noalias !2
  br label %latch
latch:
  %last = phi i32 [ 0, %write ], [ %v, %read ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %outer
end:
  ret i32 %last
}

define i32 @main() {
  %a = alloca i32
  %b = alloca i32
  store i32 0, ptr %a
  store i32 0, ptr %b
  %x = call i32 @inlined(ptr %a, ptr %a, i32 2) noinline
  %y = call i32 @unrolled(ptr %b, ptr %b, i32 2)
  %sum = add i32 %x, %y
  %wrong = sub i32 10, %sum
  ret i32 %wrong
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
