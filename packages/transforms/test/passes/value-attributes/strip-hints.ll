; RUN: wyrm opt -S -passes=strip-hints %s | FileCheck %s
; CHECK: declare zeroext i8 @f(ptr byval(i64) align 16, i32 inreg signext, ptr) [[F:#[0-9]+]]
declare noundef zeroext range(i8 0, 2) i8 @f(ptr nonnull byval(i64) align 16, i32 noundef inreg signext, ptr align 8 readonly captures(none)) nounwind convergent cold memory(read) "probe"="x"
; CHECK: declare void @g(ptr sret(i64) align 16){{$}}
declare void @g(ptr noalias writable sret(i64) align 16) willreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; CHECK-LABEL: define ptr @body(ptr %p) {
; CHECK-NEXT: %q = load ptr, ptr %p, align 8, !heap {{![0-9]+$}}
; CHECK-NEXT: call void @g(ptr sret(i64) align 16 %q){{$}}
; CHECK-NEXT: @llvm.memset.p0.i64(ptr align 8 %q,
define nonnull ptr @body(ptr dereferenceable(8) %p) mustprogress {
  %q = load noalias nonnull ptr, ptr %p, align 8, !noundef !{}, !heap !{!"h"}
  call void @g(ptr nonnull sret(i64) align 16 %q) nounwind
  call void @llvm.memset.p0.i64(ptr nonnull align 8 %q, i8 0, i64 8, i1 false)
  ret ptr %q
}
; CHECK: attributes [[F]] = { convergent "probe"="x" }
