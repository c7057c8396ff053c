; RUN: wyrm opt -S -passes=instcombine %s | FileCheck %s
target datalayout = "e-i64:64-ni:1"

; CHECK-LABEL: define ptr @chain(
; CHECK-NEXT:    %b = getelementptr inbounds i8, ptr %p, i64 20
define ptr @chain(ptr %p) {
  %a = getelementptr inbounds nuw { i64, [4 x i32] }, ptr %p, i64 0, i32 1
  %b = getelementptr inbounds [4 x i32], ptr %a, i64 0, i64 3
  ret ptr %b
}

; CHECK-LABEL: define i64 @size(
; CHECK-NEXT:    ret i64 %n
define i64 @size(ptr %p, i64 %n) {
  %end = getelementptr inbounds [3 x i32], ptr %p, i64 %n
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %p to i64
  %bytes = sub i64 %a, %b
  %r = sdiv exact i64 %bytes, 12
  ret i64 %r
}

; CHECK-LABEL: define i1 @null_is_valid(
; CHECK:         icmp eq ptr %q, null
define i1 @null_is_valid(ptr %p, i64 %n) null_pointer_is_valid {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; What is copied may be a non-integral pointer.
; CHECK-LABEL: define void @opaque_copy(
; CHECK-NEXT:    @llvm.memcpy
define void @opaque_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: define float @reinterpret(
; CHECK-NEXT:    %f = load float, ptr %p, align 2
; CHECK-NEXT:    load volatile i32
define float @reinterpret(ptr %p) {
  %i = load i32, ptr %p, align 2, !range !{i32 0, i32 9}
  %v = load volatile i32, ptr %p, align 2
  %f = bitcast i32 %i to float
  %g = bitcast i32 %v to float
  %r = fadd float %f, %g
  ret float %r
}

; CHECK-LABEL: define i32 @either(
; CHECK-NEXT:    [[A:%.*]] = load i32, ptr %p
; CHECK-NEXT:    [[B:%.*]] = load i32, ptr %q
; CHECK-NEXT:    select i1 %c, i32 [[A]], i32 [[B]]
; CHECK-NEXT:    select i1 %c, ptr %p, ptr %unknown
define i32 @either(i1 %c, ptr align 4 dereferenceable(4) %p, ptr align 4 dereferenceable(4) %q, ptr %unknown) {
  %s = select i1 %c, ptr %p, ptr %q
  %a = load i32, ptr %s, align 4
  %t = select i1 %c, ptr %p, ptr %unknown
  %b = load i32, ptr %t, align 4
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: define i1 @never_read(
; CHECK-NEXT:    ret i1 false
define i1 @never_read(i64 %i) {
  %local = alloca [8 x ptr]
  call void @llvm.lifetime.start.p0(ptr %local)
  %heap = call ptr @malloc(i64 16)
  %failed = icmp eq ptr %heap, null
  %slot = getelementptr ptr, ptr %local, i64 %i
  store ptr %heap, ptr %slot
  call void @llvm.memset.p0.i64(ptr %heap, i8 0, i64 16, i1 false)
  call void @free(ptr %heap)
  %object = call ptr @_Znwm(i64 4) builtin
  call void @_ZdlPv(ptr %object) builtin
  ret i1 %failed
}

; CHECK-LABEL: define void @observed(
; CHECK-NEXT:    %watched = alloca
; CHECK-NEXT:    %source = alloca
; CHECK:         call ptr @malloc(
; CHECK:         call ptr @_Znwm(
define void @observed(ptr %out) {
  %watched = alloca i32
  %source = alloca [16 x i8]
  store volatile i32 1, ptr %watched
  store i8 1, ptr %source
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %source, i64 16, i1 false)
  %escapes = call ptr @malloc(i64 4)
  store ptr %escapes, ptr %out
  %direct = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %direct)
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin
