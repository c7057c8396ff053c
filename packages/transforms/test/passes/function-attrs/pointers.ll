; RUN: wyrm opt -S -passes=function-attrs %s | FileCheck %s
@kept = global ptr null

; CHECK: @copy(ptr writeonly captures(none) %to, ptr readonly captures(none) %from, ptr readnone captures(none) %unused)
define void @copy(ptr %to, ptr %from, ptr writable %unused) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

; CHECK: @escapes(ptr %stored, ptr %converted, ptr %device, ptr readnone captures(address) %compared)
define i1 @escapes(ptr %stored, ptr %converted, ptr %device, ptr %compared) {
  store ptr %stored, ptr @kept
  %number = ptrtoint ptr %converted to i64
  %v = load volatile i8, ptr %device
  %same = icmp eq ptr %compared, @kept
  ret i1 %same
}

; CHECK: define nonnull ptr @next(ptr nonnull readnone captures(ret: address, provenance) %p)
define ptr @next(ptr nonnull %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  ret ptr %q
}

; CHECK: @writes_through_result(ptr writeonly captures(none) %p)
define void @writes_through_result(ptr %p) {
  %q = call ptr @next(ptr %p)
  store i8 0, ptr %q
  ret void
}

; The first two change places at each call, so both are written.
; CHECK: @swaps(ptr writeonly captures(none) %a, ptr writeonly captures(none) %b, ptr readonly captures(none) %c)
define void @swaps(ptr %a, ptr %b, ptr %c) {
  %v = load i8, ptr %c
  store i8 %v, ptr %a
  call void @swaps(ptr %b, ptr %a, ptr %c)
  ret void
}

; CHECK: define noalias ptr @fresh()
define ptr @fresh() {
  %p = call ptr @malloc(i64 1)
  store i8 0, ptr %p
  ret ptr %p
}

; CHECK: define ptr @shared()
define ptr @shared() {
  %p = call ptr @malloc(i64 1)
  store ptr %p, ptr @kept
  ret ptr %p
}

declare noalias ptr @malloc(i64)
declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: readwrite)
