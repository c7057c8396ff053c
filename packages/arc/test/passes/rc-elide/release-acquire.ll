; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E2. The acquire is sure to run, so the release is not the last.
; CHECK-LABEL: define {{.*}} @diamond(
; CHECK-NOT:     @rc.
; CHECK:         ret void
define void @diamond(ptr %p, i1 %c) {
entry:
  call void @rc.nonshared_release(ptr %p)
  br i1 %c, label %side, label %end
side:
  store i64 0, ptr %p
  br label %end
end:
  call void @rc.nonshared_acquire(ptr %p)
  ret void
}

; CHECK-LABEL: define {{.*}} @mayNotReturn(
; CHECK-NEXT:    nonshared_release(ptr %p)
; CHECK-NEXT:    @unknown
; CHECK-NEXT:    nonshared_acquire(ptr %p)
define void @mayNotReturn(ptr %p) {
  call void @rc.nonshared_release(ptr %p)
  call void @unknown()
  call void @rc.nonshared_acquire(ptr %p)
  ret void
}

; CHECK-LABEL: define {{.*}} @onePathOnly(
; CHECK:         nonshared_release(ptr %p)
; CHECK:         nonshared_acquire(ptr %p)
define void @onePathOnly(ptr %p, i1 %c) {
  call void @rc.nonshared_release(ptr %p)
  br i1 %c, label %again, label %end
again:
  call void @rc.nonshared_acquire(ptr %p)
  br label %end
end:
  ret void
}

; CHECK-LABEL: define {{.*}} @otherWayIn(
; CHECK:         nonshared_release(ptr %p)
; CHECK:         nonshared_acquire(ptr %p)
define void @otherWayIn(ptr %p, i1 %c) {
  br i1 %c, label %first, label %end
first:
  call void @rc.nonshared_release(ptr %p)
  br label %end
end:
  call void @rc.nonshared_acquire(ptr %p)
  ret void
}

declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @unknown() nounwind
