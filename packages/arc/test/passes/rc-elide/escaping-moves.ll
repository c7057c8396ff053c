; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E4 on a quiet object that unknown code takes over.
; CHECK-LABEL: define {{.*}} @handedOver(
; CHECK-NOT:     nonshared_acquire
; CHECK:         @eat
; CHECK-NEXT:    ret void
define void @handedOver() nounwind {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %x = call ptr @rc.adopt(ptr %fresh)
  %c = call ptr @rc.copy(ptr %x)
  call void @eat(ptr "rc.owned" %c)
  call void @rc.destroy(ptr %x)
  ret void
}

; That code may have been shown it, and may go on using it after it gives up the unit.
; CHECK-LABEL: define {{.*}} @shownBefore(
; CHECK:         nonshared_acquire
define void @shownBefore() nounwind {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %x = call ptr @rc.adopt(ptr %fresh)
  call void @see(ptr %x)
  %c = call ptr @rc.copy(ptr %x)
  call void @eat(ptr "rc.owned" %c)
  call void @rc.destroy(ptr %x)
  ret void
}

; It may be shown it inside an aggregate, or by an atomic exchange.
; CHECK-LABEL: define {{.*}} @shownInSlice(
; CHECK:         nonshared_acquire
define void @shownInSlice() nounwind {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %x = call ptr @rc.adopt(ptr %fresh)
  %bytes = getelementptr i8, ptr %x, i64 16
  %slice = insertvalue { ptr, i64 } { ptr null, i64 8 }, ptr %bytes, 0
  %c = call ptr @rc.copy(ptr %x)
  call void @eatThenRead(ptr "rc.owned" %c, { ptr, i64 } %slice)
  call void @rc.destroy(ptr %x)
  ret void
}

; CHECK-LABEL: define {{.*}} @shownByExchange(
; CHECK:         nonshared_acquire
define void @shownByExchange(ptr %board) nounwind {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %x = call ptr @rc.adopt(ptr %fresh)
  atomicrmw xchg ptr %board, ptr %x seq_cst
  %c = call ptr @rc.copy(ptr %x)
  call void @eat(ptr "rc.owned" %c)
  call void @rc.destroy(ptr %x)
  ret void
}

; So may a thread that a later call waits for.
; CHECK-LABEL: define {{.*}} @callAfter(
; CHECK:         nonshared_acquire
define void @callAfter() nounwind {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %x = call ptr @rc.adopt(ptr %fresh)
  %c = call ptr @rc.copy(ptr %x)
  call void @eat(ptr "rc.owned" %c)
  call void @unknown()
  call void @rc.destroy(ptr %x)
  ret void
}

@Quiet = internal constant { ptr, ptr, ptr, i64 } { ptr @dropQuiet, ptr null, ptr null, i64 1 }

define internal void @dropQuiet(ptr %object) nounwind {
  %slot = getelementptr i8, ptr %object, i64 24
  %field = call ptr @rc.take(ptr %slot)
  call void @rc.destroy(ptr %field)
  ret void
}

@format = private constant [5 x i8] c"%ld\0A\00"

define internal void @show(ptr %object) nounwind {
  %at = getelementptr i8, ptr %object, i64 16
  %number = load i64, ptr %at
  call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  ret void
}

declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare ptr @rc.copy(ptr) nounwind
declare ptr @rc.take(ptr) nounwind
declare ptr @rc.adopt(ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @unknown() nounwind
declare void @see(ptr) nounwind
declare void @eat(ptr "rc.owned") nounwind
declare void @eatThenRead(ptr "rc.owned", { ptr, i64 }) nounwind
declare i32 @printf(ptr, ...) nounwind
