; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E3. Under a guard any call may lie between. An unowned pointer is none.
; CHECK-LABEL: define {{.*}} @guards(
; CHECK-NEXT:    @see(ptr %b)
; CHECK-NEXT:    nonshared_acquire(ptr %u)
; CHECK-NEXT:    @see(ptr %u)
; CHECK-NEXT:    nonshared_release(ptr %u)
; CHECK-NEXT:    @see(ptr %x)
; CHECK-NEXT:    @eat(ptr %x)
define void @guards(ptr "rc.borrowed" %b, ptr %u, ptr "rc.owned" %x) {
  %c = call ptr @rc.copy(ptr %b)
  call void @see(ptr %c)
  call void @rc.destroy(ptr %c)
  %d = call ptr @rc.copy(ptr %u)
  %e = call ptr @rc.copy(ptr %u)
  call void @see(ptr %e)
  call void @rc.destroy(ptr %e)
  call void @rc.destroy(ptr %d)
  %f = call ptr @rc.copy(ptr %x)
  call void @see(ptr %f)
  call void @rc.destroy(ptr %f)
  call void @eat(ptr "rc.owned" %x)
  ret void
}

; CHECK-LABEL: define {{.*}} @guardEnds(
; CHECK-NEXT:    nonshared_acquire(ptr %x)
; CHECK-NEXT:    @eat(ptr %x)
; CHECK-NEXT:    @see(ptr %x)
; CHECK-NEXT:    nonshared_release(ptr %x)
define void @guardEnds(ptr "rc.owned" %x) {
  %c = call ptr @rc.copy(ptr %x)
  call void @eat(ptr "rc.owned" %x)
  call void @see(ptr %c)
  call void @rc.destroy(ptr %c)
  ret void
}

; The copy leaks, and so keeps the object from being dropped.
; CHECK-LABEL: define {{.*}} @leaks(
; CHECK-NEXT:    nonshared_acquire(ptr %x)
; CHECK-NEXT:    @eat(ptr %x)
define void @leaks(ptr "rc.owned" %x) {
  %c = call ptr @rc.copy(ptr %x)
  call void @eat(ptr "rc.owned" %x)
  unreachable
}

; Unknown code may empty the field.
; CHECK-LABEL: define {{.*}} @fieldMayChange(
; CHECK:         nonshared_acquire(ptr %c.scope)
; CHECK-NEXT:    @see
; CHECK-NEXT:    nonshared_release(ptr %c.scope)
define void @fieldMayChange(ptr "rc.borrowed" %b) {
  %c.slot = getelementptr i8, ptr %b, i64 24
  %c.scope = call ptr @rc.load_borrow(ptr %b, ptr %c.slot)
  %c = call ptr @rc.copy(ptr %c.scope)
  call void @rc.end_borrow(ptr %c.scope)
  call void @see(ptr %c)
  call void @rc.destroy(ptr %c)
  ret void
}

; The copy is made only on the path that consumes it.
; CHECK-LABEL: define {{.*}} @putOff(
; CHECK-NEXT:    @see(ptr %b)
; CHECK:         keep:
; CHECK-NEXT:    nonshared_acquire(ptr %b)
; CHECK:         drop:
; CHECK-NEXT:    ret void
define void @putOff(ptr "rc.borrowed" %b, i1 %keeps) {
  %c = call ptr @rc.copy(ptr %b)
  call void @see(ptr %c)
  br i1 %keeps, label %keep, label %drop
keep:
  call void @eat(ptr "rc.owned" %c)
  ret void
drop:
  call void @rc.destroy(ptr %c)
  ret void
}

declare ptr @rc.copy(ptr) nounwind
declare ptr @rc.load_borrow(ptr, ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @rc.end_borrow(ptr) nounwind
declare void @see(ptr) nounwind
declare void @eat(ptr "rc.owned") nounwind
