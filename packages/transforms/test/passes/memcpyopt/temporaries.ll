; RUN: wyrm opt -S -passes=memcpyopt %s | FileCheck %s

; CHECK-LABEL: @into_field(
; CHECK: %whole = alloca [4 x i64], align 16
; CHECK-NEXT: %field = getelementptr
; CHECK-NEXT: call void @make(ptr %field)
; CHECK-NEXT: call void @keep(ptr %whole)
define void @into_field() {
  %temp = alloca [2 x i64], align 16
  %whole = alloca [4 x i64], align 8
  call void @make(ptr %temp)
  %field = getelementptr i64, ptr %whole, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %field, ptr %temp, i64 16, i1 false)
  call void @keep(ptr %whole)
  ret void
}

; CHECK-LABEL: @into_result(
; CHECK: call void @make(ptr %result)
; CHECK-NEXT: ret void
define void @into_result(ptr dead_on_unwind noalias writable sret(i64) align 8 %result) {
  %temp = alloca i64, align 8
  call void @make(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @seen_after_a_throw(
; CHECK: call void @make(ptr %temp)
define void @seen_after_a_throw(ptr noalias writable dereferenceable(8) align 8 %result) {
  %temp = alloca i64, align 8
  call void @make(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @callee_knows_destination(
; CHECK: call void @make(ptr %temp)
define void @callee_knows_destination() {
  %temp = alloca i64
  %result = alloca i64
  call void @keep(ptr %result)
  call void @make(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @callee_keeps_address(
; CHECK: call void @keep(ptr %temp)
define void @callee_keeps_address() {
  %temp = alloca i64
  %result = alloca i64
  call void @keep(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @carried_round_a_loop(
; CHECK: call void @make(ptr %temp)
define void @carried_round_a_loop() {
  %temp = alloca i64
  %result = alloca i64
  br label %loop
loop:
  store i64 0, ptr %result
  call void @make(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 8, i1 false)
  br label %loop
}

declare void @make(ptr captures(none))
declare void @keep(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: readwrite)
