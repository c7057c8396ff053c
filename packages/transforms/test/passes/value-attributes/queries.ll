; RUN: wyrm opt -S --extensions -passes=instcombine %s | FileCheck %s
; CHECK-LABEL: @folds(
; CHECK: @use(i1 false, i1 true, i1 false, i1 false, i1 false, i1 false, i1 %open)
declare void @use(...)
declare i1 @llvm.is.fpclass.f32(float, i32)
define void @folds(ptr %p, i64 %n) {
  %a = load nonnull ptr, ptr %p
  %a.null = icmp eq ptr %a, null
  %b = load range(i32 0, 10) i32, ptr %p
  %b.small = icmp ult i32 %b, 10
  %c = load nofpclass(nan inf) float, ptr %p
  %c.nan = fcmp uno float %c, 0.0
  %c.inf = call i1 @llvm.is.fpclass.f32(float %c, i32 516)
  %d = inttoptr nonnull i64 %n to ptr
  %d.null = icmp eq ptr %d, null
  %e = inttoptr i64 %n to ptr, !dereferenceable !{i64 8}
  %e.null = icmp eq ptr %e, null
  %f = load nofpclass(qnan) float, ptr %p
  %open = fcmp uno float %f, 0.0
  call void (...) @use(i1 %a.null, i1 %b.small, i1 %c.nan, i1 %c.inf, i1 %d.null, i1 %e.null, i1 %open)
  ret void
}

; A broken promise is poison, even from a well-defined integer.
; CHECK-LABEL: @frozen(
; CHECK: freeze
define ptr @frozen(i64 noundef %n) {
  %p = inttoptr nonnull i64 %n to ptr
  %q = freeze ptr %p
  ret ptr %q
}

; CHECK-LABEL: @retyped(
; CHECK-NEXT: load float, ptr %p, align 4, !heap
define float @retyped(ptr %p) {
  %n = load range(i32 0, 10) i32, ptr %p, align 4, !heap !{!"h"}
  %f = bitcast i32 %n to float
  ret float %f
}
