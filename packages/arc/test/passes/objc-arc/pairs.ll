; RUN: wyrm opt -S -passes=objc-arc %s | FileCheck %s

; CHECK-LABEL: @imprecise(
; CHECK-NEXT: call void @use(ptr %x)
; CHECK-NEXT: call void @unknown()
; CHECK-NEXT: ret void
define void @imprecise(ptr %x) {
  %r = call ptr @llvm.objc.retain(ptr %x)
  call void @use(ptr %r)
  call void @unknown()
  call void @llvm.objc.release(ptr %r), !clang.imprecise_release !{}
  ret void
}

; CHECK-LABEL: @precise(
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK-NEXT: @unknown()
; CHECK-NEXT: @llvm.objc.release(ptr %x)
define void @precise(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  ret void
}

; The object is needed through a pointer that was loaded from it.
; CHECK-LABEL: @interior_used_late(
; CHECK: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define i8 @interior_used_late(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  %buffer = load ptr, ptr %x
  call void @unknown()
  %byte = load i8, ptr %buffer
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret i8 %byte
}

; CHECK-LABEL: @child_retained_late(
; CHECK: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define ptr @child_retained_late(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  %child = load ptr, ptr %x
  call void @unknown()
  %kept = call ptr @llvm.objc.retain(ptr %child)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret ptr %kept
}

; CHECK-LABEL: @used_through_the_stack(
; CHECK: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define void @used_through_the_stack(ptr %x) {
  %array = alloca ptr
  call ptr @llvm.objc.retain(ptr %x)
  store ptr %x, ptr %array
  call void @unknown()
  call void @use(ptr %array)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; CHECK-LABEL: @used_in_a_later_iteration(
; CHECK: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define void @used_in_a_later_iteration(ptr %x, i1 %again) {
  call ptr @llvm.objc.retain(ptr %x)
  br label %loop
loop:
  call void @use(ptr %x)
  br i1 %again, label %loop, label %done
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; The outer release takes over the precision of the inner.
; CHECK-LABEL: @guarded(
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK-NEXT: @unknown()
; CHECK-NEXT: call void @llvm.objc.release(ptr %x){{$}}
; CHECK-NEXT: ret void
define void @guarded(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; The first unit is spent by the call, so it guards nothing.
; CHECK-LABEL: @outer_unit_is_consumed(
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define void @outer_unit_is_consumed(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @consume(ptr %x)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; The last release looks like a guard, but its unit is taken only after the first has been spent.
; CHECK-LABEL: @guard_taken_late(
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
; CHECK-NEXT: @consume(ptr %x)
define void @guard_taken_late(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @consume(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; CHECK-LABEL: @two_retains_one_release(
; CHECK-NOT: @llvm.objc
; CHECK: ret void
define void @two_retains_one_release(ptr %x, i1 %which) {
  br i1 %which, label %left, label %right
left:
  call ptr @llvm.objc.retain(ptr %x)
  br label %join
right:
  call ptr @llvm.objc.retain(ptr %x)
  br label %join
join:
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; CHECK-LABEL: @released_on_unwinding_only_if_retained(
; CHECK: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define void @released_on_unwinding_only_if_retained(ptr %x) personality ptr @unknown {
  invoke void @unknown() to label %next unwind label %pad
next:
  call ptr @llvm.objc.retain(ptr %x)
  invoke void @use(ptr %x) to label %done unwind label %pad
done:
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @pool_drained(
; CHECK: @llvm.objc.retain(ptr %x)
; CHECK: @llvm.objc.release(ptr %x)
define void @pool_drained(ptr %x, ptr %pool) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

; CHECK-LABEL: @release_then_retain(
; CHECK-NEXT: ret ptr %x
define ptr @release_then_retain(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  %r = call ptr @llvm.objc.retain(ptr %x)
  ret ptr %r
}

; The second release is of the unit that @retained returns, so nothing else holds the object at first.
; CHECK-LABEL: @unit_returned_under_the_same_name(
; CHECK-NEXT: @llvm.objc.retain(ptr %x)
define void @unit_returned_under_the_same_name(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call ptr @retained(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !{}
  ret void
}

declare ptr @retained(ptr returned)
declare void @unknown()
declare void @use(ptr)
declare void @consume(ptr)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare void @llvm.objc.autoreleasePoolPop(ptr)
