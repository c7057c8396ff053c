; RUN: wyrm opt -S -passes=rc-elide %s | FileCheck %s
; The handler releases what is listed for cleanup, so the unit must be taken before a call that may jump there.
; CHECK-LABEL: define {{.*}} @work(
; CHECK-NEXT:    nonshared_acquire
define internal void @work(ptr %cleanup, ptr %p) nounwind {
  call void @rc.nonshared_acquire(ptr %p)
  store ptr %p, ptr %cleanup
  call void @longjmp(ptr @handler, i32 1)
  store ptr null, ptr %cleanup
  call void @rc.nonshared_release(ptr %p)
  ret void
}

define i32 @main() nounwind {
  %cleanup = alloca ptr
  store ptr null, ptr %cleanup
  %storage = call ptr @rc.alloc(ptr @Leaf, i64 16)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %jumps = call i32 @_setjmp(ptr @handler)
  %isFirst = icmp eq i32 %jumps, 0
  br i1 %isFirst, label %try, label %finally
try:
  call void @work(ptr %cleanup, ptr %p)
  br label %finally
finally:
  %listed = load volatile ptr, ptr %cleanup
  call void @rc.nonshared_release(ptr %listed)
  call void @rc.nonshared_release(ptr %p)
  ret i32 0
}

@handler = internal global [64 x i64] zeroinitializer, align 16
@Leaf = internal constant { ptr, ptr, ptr, i64 } zeroinitializer

declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare i32 @_setjmp(ptr) nounwind returns_twice
declare void @longjmp(ptr, i32) nounwind
