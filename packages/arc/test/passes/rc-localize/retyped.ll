; RUN: wyrm opt -S -passes=rc-localize,rc-elide %s | FileCheck %s
; Storage that a `free` hook has kept is used again for another type, whose `drop` releases the child.
; CHECK-LABEL: define {{.*}} @main(
; CHECK:         acquire(ptr %child)
define i32 @main() nounwind {
  %storage = call ptr @rc.alloc(ptr @Pooled, i64 24)
  %first = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.nonshared_release(ptr %first)
  %type = getelementptr i8, ptr %storage, i64 8
  store ptr @Parent, ptr %type
  %parent = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %child = call ptr @newLeaf()
  %slot = getelementptr i8, ptr %parent, i64 16
  store ptr %child, ptr %slot
  call void @rc.nonshared_acquire(ptr %child)
  call void @rc.nonshared_release(ptr %parent)
  %number = load i32, ptr %child
  call void @rc.nonshared_release(ptr %child)
  ret i32 0
}

define internal ptr @newLeaf() nounwind {
  %storage = call ptr @rc.alloc(ptr @Leaf, i64 16)
  %leaf = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  ret ptr %leaf
}

define internal void @keep(ptr %storage) nounwind {
  ret void
}

define internal void @dropParent(ptr %parent) nounwind {
  %slot = getelementptr i8, ptr %parent, i64 16
  %child = load ptr, ptr %slot
  call void @rc.nonshared_release(ptr %child)
  ret void
}

@Pooled = internal constant { ptr, ptr, ptr, i64 } { ptr null, ptr null, ptr @keep, i64 0 }
@Parent = internal constant { ptr, ptr, ptr, i64 } { ptr @dropParent, ptr null, ptr null, i64 0 }
@Leaf = internal constant { ptr, ptr, ptr, i64 } zeroinitializer

declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
