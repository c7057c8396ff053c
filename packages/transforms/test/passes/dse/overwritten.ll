; RUN: wyrm opt -S -passes=dse %s | FileCheck %s

; CHECK-LABEL: @on_both_paths(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
; CHECK: store i64 3
define void @on_both_paths(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  ret void
right:
  store i64 3, ptr %p
  ret void
}

; CHECK-LABEL: @on_one_path(
; CHECK-NEXT: store i32 1
define void @on_one_path(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  ret void
right:
  ret void
}

; CHECK-LABEL: @in_pieces(
; CHECK-NOT: memset
; CHECK: ret void
define void @in_pieces(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  %middle = getelementptr i8, ptr %p, i64 2
  store i16 1, ptr %middle
  store i16 2, ptr %p
  %high = getelementptr i32, ptr %p, i64 1
  store i32 3, ptr %high
  ret void
}

; CHECK-LABEL: @with_a_gap(
; CHECK-NEXT: memset
define void @with_a_gap(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  store i16 2, ptr %p
  %high = getelementptr i32, ptr %p, i64 1
  store i32 3, ptr %high
  ret void
}

; CHECK-LABEL: @variable_lengths(
; CHECK-NEXT: memset{{.*}} i8 2, i64 %n
; CHECK-NEXT: memset{{.*}} i8 3, i64 %m
define void @variable_lengths(ptr %p, i64 %n, i64 %m) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 3, i64 %m, i1 false)
  ret void
}

; Each is seen: by a load, by whoever catches, by another thread, by a device.
; CHECK-LABEL: @observed(
; CHECK: store i32 1
; CHECK: store i32 2
; CHECK: store i32 3
; CHECK: store volatile i32 4
; CHECK: store atomic i32 5
define i32 @observed(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  store i32 2, ptr %p
  call void @throws()
  store i32 3, ptr %p
  fence release
  store volatile i32 4, ptr %p
  store atomic i32 5, ptr %p release, align 4
  store i32 6, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @before_endless_loop(
; CHECK-NEXT: store i32 1
define void @before_endless_loop(ptr %p) {
  store i32 1, ptr %p
  br label %spin
spin:
  br label %spin
}

; CHECK-LABEL: @stored_back(
; CHECK-NEXT: %b = load i32, ptr %q
; CHECK-NEXT: store i32 0, ptr %p
; CHECK-NEXT: store i32 %b, ptr %q
define void @stored_back(ptr %p, ptr %q, ptr noalias %r) {
  %a = load i32, ptr %r
  %b = load i32, ptr %q
  store i32 0, ptr %p
  store i32 %a, ptr %r
  store i32 %b, ptr %q
  ret void
}

declare void @throws() memory(none) willreturn
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: write)
