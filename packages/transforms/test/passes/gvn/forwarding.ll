; RUN: wyrm opt -S -passes=gvn %s | FileCheck %s
target datalayout = "e-ni:1"
@table = constant [3 x i32] [i32 10, i32 20, i32 30]

; CHECK-LABEL: @spellings(
; CHECK:         [[F:%.*]] = bitcast i32 %x to float
; CHECK-NOT:     load
; CHECK:         ret float [[F]]
define float @spellings(ptr %p, i32 %x) {
  %field = getelementptr {i32, i32}, ptr %p, i64 0, i32 1
  store i32 %x, ptr %field
  store i32 0, ptr %p
  %byte = getelementptr i8, ptr %p, i64 4
  %v = load float, ptr %byte
  ret float %v
}

; CHECK-LABEL: @parts(
; CHECK:         @use(i8 2, i32 %straddling)
define void @parts(ptr %p) {
  store i32 513, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %inside = load i8, ptr %q
  %straddling = load i32, ptr %q
  call void (...) @use(i8 %inside, i32 %straddling)
  ret void
}

; CHECK-LABEL: @non_integral(
; CHECK:         load i64
define i64 @non_integral(ptr %p, ptr addrspace(1) %x) {
  store ptr addrspace(1) %x, ptr %p
  %v = load i64, ptr %p
  ret i64 %v
}

; CHECK-LABEL: @blocks(
; CHECK:         @use(i16 257, i32 %beyond, i32 30, i32 undef)
define void @blocks(ptr noalias %p, ptr noalias %q) {
  %fresh = alloca i32
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 6, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr getelementptr (i8, ptr @table, i64 4), i64 8, i1 false)
  %p4 = getelementptr i8, ptr %p, i64 4
  %q4 = getelementptr i8, ptr %q, i64 4
  %filled = load i16, ptr %p4
  %beyond = load i32, ptr %p4
  %copied = load i32, ptr %q4
  %nothing = load i32, ptr %fresh
  call void (...) @use(i16 %filled, i32 %beyond, i32 %copied, i32 %nothing)
  ret void
}

; CHECK-LABEL: @escape(
; CHECK:         @use(i32 1, ptr %a)
; CHECK:         ret i32 %after
define i32 @escape() {
  %a = alloca i32
  store i32 1, ptr %a
  call void (...) @use()
  %before = load i32, ptr %a
  call void (...) @use(i32 %before, ptr %a)
  %after = load i32, ptr %a
  ret i32 %after
}

; CHECK-LABEL: @ordered(
; CHECK:         @use(i32 %a, i32 %b, i32 %c)
define void @ordered(ptr %p) {
  store i32 1, ptr %p
  fence acquire
  %a = load i32, ptr %p
  %b = load atomic i32, ptr %p unordered, align 4
  %c = load volatile i32, ptr %p
  call void (...) @use(i32 %a, i32 %b, i32 %c)
  ret void
}

declare void @use(...)
declare void @llvm.memset.p0.i64(ptr captures(none) writeonly, i8, i64, i1) memory(argmem: write)
declare void @llvm.memcpy.p0.p0.i64(ptr captures(none) writeonly, ptr captures(none) readonly, i64, i1)
  memory(argmem: readwrite)
