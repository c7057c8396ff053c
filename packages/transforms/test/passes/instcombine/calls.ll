; RUN: wyrm opt -S -passes=instcombine %s | FileCheck %s
@hello = constant [6 x i8] c"hello\00"
@help = constant [5 x i8] c"help\00"
@unterminated = constant [2 x i8] c"hi"
@variable = global [3 x i8] c"hi\00"
@replaceable = weak constant [3 x i8] c"hi\00"

; CHECK-LABEL: define i32 @main(
; CHECK-NEXT:    ret i32 0
define i32 @main() {
  %length = call i64 @strlen(ptr getelementptr (i8, ptr @hello, i64 1))
  %prefix = call i32 @memcmp(ptr @hello, ptr @help, i64 3)
  %order = call i32 @strcmp(ptr @hello, ptr @help)
  %room = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i8, ptr @hello, i64 2), i1 false, i1 true, i1 false)
  %known = call i1 @llvm.is.constant.i32(i32 7)
  %a = icmp eq i64 %length, %room
  %b = icmp slt i32 %order, 0
  %c = and i1 %a, %b
  %d = and i1 %c, %known
  %r = select i1 %d, i32 %prefix, i32 1
  ret i32 %r
}

; CHECK-LABEL: define void @unknown(
; CHECK-COUNT-4: call i64 @strlen(
; CHECK-NEXT:    call i64 @llvm.objectsize
; CHECK-NEXT:    call i1 @llvm.is.constant
define void @unknown(ptr %out, i32 %x) {
  %a = call i64 @strlen(ptr @unterminated)
  %b = call i64 @strlen(ptr @variable)
  %c = call i64 @strlen(ptr @replaceable)
  %d = call i64 @strlen(ptr @hello) nobuiltin
  %e = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 true, i1 false)
  %f = call i1 @llvm.is.constant.i32(i32 %x)
  store i64 %e, ptr %out
  store i1 %f, ptr %out
  ret void
}

; CHECK-LABEL: define ptr @small_blocks(
; CHECK-NEXT:    [[WORD:%.*]] = load i32, ptr %q, align 1
; CHECK-NEXT:    store i32 [[WORD]], ptr %p, align 1
; CHECK-NEXT:    store i16 257, ptr %q, align 2
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 2, i1 true)
; CHECK-NEXT:    ret ptr %p
define ptr @small_blocks(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 4)
  call void @llvm.memset.p0.i64(ptr align 2 %q, i8 1, i64 2, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 2, i1 true)
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret ptr %r
}

; CHECK-LABEL: define ptr @freestanding(
; CHECK-NEXT:    call ptr @memcpy(
define ptr @freestanding(ptr %p, ptr %q) "no-builtins" {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 4)
  ret ptr %r
}

; CHECK-LABEL: define i32 @promoted_float(
; CHECK-NEXT:    [[FLOOR:%.*]] = call float @llvm.floor.f32(float %x)
; CHECK-NEXT:    %r = fptosi float [[FLOOR]] to i32
define i32 @promoted_float(float %x) {
  %wide = fpext float %x to double
  %floor = call double @floor(double %wide)
  %r = fptosi double %floor to i32
  ret i32 %r
}

; The narrow intrinsic would be compiled to a call of this very function.
; CHECK-LABEL: define float @floorf(
; CHECK:         call double @llvm.floor.f64(
define float @floorf(float %x) {
  %wide = fpext float %x to double
  %floor = call double @floor(double %wide)
  %r = fptrunc double %floor to float
  ret float %r
}

; CHECK-LABEL: define float @flushes_denormals(
; CHECK-NEXT:    fpext
; CHECK-NEXT:    fptrunc
define float @flushes_denormals(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %wide = fpext float %x to double
  %r = fptrunc double %wide to float
  ret float %r
}

declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @memcpy(ptr, ptr, i64)
declare double @floor(double)
declare i1 @llvm.is.constant.i32(i32) nounwind willreturn memory(none)
