; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E1. The pair goes on the path that releases, and the acquire moves to the path that keeps the unit.
; CHECK-LABEL: define {{.*}} @partial(
; CHECK-NEXT:    br i1
; CHECK:         keep:
; CHECK-NEXT:    nonshared_acquire(ptr %p)
; CHECK-NEXT:    @see
; CHECK:         drop:
; CHECK-NEXT:    ret void
define void @partial(ptr %p, i1 %c) {
  call void @rc.nonshared_acquire(ptr %p)
  br i1 %c, label %keep, label %drop
keep:
  call void @see(ptr %p)
  ret void
drop:
  call void @rc.nonshared_release(ptr %p)
  ret void
}

; Nothing here lowers a count, so the list stays alive without the walk's units.
; CHECK-LABEL: define {{.*}} @walk(
; CHECK-NOT:     @rc.
; CHECK:         ret void
define void @walk(ptr %list) {
entry:
  call void @rc.nonshared_acquire(ptr %list)
  br label %test
test:
  %p = phi ptr [ %list, %entry ], [ %next, %body ]
  %isEnd = icmp eq ptr %p, null
  br i1 %isEnd, label %end, label %body
body:
  %slot = getelementptr i8, ptr %p, i64 24
  %next = load ptr, ptr %slot
  call void @rc.nonshared_acquire(ptr %next)
  call void @rc.nonshared_release(ptr %p)
  br label %test
end:
  ret void
}

; The next time round has a barrier before the release.
; CHECK-LABEL: define {{.*}} @barrierInLoop(
; CHECK:         nonshared_acquire(ptr %p)
; CHECK:         loop:
; CHECK-NEXT:    @unknown
; CHECK-NEXT:    br i1
; CHECK:         nonshared_release(ptr %p)
define void @barrierInLoop(ptr %p, i1 %c) {
entry:
  call void @rc.nonshared_acquire(ptr %p)
  br label %loop
loop:
  call void @unknown()
  br i1 %c, label %loop, label %end
end:
  call void @rc.nonshared_release(ptr %p)
  ret void
}

; An invoke that lowers nothing is passed on both edges. A call that may unwind is not.
; CHECK-LABEL: define {{.*}} @unwinding(
; CHECK-NOT:     @rc.
; CHECK:         normal:
; CHECK-NEXT:    nonshared_acquire(ptr %p)
; CHECK-NEXT:    call void @pure()
; CHECK-NEXT:    nonshared_release(ptr %p)
; CHECK-NOT:     @rc.
; CHECK:         resume
define void @unwinding(ptr %p) personality ptr @personality {
  call void @rc.nonshared_acquire(ptr %p)
  invoke void @pure() to label %normal unwind label %pad
normal:
  call void @pure()
  call void @rc.nonshared_release(ptr %p)
  ret void
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @rc.nonshared_release(ptr %p)
  resume { ptr, i32 } %thrown
}

; CHECK-LABEL: define {{.*}} @synchronizing(
; CHECK-NEXT:    shared_acquire(ptr %p)
; CHECK-NEXT:    fence
; CHECK-NEXT:    shared_release(ptr %p)
; CHECK-NEXT:    shared_acquire(ptr %q)
; CHECK-NEXT:    load volatile
; CHECK-NEXT:    shared_release(ptr %q)
define void @synchronizing(ptr %p, ptr %q) {
  call void @rc.shared_acquire(ptr %p)
  fence release
  call void @rc.shared_release(ptr %p)
  call void @rc.shared_acquire(ptr %q)
  %n = load volatile i32, ptr %q
  call void @rc.shared_release(ptr %q)
  ret void
}

; The acquire that stands for two is atomic if either was.
; CHECK-LABEL: define {{.*}} @mixed(
; CHECK:         keep:
; CHECK-NEXT:    @rc.shared_acquire(ptr %p){{$}}
define void @mixed(ptr %p, i1 %c, i1 %d) {
  br i1 %c, label %left, label %right
left:
  call void @rc.nonshared_acquire(ptr %p), !rc.confined !{}
  br label %join
right:
  call void @rc.shared_acquire(ptr %p)
  br label %join
join:
  br i1 %d, label %keep, label %drop
keep:
  ret void
drop:
  call void @rc.nonshared_release(ptr %p)
  ret void
}

; An acquire that waited past setjmp would run twice.
; CHECK-LABEL: define {{.*}} @jumps(
; CHECK-NEXT:    nonshared_acquire(ptr %p)
; CHECK-NEXT:    @setjmp
; CHECK-NEXT:    nonshared_release(ptr %p)
define void @jumps(ptr %p, ptr %buffer) {
  call void @rc.nonshared_acquire(ptr %p)
  call i32 @setjmp(ptr %buffer) nosync memory(read)
  call void @rc.nonshared_release(ptr %p)
  ret void
}

declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.shared_acquire(ptr) nounwind
declare void @rc.shared_release(ptr) nounwind
declare void @unknown() nounwind
declare void @see(ptr) nounwind
declare void @pure() nosync memory(read)
declare i32 @personality(...)
declare i32 @setjmp(ptr) returns_twice nounwind
