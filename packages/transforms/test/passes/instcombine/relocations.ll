; RUN: wyrm opt -S -passes=instcombine %s | FileCheck %s
; The alloca stays, since it is a root by itself. A constant that is not null may move.
; CHECK-LABEL: define void @simplified(
; CHECK:         [ "gc-live"(ptr %slot, ptr addrspace(1) %b, ptr addrspace(1) @object) ]
; CHECK-NEXT:    [[B:%.]] = call nonnull {{.*}}(token %t, i32 1, i32 1)
; CHECK-NEXT:    %o = call {{.*}}(token %t, i32 2, i32 2)
; CHECK-NEXT:    @use(ptr addrspace(1) null, ptr addrspace(1) [[B]], ptr addrspace(1) [[B]], ptr addrspace(1) %o)
define void @simplified(ptr addrspace(1) %a, ptr addrspace(1) nonnull %b) gc "coreclr" {
  %slot = alloca ptr addrspace(1)
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %a, ptr %slot, ptr addrspace(1) null, ptr addrspace(1) %b, ptr addrspace(1) %b, ptr addrspace(1) @object) ]
  %unused = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %n = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 2, i32 2)
  %x = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 3, i32 3)
  %y = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 4, i32 4)
  %o = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 5, i32 5)
  call void (...) @use(ptr addrspace(1) %n, ptr addrspace(1) %x, ptr addrspace(1) %y, ptr addrspace(1) %o)
  ret void
}

; CHECK-LABEL: define void @base_of_deopt_value(
; CHECK:         %kept = call
define void @base_of_deopt_value(ptr addrspace(1) %a) gc "coreclr" {
  %d = getelementptr i8, ptr addrspace(1) %a, i64 8
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "deopt"(ptr addrspace(1) %d), "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %d) ]
  %kept = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  ret void
}

@object = external addrspace(1) global i8
declare void @g()
declare void @use(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
