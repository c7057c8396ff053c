; RUN: wyrm opt -S -passes=memcpyopt %s | FileCheck %s

; A function that promises not to read its argument must not hand it to a callee that may.
; CHECK-LABEL: @by_parameter(
; CHECK: call void @update(ptr %temporary)
define void @by_parameter(ptr noalias writable writeonly align 8 dereferenceable(32) %result) {
  %temporary = alloca [32 x i8], align 8
  call void @update(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @by_function(
; CHECK: call void @update(ptr %temporary)
define void @by_function(ptr noalias writable align 8 dereferenceable(32) %result) memory(argmem: write) {
  %temporary = alloca [32 x i8], align 8
  call void @update(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @callee_only_writes(
; CHECK: call void @fill(ptr %result)
define void @callee_only_writes(ptr noalias writable writeonly align 8 dereferenceable(32) %result) {
  %temporary = alloca [32 x i8], align 8
  call void @fill(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 32, i1 false)
  ret void
}

declare void @update(ptr captures(none)) nosync nounwind willreturn memory(argmem: readwrite)
declare void @fill(ptr captures(none) writeonly) nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1) nounwind willreturn memory(argmem: readwrite)
