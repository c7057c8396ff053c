; RUN: wyrm opt -S -passes=export-stock %s | FileCheck %s
declare void @free(ptr)

; CHECK-LABEL: @loads(
; CHECK-NEXT: %a = load ptr, ptr %p, {{.*}}!nonnull {{.*}}!dereferenceable [[N32:![0-9]+]], !align [[N8:![0-9]+]], !noundef
; CHECK-NEXT: %b = load ptr, ptr %p, {{.*}}!dereferenceable_or_null [[N8]]{{$}}
; CHECK-NEXT: %c = load i8, ptr %p, {{.*}}!range [[WRAPS:![0-9]+]]
; CHECK-NEXT: %d = load float, ptr %p{{(, align 4)?$}}
; CHECK-NEXT: %e = load float, ptr %p, {{.*}}!noundef
; CHECK-NEXT: [[E:%.+]] = call i1 @llvm.is.fpclass.f32(float %e, {{.*}}i32 1020)
; CHECK-NEXT: call void @llvm.assume(i1 [[E]])
; CHECK-NEXT: %f = load <2 x float>
; CHECK-NEXT: @llvm.is.fpclass.v2f32
; CHECK-NEXT: @llvm.vector.reduce.and
; CHECK-NEXT: @llvm.assume
; CHECK-NEXT: %g = load <2 x ptr>, ptr %p, {{(align [0-9]+, )?}}!noundef
; CHECK-NEXT: ret void
define void @loads(ptr %p) {
  %a = load nonnull noundef align 8 dereferenceable(32) ptr, ptr %p
  %b = load dereferenceable_or_null(8) ptr, ptr %p
  %c = load range(i8 100, -100) i8, ptr %p
  %d = load nofpclass(nan) float, ptr %p
  %e = load noundef nofpclass(nan) float, ptr %p
  %f = load noundef nofpclass(inf) <2 x float>, ptr %p
  %g = load noundef align 8 <2 x ptr>, ptr %p
  ret void
}

; CHECK-LABEL: @conversions(
; CHECK-NEXT: %a = inttoptr i64 %n to ptr{{$}}
; CHECK-NEXT: %b = inttoptr i64 %n to ptr{{$}}
; CHECK-NEXT: @llvm.assume(i1 true) [ "noundef"(ptr %b), "nonnull"(ptr %b), "align"(ptr %b, i64 8) ]
; CHECK-NEXT: %c = inttoptr i64 %m to ptr, !dereferenceable [[N8]]
; CHECK-NEXT: ret void
define void @conversions(i64 %n, i64 %m) {
  %a = inttoptr nonnull align 8 i64 %n to ptr
  %b = inttoptr i64 %n to nonnull noundef align 8 ptr
  %c = inttoptr dereferenceable(8) i64 %m to ptr
  ret void
}

; LLVM would read %used early, though it may have been freed by then.
; CHECK-LABEL: @lifetime(
; CHECK-NEXT: %done = load ptr, ptr %p, {{.*}}!dereferenceable
; CHECK: %used = load ptr, ptr %q, {{(align 8, )?}}!nonnull {{![0-9]+}}, !noundef {{![0-9]+$}}
define i32 @lifetime(ptr %p, ptr %q, i1 %c) {
  %done = load dereferenceable(8) ptr, ptr %p
  %first = load i32, ptr %done
  %used = load dereferenceable(8) ptr, ptr %q
  call void @free(ptr %done)
  br i1 %c, label %read, label %skip
read:
  %v = load i32, ptr %used
  ret i32 %v
skip:
  ret i32 %first
}

; So would it in a caller that this is inlined into.
; CHECK-LABEL: @get(
; CHECK-NOT: !dereferenceable
; CHECK: ret ptr
define ptr @get(ptr %p) {
  %q = load dereferenceable(8) ptr, ptr %p
  ret ptr %q
}
define void @caller(ptr %p) {
  %q = call ptr @get(ptr %p)
  call void @free(ptr %q)
  ret void
}

; CHECK-LABEL: @unoptimised(
; CHECK-NEXT: load ptr, ptr %p, {{.*}}!nonnull
; CHECK-NEXT: ret
define ptr @unoptimised(ptr %p) noinline optnone {
  %q = load noalias nonnull ptr, ptr %p
  ret ptr %q
}
; CHECK-DAG: [[N32]] = !{i64 32}
; CHECK-DAG: [[N8]] = !{i64 8}
; CHECK-DAG: [[WRAPS]] = !{i8 100, i8 -100}
