; RUN: wyrm opt -S -passes=objc-arc %s | FileCheck %s
; Beside the intrinsics, a call of the runtime by name is not ARC's.

; CHECK-LABEL: @manual(
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK-NEXT: @objc_release(ptr %x)
define void @manual(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @objc_release(ptr %x)
  ret void
}

declare ptr @llvm.objc.retain(ptr)
declare void @objc_release(ptr)
