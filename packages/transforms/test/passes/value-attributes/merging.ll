; RUN: wyrm opt -S --extensions -passes=early-cse %s | FileCheck %s
; RUN: wyrm opt -S --extensions -passes=gvn %s | FileCheck %s
define void @use(...) {
  ret void
}

; CHECK-LABEL: @both(
; CHECK-NEXT: %a = load nonnull align 8 dereferenceable(16) ptr, ptr %p
; CHECK-NEXT: %c = load range(i32 0, 20) i32, ptr %q
; CHECK-NEXT: %e = load nofpclass(nan) float, ptr %r
; CHECK-NEXT: %g = load ptr, ptr %s{{(, align 8)?$}}
; CHECK-NEXT: %i = load nonnull ptr, ptr %t{{(, align 8)?$}}
; CHECK-NEXT: %k = inttoptr i64 %n to ptr
; CHECK-NEXT: call
define void @both(ptr %p, ptr %q, ptr %r, ptr %s, ptr %t, i64 %n) {
  %a = load noalias nonnull align 16 dereferenceable(32) ptr, ptr %p
  %b = load noalias nonnull align 8 dereferenceable(16) ptr, ptr %p
  %c = load noundef range(i32 0, 10) i32, ptr %q
  %d = load i32, ptr %q, !range !{i32 5, i32 20}
  %e = load nofpclass(nan inf) float, ptr %r
  %f = load nofpclass(nan zero) float, ptr %r
  %g = load nonnull ptr, ptr %s
  %h = load ptr, ptr %s
  %i = load ptr, ptr %t, !nonnull !{}
  %j = load nonnull ptr, ptr %t
  %k = inttoptr nonnull i64 %n to ptr
  %l = inttoptr i64 %n to ptr
  call void (...) @use(ptr %a, ptr %b, i32 %c, i32 %d, float %e, float %f, ptr %g, ptr %h, ptr %i, ptr %j, ptr %k, ptr %l)
  ret void
}

; The reload is based on %q only while the store is there, and a second load of the slot would not be.
; CHECK-LABEL: @main(
@slot = global ptr @cell
@cell = global i32 0
define i32 @main() {
  %q = load noalias ptr, ptr @slot
  store ptr %q, ptr @slot
  %r = load ptr, ptr @slot
  store i32 1, ptr %q
  store i32 0, ptr %r
  %v = load i32, ptr %q
; CHECK: ret i32 0
  ret i32 %v
}
