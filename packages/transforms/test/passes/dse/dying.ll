; RUN: wyrm opt -S -passes=dse %s | FileCheck %s

; CHECK-LABEL: @never_read(
; CHECK-NEXT: ret void
define void @never_read(i64 %i, ptr %from) {
  %slot = alloca [8 x i32]
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 32, i1 false)
  %at = getelementptr i32, ptr %slot, i64 %i
  store i32 1, ptr %at
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; CHECK-LABEL: @last_words(
; CHECK: store i32 1
; CHECK-NOT: store
; CHECK: ret void
define void @last_words(ptr byval(i32) %copy) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  call void @use(ptr %slot)
  store i32 2, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @use(ptr null)
  store i32 3, ptr %copy
  ret void
}

; CHECK-LABEL: @read_by_handler(
; CHECK: store i32 1
; CHECK-NOT: store
; CHECK: landingpad
define i32 @read_by_handler() personality ptr @use {
  %slot = alloca i32
  store i32 1, ptr %slot
  invoke void @use(ptr null) to label %done unwind label %handler
done:
  store i32 2, ptr %slot
  ret i32 0
handler:
  %pad = landingpad { ptr, i32 } cleanup
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: @heap(
; CHECK-NOT: store i32 1
; CHECK: store i32 2
define ptr @heap() {
  %lost = call noalias ptr @malloc(i64 4)
  %kept = call noalias ptr @malloc(i64 4)
  store i32 1, ptr %lost
  store i32 2, ptr %kept
  ret ptr %kept
}

; CHECK-LABEL: @after_setjmp(
; CHECK: store i32 1
define i32 @after_setjmp(ptr %buffer) {
  %slot = alloca i32
  %again = call i32 @setjmp(ptr %buffer)
  %v = load i32, ptr %slot
  store i32 1, ptr %slot
  call void @use(ptr %buffer)
  ret i32 %v
}

; The next iteration reads what this one stores, by an address that looks distinct.
; CHECK-LABEL: @main(
; CHECK: store i32 %less, ptr %next
define i32 @main() {
entry:
  %cells = alloca [5 x i32]
  store i32 3, ptr %cells
  br label %loop
loop:
  %at = phi ptr [ %cells, %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %v = load i32, ptr %at
  %less = sub i32 %v, 1
  store i32 %less, ptr %next
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

define void @use(ptr %p) {
  ret void
}
declare ptr @malloc(i64)
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1)
  nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) nocallback nofree nounwind willreturn memory(argmem: readwrite)
