; RUN: wyrm opt -S -passes=rc-lower %s | FileCheck %s --implicit-check-not=rc.owned --implicit-check-not=rc.borrowed
; CHECK: @table = global ptr @__rc_destroy
@table = global ptr @rc.destroy

; CHECK-LABEL: define ptr @ownership(ptr %x, ptr %owner, ptr %slot)
; CHECK-NEXT:    call void @__rc_nonshared_acquire(ptr %x)
; CHECK-NEXT:    %old = load ptr, ptr %slot
; CHECK-NEXT:    store ptr null, ptr %slot
; CHECK-NEXT:    call void @__rc_link(ptr %owner, ptr %x)
; CHECK-NEXT:    store ptr %x, ptr %slot
; CHECK-NEXT:    %field = load ptr, ptr %slot
; CHECK-NEXT:    call void @use(ptr %field)
; CHECK-NEXT:    call void @__rc_nonshared_release(ptr %old)
; CHECK-NEXT:    ret ptr %x
define "rc.owned" ptr @ownership(ptr "rc.owned" %x, ptr "rc.borrowed" %owner, ptr %slot) {
  %scope = call ptr @rc.borrow(ptr %x)
  %copy = call ptr @rc.copy(ptr %scope)
  call void @rc.end_borrow(ptr %scope)
  %old = call ptr @rc.take(ptr %slot)
  call void @rc.store(ptr %owner, ptr %slot, ptr %copy)
  %field = call ptr @rc.load_borrow(ptr %owner, ptr %slot)
  call void @use(ptr "rc.borrowed" %field)
  call void @rc.end_borrow(ptr %field)
  call void @rc.destroy(ptr %old)
  %moved = call ptr @rc.move(ptr %x)
  %unit = call ptr @rc.forget(ptr %moved)
  %result = call ptr @rc.adopt(ptr %unit)
  ret ptr %result
}

; CHECK-LABEL: define void @needs_no_link(
; CHECK-NEXT:    store ptr %x, ptr %slot
; CHECK-NEXT:    store ptr %y, ptr %slot
; CHECK-NEXT:    ret void
define void @needs_no_link(ptr %x, ptr %y, ptr %owner, ptr %slot) {
  call void @rc.store(ptr null, ptr %slot, ptr %x)
  call void @rc.store(ptr %owner, ptr %slot, ptr %y), !rc.confined !{}
  ret void
}

; A runtime with only the unlowered name keeps its calls.
; CHECK-LABEL: define void @own_runtime(
; CHECK-NEXT:    call void @rc.weak_release(ptr %x)
; CHECK:       define void @rc.weak_release(
define void @own_runtime(ptr %x) {
  call void @rc.weak_release(ptr %x)
  ret void
}

define void @rc.weak_release(ptr %x) {
  ret void
}

; CHECK-LABEL: define void @in_funclet(
; CHECK:         call void @__rc_nonshared_release(ptr %x) [ "funclet"(token %pad) ]
define void @in_funclet(ptr %x) personality ptr @__CxxFrameHandler3 {
  invoke void @use(ptr "rc.borrowed" %x) to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void @rc.destroy(ptr %x) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

declare i32 @__CxxFrameHandler3(...)
declare void @use(ptr "rc.borrowed")
declare ptr @rc.copy(ptr)
declare ptr @rc.move(ptr)
declare void @rc.destroy(ptr)
declare ptr @rc.borrow(ptr)
declare void @rc.end_borrow(ptr)
declare ptr @rc.load_borrow(ptr, ptr)
declare void @rc.store(ptr, ptr, ptr)
declare ptr @rc.take(ptr)
declare ptr @rc.adopt(ptr)
declare ptr @rc.forget(ptr)
