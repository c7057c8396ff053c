; RUN: wyrm opt -S -passes=objc-arc %s | FileCheck %s
; Old clang called the runtime's functions by name, and on x86 left no marker by which an upgrade could tell.

; CHECK-LABEL: @old(
; CHECK-NEXT: call void @use(ptr %x)
; CHECK-NEXT: call void @llvm.objc.release(ptr %y)
; CHECK-NEXT: ret void
; CHECK-NOT: @objc_
define void @old(ptr %x, ptr %y) {
  %r = call ptr @objc_retain(ptr %x) nounwind
  call void @use(ptr %r)
  call void @objc_release(ptr %r) nounwind, !clang.imprecise_release !{}
  call void @objc_release(ptr %y) nounwind
  ret void
}

declare void @use(ptr)
declare ptr @objc_retain(ptr)
declare void @objc_release(ptr)
