; RUN: wyrm opt -S -passes=rc-lower-inline %s | FileCheck %s
; CHECK-LABEL: define void @tested(
; CHECK:         %type = load ptr, {{.*}} !alias.scope
; CHECK:         br i1 %marked, label %[[SLOW:[^,]*]],
; CHECK:         %strong = load i32, {{.*}} !heap ![[RC:[0-9]+]]
; CHECK:         icmp eq i32 %strong, 1
; CHECK:       [[SLOW]]:
; CHECK-NEXT:    call void @__rc_nonshared_release(ptr %x)
define void @tested(ptr %x) {
  call void @rc.nonshared_release(ptr %x)
  ret void
}

; CHECK-LABEL: define void @confined(
; CHECK-NOT:     load ptr
; CHECK:         icmp eq i32 %strong, 2147483647
; CHECK:         call void @__rc_nonshared_acquire(ptr %x)
define void @confined(ptr %x) {
  call void @rc.nonshared_acquire(ptr %x), !rc.confined !{}
  ret void
}

; CHECK-LABEL: define void @atomic(
; CHECK-NEXT:    call void @__rc_shared_acquire(ptr %x)
; CHECK-NEXT:    ret void
define void @atomic(ptr %x) {
  call void @rc.shared_acquire(ptr %x)
  ret void
}

; CHECK-LABEL: define void @small(
; CHECK-NEXT:    call void @__rc_nonshared_release(ptr %x)
; CHECK-NEXT:    ret void
define void @small(ptr %x) optsize {
  call void @rc.nonshared_release(ptr %x)
  ret void
}

; CHECK: ![[RC]] = !{!"rc"}
declare void @rc.nonshared_acquire(ptr)
declare void @rc.nonshared_release(ptr)
declare void @rc.shared_acquire(ptr)
