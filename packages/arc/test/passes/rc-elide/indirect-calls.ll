; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; A call through a pointer does what the functions that the pointer may hold do. Each @with... reads a field, calls its
; callback and then uses what it read.
@Box = internal constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr null, ptr null, i64 0 }

; CHECK-LABEL: define {{.*}} @withReaders(
; CHECK-NOT:     acquire
; CHECK:         ret void
define internal void @withReaders(ptr "rc.borrowed" %box, ptr %callback) nounwind {
  %slot = getelementptr i8, ptr %box, i64 16
  %scope = call ptr @rc.load_borrow(ptr %box, ptr %slot)
  %inner = call ptr @rc.copy(ptr %scope)
  call void @rc.end_borrow(ptr %scope)
  call void %callback(ptr "rc.borrowed" %box) nounwind
  call void @read(ptr "rc.borrowed" %inner)
  call void @rc.destroy(ptr %inner)
  ret void
}

; One of the callbacks frees the inner object.
; CHECK-LABEL: define {{.*}} @withWriter(
; CHECK:         acquire(
; CHECK-NEXT:    call void %callback(
define internal void @withWriter(ptr "rc.borrowed" %box, ptr %callback) nounwind {
  %slot = getelementptr i8, ptr %box, i64 16
  %scope = call ptr @rc.load_borrow(ptr %box, ptr %slot)
  %inner = call ptr @rc.copy(ptr %scope)
  call void @rc.end_borrow(ptr %scope)
  call void %callback(ptr "rc.borrowed" %box) nounwind
  call void @read(ptr "rc.borrowed" %inner)
  call void @rc.destroy(ptr %inner)
  ret void
}

; One of the callbacks may be replaced when the program is linked.
; CHECK-LABEL: define {{.*}} @withUnknown(
; CHECK:         acquire(
; CHECK-NEXT:    call void %callback(
define internal void @withUnknown(ptr "rc.borrowed" %box, ptr %callback) nounwind {
  %slot = getelementptr i8, ptr %box, i64 16
  %scope = call ptr @rc.load_borrow(ptr %box, ptr %slot)
  %inner = call ptr @rc.copy(ptr %scope)
  call void @rc.end_borrow(ptr %scope)
  call void %callback(ptr "rc.borrowed" %box) nounwind
  call void @read(ptr "rc.borrowed" %inner)
  call void @rc.destroy(ptr %inner)
  ret void
}

; CHECK-LABEL: define {{.*}} @main(
define i32 @main() nounwind {
  %box = call "rc.owned" ptr @pair()
  call void @withReaders(ptr "rc.borrowed" %box, ptr @read)
  call void @withReaders(ptr "rc.borrowed" %box, ptr @ignore)
  call void @withWriter(ptr "rc.borrowed" %box, ptr @ignore)
  call void @withWriter(ptr "rc.borrowed" %box, ptr @clear)
  call void @rc.destroy(ptr %box)
  %storage = call ptr @rc.alloc(ptr @Box, i64 24)
  %new = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %other = call ptr @rc.adopt(ptr %new)
  call void @withUnknown(ptr "rc.borrowed" %other, ptr @nothing)
  call void @withUnknown(ptr "rc.borrowed" %other, ptr @replaceable)
  call void @rc.destroy(ptr %other)
  ret i32 0
}

define internal "rc.owned" ptr @pair() nounwind {
  %outer = call "rc.owned" ptr @box()
  %inner = call "rc.owned" ptr @box()
  %slot = getelementptr i8, ptr %outer, i64 16
  call void @rc.store(ptr %outer, ptr %slot, ptr %inner)
  ret ptr %outer
}

define internal "rc.owned" ptr @box() nounwind {
  %storage = call ptr @rc.alloc(ptr @Box, i64 24)
  %new = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %box = call ptr @rc.adopt(ptr %new)
  ret ptr %box
}

; The checking runtime traps here on a dead object.
define internal void @read(ptr "rc.borrowed" %box) nounwind {
  call void @rc.weak_acquire(ptr %box)
  call void @rc.weak_release(ptr %box)
  ret void
}

define internal void @clear(ptr "rc.borrowed" %box) nounwind {
  call void @drop(ptr %box)
  ret void
}

define internal void @drop(ptr %box) nounwind {
  %slot = getelementptr i8, ptr %box, i64 16
  %inner = call ptr @rc.take(ptr %slot)
  call void @rc.destroy(ptr %inner)
  ret void
}

define internal void @ignore(ptr "rc.borrowed" %box) nounwind {
  ret void
}

define internal void @nothing(ptr "rc.borrowed" %box) nounwind {
  ret void
}

define weak void @replaceable(ptr "rc.borrowed" %box) nounwind {
  ret void
}

declare ptr @rc.alloc(ptr, i64)
declare ptr @rc.cast_untyped_to_nonshared(ptr)
declare ptr @rc.adopt(ptr)
declare ptr @rc.copy(ptr)
declare ptr @rc.take(ptr)
declare ptr @rc.load_borrow(ptr, ptr)
declare void @rc.store(ptr, ptr, ptr)
declare void @rc.destroy(ptr)
declare void @rc.end_borrow(ptr)
declare void @rc.weak_acquire(ptr)
declare void @rc.weak_release(ptr)
