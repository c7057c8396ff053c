; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E5. Others may call @visit, so it stays, and the site with a guard goes to a clone, on both of its edges.
; CHECK-LABEL: define {{.*}} @visit(
; CHECK:         nonshared_release(ptr %p)
define void @visit(ptr "rc.owned" %p) personality ptr @personality {
  invoke void @throws() to label %normal unwind label %pad
normal:
  call void @rc.destroy(ptr %p)
  call void @unknown()
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @rc.destroy(ptr %p)
  resume { ptr, i32 } %thrown
}

; CHECK-LABEL: define {{.*}} @sites(
; CHECK-NEXT:    call void @visit.borrowing(ptr %b)
; CHECK-NEXT:    @make
; CHECK-NEXT:    call void @visit(ptr %fresh)
; CHECK-NEXT:    nonshared_acquire(ptr %b)
; CHECK-NEXT:    call void @replaceable(ptr %b)
; CHECK-NEXT:    nonshared_acquire(ptr %b)
; CHECK-NEXT:    musttail call void @visit(ptr %b)
define void @sites(ptr "rc.borrowed" %b) {
  %c = call ptr @rc.copy(ptr %b)
  call void @visit(ptr "rc.owned" %c)
  %fresh = call "rc.owned" ptr @make()
  call void @visit(ptr "rc.owned" %fresh)
  %d = call ptr @rc.copy(ptr %b)
  call void @replaceable(ptr "rc.owned" %d)
  %e = call ptr @rc.copy(ptr %b)
  musttail call void @visit(ptr "rc.owned" %e)
  ret void
}

define weak void @replaceable(ptr "rc.owned" %p) {
  call void @rc.destroy(ptr %p)
  ret void
}

; By counts alone: the release that ends @length moves to its callers, where it meets their acquires.
; CHECK-LABEL: define {{.*}} @length(
; CHECK:         call i64 @length.borrowing(ptr %next)
; CHECK-NEXT:    add
; CHECK-NOT:     acquire
; CHECK:         nonshared_release(ptr %p)
define i64 @length(ptr %p) nounwind {
entry:
  %isEnd = icmp eq ptr %p, null
  br i1 %isEnd, label %end, label %more
more:
  %slot = getelementptr i8, ptr %p, i64 24
  %next = load ptr, ptr %slot
  call void @rc.nonshared_acquire(ptr %next)
  %rest = call i64 @length(ptr %next)
  %sum = add i64 %rest, 1
  call void @rc.nonshared_release(ptr %p)
  br label %end
end:
  %result = phi i64 [ 0, %entry ], [ %sum, %more ]
  ret i64 %result
}

; The drop might see the store.
; CHECK-LABEL: define {{.*}} @storesAfter(
; CHECK-NEXT:    nonshared_release(ptr %p)
define internal void @storesAfter(ptr %p, ptr %flag) nounwind {
  call void @rc.nonshared_release(ptr %p)
  store i8 1, ptr %flag
  ret void
}

; The drop might use the frame.
; CHECK-LABEL: define {{.*}} @hasFrame(
; CHECK:         nonshared_release(ptr %p)
define internal void @hasFrame(ptr %p) nounwind {
  %local = alloca i64
  store ptr %local, ptr %p
  call void @rc.nonshared_release(ptr %p)
  ret void
}

; A release after the recursive call would make each turn take stack.
; CHECK-LABEL: define {{.*}} @even(
; CHECK:         tail call void @odd(ptr %p, i1 %c)
; CHECK-NEXT:    ret void
define internal void @even(ptr %p, i1 %c) nounwind {
  tail call void @odd(ptr %p, i1 %c)
  ret void
}

define internal void @odd(ptr %p, i1 %c) nounwind {
  br i1 %c, label %again, label %end
again:
  call void @rc.nonshared_acquire(ptr %p)
  call void @even(ptr %p, i1 false)
  br label %end
end:
  call void @rc.nonshared_release(ptr %p)
  ret void
}

define void @plainSites(ptr %p, ptr %flag, i1 %c) {
  call void @rc.nonshared_acquire(ptr %p)
  call void @storesAfter(ptr %p, ptr %flag)
  call void @rc.nonshared_acquire(ptr %p)
  call void @hasFrame(ptr %p)
  call void @rc.nonshared_acquire(ptr %p)
  call void @even(ptr %p, i1 %c)
  ret void
}

; CHECK-LABEL: define internal void @visit.borrowing(
; CHECK-NOT:     @rc.
; CHECK:         resume
; CHECK-LABEL: define internal i64 @length.borrowing(
; CHECK-NOT:     @rc.
; CHECK:         ret i64

declare ptr @rc.copy(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @unknown() nounwind
declare void @throws()
declare "rc.owned" ptr @make() nounwind
declare i32 @personality(...)
