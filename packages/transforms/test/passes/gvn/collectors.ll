; RUN: wyrm opt -S -passes=default<O2> %s | FileCheck %s
; CHECK-NOT: ni:1

; The allocator's attributes leave out the collector, which reads and updates the root.
; CHECK-LABEL: define ptr @root(
; CHECK:         store ptr %p, ptr %r
; CHECK-NEXT:    call void @allocate()
; CHECK-NEXT:    %moved = load ptr, ptr %r
define ptr @root(ptr %p) gc "shadow-stack" {
  %r = alloca ptr
  call void @llvm.gcroot(ptr %r, ptr null)
  store ptr %p, ptr %r
  call void @allocate()
  %moved = load ptr, ptr %r
  ret ptr %moved
}

; CHECK-LABEL: define void @address(
; CHECK:         %before = ptrtoint
; CHECK:       loop:
; CHECK-NEXT:    %after = ptrtoint
define void @address(ptr addrspace(1) %p) gc "coreclr" {
  %before = ptrtoint ptr addrspace(1) %p to i64
  br label %loop
loop:
  %after = ptrtoint ptr addrspace(1) %p to i64
  call void (...) @use(i64 %before, i64 %after)
  br label %loop
}

; CHECK-LABEL: define i64 @joined_addresses(
; CHECK:         phi i64
define i64 @joined_addresses(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %c) gc "coreclr" {
entry:
  %a = ptrtoint ptr addrspace(1) %p to i64
  %b = ptrtoint ptr addrspace(1) %q to i64
  br i1 %c, label %collect, label %join
collect:
  call void @g()
  br label %join
join:
  %address = phi i64 [ %a, %entry ], [ %b, %collect ]
  ret i64 %address
}

; CHECK-LABEL: define void @immutable(
; CHECK:         gc.statepoint
; CHECK-NEXT:    %b = load
; CHECK-NEXT:    %d = call ptr addrspace(1) @pure()
define void @immutable(ptr %table) gc "coreclr" {
  %a = load ptr addrspace(1), ptr %table, !invariant.load !{}
  %c = call ptr addrspace(1) @pure()
  call void (...) @use(ptr addrspace(1) %a, ptr addrspace(1) %c)
  call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0)
  %b = load ptr addrspace(1), ptr %table, !invariant.load !{}
  %d = call ptr addrspace(1) @pure()
  call void (...) @use(ptr addrspace(1) %b, ptr addrspace(1) %d)
  ret void
}

; A managed pointer is not copied as an integer, though the layout does not say that it is non-integral.
; CHECK-LABEL: define void @copy(
; CHECK-NOT:     load i64
; CHECK:         ret void
define void @copy(ptr %to, ptr %from) gc "coreclr" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

; Inlined, the statepoint would not relocate %p.
; CHECK-LABEL: define ptr addrspace(1) @unrewritten(
; CHECK-NEXT:    call void @rewritten()
define ptr addrspace(1) @unrewritten(ptr addrspace(1) %p) gc "coreclr" {
  call void @rewritten()
  ret ptr addrspace(1) %p
}

define void @rewritten() gc "coreclr" {
  call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0)
  ret void
}

declare ptr addrspace(1) @pure() memory(none) nounwind willreturn
declare void @allocate() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @llvm.gcroot(ptr, ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @g()
declare void @use(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
