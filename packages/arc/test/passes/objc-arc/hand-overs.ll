; RUN: wyrm opt -S -passes=objc-arc %s | FileCheck %s

@string = constant i8 0 #0

; CHECK-LABEL: @idle(
; CHECK-NEXT: ret ptr @string
define ptr @idle() {
  call void @llvm.objc.release(ptr null)
  %r = call ptr @llvm.objc.retain(ptr @string)
  ret ptr %r
}

; CHECK-LABEL: @inlined(
; CHECK-NEXT: call void @llvm.objc.release(ptr %y), !clang.imprecise_release
; CHECK-NEXT: ret ptr %x
define ptr @inlined(ptr %x, ptr %y) {
  %given = call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  %taken = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %given)
  %ignored = call ptr @llvm.objc.autoreleaseReturnValue(ptr %y)
  call ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr %ignored)
  ret ptr %taken
}

; CHECK-LABEL: @passed_on(
; CHECK-NEXT: %x = call ptr @get()
; CHECK-NEXT: ret ptr %x
define ptr @passed_on() {
  %x = call ptr @get()
  %taken = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  %given = call ptr @llvm.objc.autoreleaseReturnValue(ptr %taken)
  ret ptr %given
}

; The claim keeps the object out of the pool, so it stays.
; CHECK-LABEL: @claimed(
; CHECK: @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
; CHECK: @llvm.objc.release(ptr %taken)
define void @claimed() {
  %x = call ptr @get()
  %taken = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  call void @llvm.objc.release(ptr %taken), !clang.imprecise_release !{}
  ret void
}

; CHECK-LABEL: @attached(
; CHECK-NEXT: "clang.arc.attachedcall"
; CHECK-NEXT: @llvm.objc.autoreleaseReturnValue(ptr %x)
define ptr @attached() {
  %x = call ptr @get() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  %given = call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  ret ptr %given
}

; CHECK-LABEL: @weak(
; CHECK-NEXT: %stored = call ptr @llvm.objc.storeWeak(ptr %slot, ptr %x)
; CHECK-NEXT: @llvm.objc.retain(ptr %stored)
; CHECK-NEXT: @get()
; CHECK-NEXT: @llvm.objc.loadWeakRetained(ptr %slot)
define void @weak(ptr %slot, ptr %x) {
  %stored = call ptr @llvm.objc.storeWeak(ptr %slot, ptr %x)
  call ptr @llvm.objc.loadWeakRetained(ptr %slot)
  call ptr @get()
  call ptr @llvm.objc.loadWeakRetained(ptr %slot)
  ret void
}

; The object is needed after the call, under a name that came from the load that goes.
; CHECK-LABEL: @weak_then_used(
; CHECK: @llvm.objc.retain(
; CHECK: @llvm.objc.retain(
; CHECK: @llvm.objc.release(
define i8 @weak_then_used(ptr %slot, ptr %x) {
  call ptr @llvm.objc.storeWeak(ptr %slot, ptr %x)
  %loaded = call ptr @llvm.objc.loadWeakRetained(ptr %slot)
  %same = call ptr @llvm.objc.autorelease(ptr %loaded)
  %again = call ptr @llvm.objc.retain(ptr %same)
  call ptr @get()
  %byte = load i8, ptr %again
  call void @llvm.objc.release(ptr %again), !clang.imprecise_release !{}
  ret i8 %byte
}

declare ptr @llvm.objc.autorelease(ptr)
declare ptr @get()
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare ptr @llvm.objc.autoreleaseReturnValue(ptr)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.storeWeak(ptr, ptr)
declare ptr @llvm.objc.loadWeakRetained(ptr)

attributes #0 = { "objc_arc_inert" }
