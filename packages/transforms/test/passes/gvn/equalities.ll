; RUN: wyrm opt -S -passes=gvn %s | FileCheck %s

; Equal pointers may belong to different objects, and -0.0 equals 0.0.
; CHECK-LABEL: @conjunction(
; CHECK:         @use(i32 8, ptr %p, ptr %q, float %f)
; CHECK:         @use(i32 %x, i1 %a)
define void @conjunction(i32 %x, ptr %p, ptr %q, float %f) {
  %a = icmp eq i32 %x, 7
  %b = icmp eq ptr %p, %q
  %c = fcmp oeq float %f, 0.0
  %ab = and i1 %a, %b
  %all = select i1 %ab, i1 %c, i1 false
  br i1 %all, label %yes, label %no
yes:
  %next = add i32 %x, 1
  call void (...) @use(i32 %next, ptr %p, ptr %q, float %f)
  ret void
no:
  call void (...) @use(i32 %x, i1 %a)
  ret void
}

; CHECK-LABEL: @cases(
; CHECK:         ret i32 1
; CHECK:         ret i32 %x
; CHECK:         ret i32 %x
define i32 @cases(i32 %x) {
  switch i32 %x, label %other [i32 1, label %one  i32 2, label %two  i32 3, label %two]
one:
  ret i32 %x
two:
  ret i32 %x
other:
  ret i32 %x
}

; CHECK-LABEL: @assumed(
; CHECK:         @use(i32 %x)
; CHECK:         @llvm.assume(i1 %c)
; CHECK:         ret i32 3
define i32 @assumed(i32 %x) {
  %c = icmp eq i32 %x, 3
  call void (...) @use(i32 %x)
  call void @llvm.assume(i1 %c)
  ret i32 %x
}

declare void @use(...)
