; RUN: wyrm opt -S -passes=rc-localize %s | FileCheck %s
; Code that neither keeps a function nor synchronises may still call it, with any object.
; CHECK-LABEL: define {{.*}} @callback(
; CHECK-NEXT:    call void @rc.shared_acquire(ptr %p){{$}}
define internal void @callback(ptr %p) {
  call void @rc.shared_acquire(ptr %p)
  ret void
}

define void @visitAll() {
  call void @forEach(ptr @callback)
  ret void
}

declare void @forEach(ptr captures(none)) nosync
declare void @rc.shared_acquire(ptr)
