; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E3 through fields. Nothing empties them here, though objects of the same type are dropped, so the walk needs no unit.
; CHECK-LABEL: define {{.*}} @walk(
; CHECK-NOT:     @rc.nonshared_acquire
; CHECK:         ret void
define internal void @walk(ptr "rc.borrowed" %list) nounwind {
entry:
  %first = call ptr @rc.copy(ptr %list)
  br label %test
test:
  %p = phi ptr [ %first, %entry ], [ %next, %body ]
  %isEnd = icmp eq ptr %p, null
  br i1 %isEnd, label %end, label %body
body:
  %other = call "rc.owned" ptr @newLoud(i64 9, ptr "rc.owned" null)
  call void @rc.destroy(ptr %other)
  call void @show(ptr %p)
  %next.slot = getelementptr i8, ptr %p, i64 24
  %next.scope = call ptr @rc.load_borrow(ptr %p, ptr %next.slot)
  %next = call ptr @rc.copy(ptr %next.scope)
  call void @rc.end_borrow(ptr %next.scope)
  call void @rc.destroy(ptr %p)
  br label %test
end:
  ret void
}

define internal void @cut(ptr "rc.borrowed" %list) nounwind {
  %slot = getelementptr i8, ptr %list, i64 24
  %rest = call ptr @rc.take(ptr %slot)
  call void @rc.destroy(ptr %rest)
  ret void
}

; A callee empties the first of the two fields that the copy was read through.
; CHECK-LABEL: define {{.*}} @cutsAbove(
; CHECK:         nonshared_acquire(ptr %third.scope)
; CHECK-NEXT:    @cut
define internal void @cutsAbove(ptr "rc.borrowed" %list) nounwind {
  %second.slot = getelementptr i8, ptr %list, i64 24
  %second.scope = call ptr @rc.load_borrow(ptr %list, ptr %second.slot)
  %second = call ptr @rc.copy(ptr %second.scope)
  call void @rc.end_borrow(ptr %second.scope)
  %third.slot = getelementptr i8, ptr %second, i64 24
  %third.scope = call ptr @rc.load_borrow(ptr %second, ptr %third.slot)
  %third = call ptr @rc.copy(ptr %third.scope)
  call void @rc.end_borrow(ptr %third.scope)
  call void @rc.destroy(ptr %second)
  call void @cut(ptr "rc.borrowed" %list)
  call void @show(ptr %third)
  call void @rc.destroy(ptr %third)
  ret void
}

; The owner dies while the copy is held.
; CHECK-LABEL: define {{.*}} @ownerDies(
; CHECK:         nonshared_acquire(ptr %next.scope)
; CHECK-NEXT:    nonshared_release(ptr %list)
define internal void @ownerDies(ptr "rc.owned" %list) nounwind {
  %next.slot = getelementptr i8, ptr %list, i64 24
  %next.scope = call ptr @rc.load_borrow(ptr %list, ptr %next.slot)
  %next = call ptr @rc.copy(ptr %next.scope)
  call void @rc.end_borrow(ptr %next.scope)
  call void @rc.destroy(ptr %list)
  call void @show(ptr %next)
  call void @rc.destroy(ptr %next)
  ret void
}

define i32 @main() {
  %c = call "rc.owned" ptr @newLoud(i64 3, ptr "rc.owned" null)
  %b = call "rc.owned" ptr @newLoud(i64 2, ptr "rc.owned" %c)
  %a = call "rc.owned" ptr @newLoud(i64 1, ptr "rc.owned" %b)
  call void @walk(ptr "rc.borrowed" %a)
  call void @cutsAbove(ptr "rc.borrowed" %a)
  %d = call "rc.owned" ptr @newLoud(i64 4, ptr "rc.owned" %a)
  call void @ownerDies(ptr "rc.owned" %d)
  ret i32 0
}

define internal "rc.owned" ptr @newLoud(i64 %number, ptr "rc.owned" %next) nounwind {
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %object = call ptr @rc.adopt(ptr %fresh)
  %at = getelementptr i8, ptr %object, i64 16
  store i64 %number, ptr %at
  %slot = getelementptr i8, ptr %object, i64 24
  call void @rc.store(ptr %object, ptr %slot, ptr %next)
  ret ptr %object
}

@Loud = internal constant { ptr, ptr, ptr, i64 } { ptr @dropLoud, ptr null, ptr null, i64 0 }

define internal void @dropLoud(ptr %object) nounwind {
  call void @show(ptr %object)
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
declare ptr @rc.load_borrow(ptr, ptr) nounwind
declare void @rc.store(ptr, ptr, ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @rc.end_borrow(ptr) nounwind
declare i32 @printf(ptr, ...) nounwind
