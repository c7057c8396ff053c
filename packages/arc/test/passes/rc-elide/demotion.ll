; RUN: wyrm opt -S -passes=rc-elide %s | FileCheck %s
; A local function that does not verify is demoted with its callers: their pairs go only where E1 allows.
; CHECK-LABEL: define {{.*}} @broken(
; CHECK-NEXT:    nonshared_acquire(ptr %b)
; CHECK-NEXT:    @see
; CHECK-NEXT:    nonshared_release(ptr %b)
; CHECK-NEXT:    @unknown
define internal void @broken(ptr "rc.borrowed" %b, ptr "rc.owned" %leaked) nounwind {
  %c = call ptr @rc.copy(ptr %b)
  call void @see(ptr %c)
  call void @rc.destroy(ptr %c)
  %d = call ptr @rc.copy(ptr %b)
  call void @rc.destroy(ptr %d)
  call void @unknown()
  ret void
}

; CHECK-LABEL: define {{.*}} @caller(
; CHECK-NEXT:    nonshared_acquire(ptr %b)
define void @caller(ptr "rc.borrowed" %b, ptr "rc.owned" %x) {
  %c = call ptr @rc.copy(ptr %b)
  call void @broken(ptr "rc.borrowed" %c, ptr "rc.owned" %x)
  call void @rc.destroy(ptr %c)
  ret void
}

; CHECK-LABEL: define {{.*}} @bystander(
; CHECK-NEXT:    @see(ptr %b)
; CHECK-NEXT:    ret void
define void @bystander(ptr "rc.borrowed" %b) {
  %c = call ptr @rc.copy(ptr %b)
  call void @see(ptr %c)
  call void @rc.destroy(ptr %c)
  ret void
}

declare ptr @rc.copy(ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @unknown() nounwind
declare void @see(ptr) nounwind
