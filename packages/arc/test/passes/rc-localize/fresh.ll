; RUN: wyrm opt -S -passes=rc-localize %s | FileCheck %s
; An object that escapes is counted plainly until it may have been cast, linked or let out.

@type = internal constant { ptr, ptr, ptr, i64 } zeroinitializer

; CHECK-LABEL: @until_the_cast(
; CHECK: call void @rc.nonshared_acquire(ptr %p), !rc.confined
; CHECK-NOT: rc.link
; CHECK: call ptr @rc.cast_to_shared_irreversible(ptr %p)
; CHECK: call void @rc.shared_release(ptr %p)
define void @until_the_cast(ptr %child, i1 %again) {
entry:
  br label %loop
loop:
  %storage = call ptr @rc.alloc(ptr @type, i64 24)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.shared_acquire(ptr %p)
  call void @rc.link(ptr %p, ptr %child)
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %p)
  call void @send(ptr %shared)
  call void @rc.shared_release(ptr %p)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @sent_in_an_earlier_iteration(
; CHECK: call void @rc.nonshared_acquire(ptr %p), !rc.confined
; CHECK: outer:
; CHECK-NEXT: call void @rc.shared_acquire(ptr %p)
define void @sent_in_an_earlier_iteration(i1 %a, i1 %b) {
entry:
  %p = call ptr @rc.alloc(ptr @type, i64 16)
  call void @rc.shared_acquire(ptr %p)
  br label %outer
outer:
  call void @rc.shared_acquire(ptr %p)
  br label %inner
inner:
  br i1 %a, label %outer, label %send
send:
  call void @send(ptr %p)
  br i1 %b, label %inner, label %done
done:
  ret void
}

; CHECK-LABEL: @sent_under_another_name(
; CHECK: call void @rc.shared_acquire(ptr %p)
define void @sent_under_another_name(i1 %which) {
  %p = call ptr @rc.alloc(ptr @type, i64 16)
  %other = select i1 %which, ptr %p, ptr null
  call void @send(ptr %other)
  call void @rc.shared_acquire(ptr %p)
  ret void
}

; CHECK-LABEL: @sent_before_a_jump_back(
; CHECK: call void @rc.shared_acquire(ptr %p)
define void @sent_before_a_jump_back(ptr %buffer) {
  %p = call ptr @rc.alloc(ptr @type, i64 16)
  %again = call i32 @setjmp(ptr %buffer)
  call void @rc.shared_acquire(ptr %p)
  call void @send(ptr %p)
  ret void
}

declare i32 @setjmp(ptr) returns_twice
declare void @send(ptr)
declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_to_shared_irreversible(ptr) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare void @rc.link(ptr, ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.shared_acquire(ptr) nounwind
declare void @rc.shared_release(ptr) nounwind
