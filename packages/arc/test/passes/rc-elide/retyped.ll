; RUN: wyrm opt -S -passes=rc-elide %s | FileCheck %s
; RUN: wyrm opt -S -passes=rc-opt %s | FileCheck %s
; Each object gets another type than its `rc.alloc` names, and it is that type's `drop` which must run.

; CHECK-LABEL: define {{.*}} @before_the_cast(
; CHECK:         @rc.alloc(
define void @before_the_cast() nounwind noinline {
  %storage = call ptr @rc.alloc(ptr @Leaf, i64 24)
  %type = getelementptr i8, ptr %storage, i64 8
  store ptr @Loud, ptr %type
  %object = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.nonshared_release(ptr %object)
  ret void
}

; CHECK-LABEL: define {{.*}} @in_a_callee(
; CHECK:         @rc.alloc(
define void @in_a_callee() nounwind noinline {
  %storage = call ptr @rc.alloc(ptr @Leaf, i64 24)
  %object = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %type = getelementptr i8, ptr %object, i64 8
  call void @set(ptr %type, ptr @Loud)
  call void @rc.nonshared_release(ptr %object)
  ret void
}

; The parent is no leaf any more, so its release may be the child's last but one.
; CHECK-LABEL: define {{.*}} @no_longer_a_leaf(
; CHECK:         acquire(ptr %child)
define void @no_longer_a_leaf() nounwind noinline {
  %first = call ptr @rc.alloc(ptr @Loud, i64 24)
  %child = call ptr @rc.cast_untyped_to_nonshared(ptr %first)
  %second = call ptr @rc.alloc(ptr @Leaf, i64 24)
  %parent = call ptr @rc.cast_untyped_to_nonshared(ptr %second)
  %type = getelementptr i8, ptr %parent, i64 8
  store ptr @Parent, ptr %type
  %slot = getelementptr i8, ptr %parent, i64 16
  store ptr %child, ptr %slot
  call void @rc.nonshared_acquire(ptr %child)
  call void @rc.nonshared_release(ptr %parent)
  %number = getelementptr i8, ptr %child, i64 16
  store i32 5, ptr %number
  call void @rc.nonshared_release(ptr %child)
  ret void
}

; Nor is it quiet, so the acquire is not sure to be reached.
; CHECK-LABEL: define {{.*}} @no_longer_quiet(
; CHECK:         release(ptr %other)
; CHECK-NEXT:    release(ptr %object)
; CHECK-NEXT:    acquire(ptr %other)
define void @no_longer_quiet(ptr %other) nounwind noinline {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 24)
  call void @initialize(ptr %storage)
  %object = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.nonshared_release(ptr %other)
  call void @rc.nonshared_release(ptr %object)
  call void @rc.nonshared_acquire(ptr %other)
  ret void
}

define weak void @initialize(ptr %storage) nounwind {
  %type = getelementptr i8, ptr %storage, i64 8
  store ptr @Loud, ptr %type
  ret void
}

define i32 @main() nounwind {
  call void @before_the_cast()
  call void @in_a_callee()
  call void @no_longer_a_leaf()
  call void @no_longer_quiet(ptr null)
  ret i32 0
}

define internal void @set(ptr %place, ptr %value) nounwind noinline {
  store ptr %value, ptr %place
  ret void
}

define internal void @dropLoud(ptr %object) nounwind {
  %slot = getelementptr i8, ptr %object, i64 16
  %number = load i32, ptr %slot
  call i32 (ptr, ...) @printf(ptr @format, i32 %number)
  ret void
}

define internal void @dropParent(ptr %parent) nounwind {
  %slot = getelementptr i8, ptr %parent, i64 16
  %child = load ptr, ptr %slot
  call void @rc.nonshared_release(ptr %child)
  ret void
}

@format = private constant [9 x i8] c"drop %d\0A\00"
@Leaf = internal constant { ptr, ptr, ptr, i64 } zeroinitializer
@Quiet = internal constant { ptr, ptr, ptr, i64 } { ptr null, ptr null, ptr null, i64 1 }
@Loud = internal constant { ptr, ptr, ptr, i64 } { ptr @dropLoud, ptr null, ptr null, i64 0 }
@Parent = internal constant { ptr, ptr, ptr, i64 } { ptr @dropParent, ptr null, ptr null, i64 0 }

declare i32 @printf(ptr, ...) nounwind
declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
