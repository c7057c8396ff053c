; RUN: wyrm opt -S -passes=memcpyopt %s | FileCheck %s

; CHECK-LABEL: @copy_of_copy(
; CHECK: [[FROM:%.*]] = getelementptr i8, ptr %a, i64 4
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr %b, ptr align 4 [[FROM]], i64 8,
; CHECK-NEXT: @llvm.memmove.p0.p0.i64(ptr %may_overlap, ptr align 8 %a, i64 16,
define void @copy_of_copy(ptr %a, ptr noalias %b, ptr %may_overlap) {
  %temp = alloca [16 x i8]
  %inner = getelementptr i8, ptr %temp, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %temp, ptr align 8 %a, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %inner, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %may_overlap, ptr %temp, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @copy_of_memset(
; CHECK: @llvm.memset.p0.i64(ptr %b, i8 %byte, i64 8,
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr %longer, ptr %a, i64 9,
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 true)
define void @copy_of_memset(ptr noalias %a, ptr %b, ptr %longer, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %a, i8 %byte, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %longer, ptr %a, i64 9, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 true)
  ret void
}

; CHECK-LABEL: @untouched(
; CHECK-NOT: memcpy
; CHECK: join:
; CHECK-NEXT: memcpy
define void @untouched(ptr %to, i1 %c) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  br i1 %c, label %touch, label %join
touch:
  store i8 1, ptr %slot
  br label %join
join:
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @moves(
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b,
; CHECK-NEXT: @llvm.memmove.p0.p0.i64(ptr %b, ptr %c,
define void @moves(ptr noalias %a, ptr %b, ptr %c, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %b, i64 %n, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %b, ptr %c, i64 %n, i1 false)
  ret void
}

; A swap: the original has changed by the time that the temporary is read.
; CHECK-LABEL: @main(
; CHECK: @llvm.memcpy.p0.p0.i64(ptr %b, ptr %temp,
define i32 @main() {
  %a = alloca i32
  %b = alloca i32
  %temp = alloca i32
  store i32 0, ptr %a
  store i32 1, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %temp, ptr %a, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %temp, i64 4, i1 false)
  %v = load i32, ptr %b
  ret i32 %v
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: write)
