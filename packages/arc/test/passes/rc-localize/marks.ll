; RUN: wyrm opt -S -passes=rc-localize %s | FileCheck %s
; A cast or a link goes only if nothing that escapes depends on it for its mark.

@leaf = internal constant { ptr, ptr, ptr, i64 } zeroinitializer
@box = internal constant { ptr, ptr, ptr, i64 } { ptr null, ptr @trace, ptr null, i64 0 }

define internal void @trace(ptr %self, ptr %visit, ptr %context) {
  %slot = getelementptr i8, ptr %self, i64 16
  %child = load ptr, ptr %slot
  call void %visit(ptr %child, ptr %context)
  ret void
}

; The parents are confined, but their cast is all that marks the child.
; CHECK-LABEL: @grandchild_is_sent(
; CHECK: %shared = call ptr @rc.cast_to_shared_irreversible(ptr %outer)
; CHECK: call void @rc.nonshared_release(ptr %shared), !rc.confined
define void @grandchild_is_sent() {
  %child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %inner = call ptr @rc.alloc(ptr @box, i64 24)
  %outer = call ptr @rc.alloc(ptr @box, i64 24)
  %inner.slot = getelementptr i8, ptr %inner, i64 16
  %outer.slot = getelementptr i8, ptr %outer, i64 16
  store ptr %child, ptr %inner.slot
  store ptr %inner, ptr %outer.slot
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %outer)
  call void @send(ptr %child)
  call void @rc.shared_release(ptr %shared)
  ret void
}

; CHECK-LABEL: @child_is_linked_later(
; CHECK: %shared = call ptr @rc.cast_to_shared_irreversible(ptr %parent)
; CHECK: call void @rc.store(ptr %shared, ptr %slot, ptr %child){{$}}
define void @child_is_linked_later() {
  %parent = call ptr @rc.alloc(ptr @box, i64 24)
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %parent)
  %child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %slot = getelementptr i8, ptr %shared, i64 16
  call void @rc.store(ptr %shared, ptr %slot, ptr %child)
  call void @send(ptr %child)
  ret void
}

; CHECK-LABEL: @child_has_its_own_cast(
; CHECK-NEXT: %parent = call ptr @rc.alloc
; CHECK-NEXT: %child = call ptr @rc.alloc
; CHECK-NEXT: %marked = call ptr @rc.cast_to_shared_irreversible(ptr %child)
; CHECK-NEXT: %slot = getelementptr i8, ptr %parent, i64 16
; CHECK-NEXT: store ptr %marked, ptr %slot
; CHECK-NEXT: call void @send(ptr %marked)
define void @child_has_its_own_cast() {
  %parent = call ptr @rc.alloc(ptr @box, i64 24)
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %parent)
  %child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %marked = call ptr @rc.cast_to_shared_irreversible(ptr %child)
  %again = call ptr @rc.cast_to_shared_irreversible(ptr %marked)
  %slot = getelementptr i8, ptr %shared, i64 16
  call void @rc.link(ptr %shared, ptr %marked)
  store ptr %marked, ptr %slot
  call void @send(ptr %again)
  ret void
}

; What comes from outside may be unmarked, and may be sent later. But only a traced field passes a mark on.
; CHECK-LABEL: @holds_something_unknown(
; CHECK: call ptr @rc.cast_to_shared_irreversible(ptr %traced)
; CHECK-NOT: rc.cast_to_shared_irreversible
; CHECK: ret void
define void @holds_something_unknown(i64 %bits) {
  %traced = call ptr @rc.alloc(ptr @box, i64 32)
  %reference = getelementptr i8, ptr %traced, i64 16
  store i64 %bits, ptr %reference
  %untraced = call ptr @rc.alloc(ptr @box, i64 32)
  %number = getelementptr i8, ptr %untraced, i64 24
  store i64 %bits, ptr %number
  %a = call ptr @rc.cast_to_shared_irreversible(ptr %traced)
  %b = call ptr @rc.cast_to_shared_irreversible(ptr %untraced)
  ret void
}

; The object is never cast by name, yet it is marked from the link on.
; CHECK-LABEL: @linked_into_unknown_owner(
; CHECK: call void @rc.nonshared_acquire(ptr %p), !rc.confined
; CHECK-NEXT: call void @rc.link(ptr %owner, ptr %p)
; CHECK: call void @rc.nonshared_acquire(ptr %p){{$}}
define void @linked_into_unknown_owner(ptr %owner) {
  %p = call ptr @rc.alloc(ptr @leaf, i64 16)
  call void @rc.nonshared_acquire(ptr %p)
  call void @rc.link(ptr %owner, ptr %p)
  %slot = getelementptr i8, ptr %owner, i64 16
  store ptr %p, ptr %slot
  call void @rc.nonshared_acquire(ptr %p)
  ret void
}

declare void @send(ptr)
declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_to_shared_irreversible(ptr) nounwind
declare void @rc.link(ptr, ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.shared_release(ptr) nounwind
declare void @rc.store(ptr, ptr, ptr) nounwind
