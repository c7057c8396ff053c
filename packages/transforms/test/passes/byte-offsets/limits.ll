; RUN: wyrm opt -S -passes=byte-offsets %s | FileCheck %s
target datalayout = "e-p1:32:32-i64:64"

%record = type { i8, i64, [4 x i16] }

; CHECK-LABEL: define ptr addrspace(1) @narrow_index(
; CHECK-NEXT:    %q = getelementptr i8, ptr addrspace(1) %p, i32 8
define ptr addrspace(1) @narrow_index(ptr addrspace(1) %p) {
  %q = getelementptr i64, ptr addrspace(1) %p, i64 4294967297
  ret ptr addrspace(1) %q
}

; CHECK-LABEL: define void @not_one_offset(
; CHECK-NEXT:    getelementptr %record, ptr %p, i64 %i, i32 1
; CHECK-NEXT:    getelementptr <vscale x 4 x i32>, ptr %p, i64 1
; CHECK-NEXT:    getelementptr i32, ptr %p, <2 x i64> <i64 1, i64 2>
define void @not_one_offset(ptr %p, i64 %i) {
  %a = getelementptr %record, ptr %p, i64 %i, i32 1
  %b = getelementptr <vscale x 4 x i32>, ptr %p, i64 1
  %c = getelementptr i32, ptr %p, <2 x i64> <i64 1, i64 2>
  ret void
}
