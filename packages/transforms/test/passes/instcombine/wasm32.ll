; RUN: wyrm opt -S -passes=inline,instcombine,gvn %s | FileCheck %s
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

; The non-integral pointers of WebAssembly cannot lie in memory, so a short copy may go through an integer.
; CHECK-LABEL: @short_copy(
; CHECK-NEXT: [[V:%.*]] = load i32, ptr %from
; CHECK-NEXT: store i32 [[V]], ptr %to
define void @short_copy(ptr %to, ptr %from) {
  call ptr @memcpy(ptr %to, ptr %from, i32 4)
  ret void
}

; Offsets wrap at 32 bits, whatever the type of the index.
; CHECK-LABEL: @wraps(
; CHECK-NOT: ret i32 1
; CHECK: }
define i32 @wraps(ptr %p) {
  store i32 1, ptr %p
  %same = getelementptr i8, ptr %p, i64 4294967296
  store i32 2, ptr %same
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @wraps_by_index(
; CHECK: ret i32 %v
define i32 @wraps_by_index(ptr %p, i1 %c) {
  store i32 1, ptr %p
  %bit = zext i1 %c to i64
  %index = add nuw nsw i64 %bit, 1073741823
  %maybe = getelementptr i32, ptr %p, i64 %index
  store i32 2, ptr %maybe
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @by_value(
; CHECK: call void @llvm.memcpy.p0.p0.i32(
define void @by_value(ptr %p) {
  call void @takes_copy(ptr byval([40 x i8]) %p)
  ret void
}

define internal void @takes_copy(ptr byval([40 x i8]) %copy) {
  call void @use(ptr %copy)
  ret void
}

declare void @use(ptr)
declare ptr @memcpy(ptr, ptr, i32)
