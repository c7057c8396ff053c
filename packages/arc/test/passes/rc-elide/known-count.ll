; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E6. Each turn's object dies in that turn, so one slot serves. Its drop runs where the count reached zero.
; CHECK-LABEL: define {{.*}} @onStack(
; CHECK:         %storage = alloca [32 x i8], align 16
; CHECK-NOT:     @rc.
; CHECK:         store i64 %i
; CHECK-NEXT:    {{^}}  call void @show(ptr %storage)
; CHECK-NEXT:    call void @dropLoud(ptr %storage)
; CHECK-NOT:     @rc.
; CHECK:         ret void
define internal void @onStack() nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @show(ptr %p)
  %at = getelementptr i8, ptr %p, i64 16
  store i64 %i, ptr %at
  call void @rc.nonshared_acquire(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  tail call void @show(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The size is not known, so only the counting goes.
; CHECK-LABEL: define {{.*}} @onHeap(
; CHECK-NEXT:    @rc.alloc
; CHECK-NEXT:    @rc.cast
; CHECK-NEXT:    @show
; CHECK-NEXT:    nonshared_release
; CHECK-NEXT:    ret void
define internal void @onHeap(i64 %size) {
  %storage = call ptr @rc.alloc(ptr @Loud, i64 %size)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.nonshared_acquire(ptr %p)
  call void @show(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  ret void
}

; CHECK-LABEL: define {{.*}} @weak(
; CHECK-NEXT:    @rc.alloc
define internal void @weak() nounwind {
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.weak_acquire(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  call void @rc.weak_release(ptr %p)
  ret void
}

define internal ptr @keep(ptr %p) nounwind {
  call void @rc.nonshared_acquire(ptr %p)
  ret ptr %p
}

; CHECK-LABEL: define {{.*}} @counted(
; CHECK-NEXT:    @rc.alloc
define internal ptr @counted() nounwind {
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %kept = call ptr @keep(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  ret ptr %kept
}

; CHECK-LABEL: define {{.*}} @varies(
; CHECK:         @rc.alloc
define internal void @varies(i1 %c) nounwind {
entry:
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  br i1 %c, label %more, label %join
more:
  call void @rc.nonshared_acquire(ptr %p)
  br label %join
join:
  call void @rc.nonshared_release(ptr %p)
  call i32 (ptr, ...) @printf(ptr @format, i64 7)
  br i1 %c, label %less, label %end
less:
  call void @rc.nonshared_release(ptr %p)
  br label %end
end:
  ret void
}

define i32 @main() {
  call void @onStack()
  call void @onHeap(i64 48)
  call void @weak()
  %kept = call ptr @counted()
  call void @show(ptr %kept)
  call void @rc.nonshared_release(ptr %kept)
  call void @varies(i1 true)
  call void @varies(i1 false)
  ret i32 0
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
declare ptr @rc.take(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.weak_acquire(ptr) nounwind
declare void @rc.weak_release(ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare i32 @printf(ptr, ...) nounwind
