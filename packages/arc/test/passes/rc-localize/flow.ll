; RUN: wyrm opt -S -passes=rc-localize %s | FileCheck %s
; Objects are followed through fields, calls, tables of methods and the hooks of their types.

@leaf = internal constant { ptr, ptr, ptr, i64 } zeroinitializer
@box = internal constant { ptr, ptr, ptr, i64 } { ptr @drop_box, ptr null, ptr null, i64 0 }
@either = internal constant { ptr, ptr, ptr, i64 } { ptr @drop_either, ptr null, ptr @rc.dealloc, i64 0 }
@leaky = internal constant { ptr, ptr, ptr, i64 } { ptr @drop_leaky, ptr null, ptr null, i64 0 }
@pooled = internal constant { ptr, ptr, ptr, i64 } { ptr null, ptr null, ptr @send, i64 0 }
@class = internal constant { { ptr, ptr, ptr, i64 }, ptr, ptr } { { ptr, ptr, ptr, i64 } zeroinitializer, ptr @method, ptr @send }
@subclass = internal constant { { ptr, ptr, ptr, i64 }, ptr } { { ptr, ptr, ptr, i64 } zeroinitializer, ptr @send }
@foreign = external constant { ptr, ptr, ptr, i64 }
@static = internal global { i32, i32, ptr } { i32 1, i32 1, ptr getelementptr (i8, ptr @leaf, i64 1) }, align 16

; CHECK-LABEL: @drop_box(
; CHECK: call void @rc.nonshared_release(ptr %child), !rc.confined
define internal void @drop_box(ptr %self) {
  %slot = getelementptr i8, ptr %self, i64 16
  %child = load ptr, ptr %slot
  call void @rc.shared_release(ptr %child)
  ret void
}

; CHECK-LABEL: @make_box(
; CHECK-NOT: rc.cast_to_shared_irreversible
; CHECK-NOT: rc.link
; CHECK: ret ptr %box
define internal ptr @make_box(ptr %child) {
  %box = call ptr @rc.alloc(ptr @box, i64 24)
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %box)
  %slot = getelementptr i8, ptr %shared, i64 16
  call void @rc.link(ptr %shared, ptr %child)
  store ptr %child, ptr %slot
  ret ptr %shared
}

; CHECK-LABEL: @across_functions(
; CHECK: call void @rc.weak_acquire(ptr %box), !rc.confined
; CHECK: call ptr @rc.weak_lock(ptr %box), !rc.confined
; CHECK: call ptr @rc.copy(ptr %locked), !rc.confined
; CHECK: call void @rc.destroy(ptr %copy), !rc.confined
define void @across_functions() {
  %child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %box = call ptr @make_box(ptr %child)
  call void @rc.weak_acquire(ptr %box)
  %locked = call ptr @rc.weak_lock(ptr %box)
  %copy = call ptr @rc.copy(ptr %locked)
  call void @rc.destroy(ptr %copy)
  ret void
}

; It serves a confined object and one that escapes, so the bit decides.
; CHECK-LABEL: @drop_either(
; CHECK: call void @rc.nonshared_release(ptr %child){{$}}
define internal void @drop_either(ptr %self) {
  %slot = getelementptr i8, ptr %self, i64 16
  %child = load ptr, ptr %slot
  call void @rc.shared_release(ptr %child)
  ret void
}

; CHECK-LABEL: @one_type_two_fates(
; CHECK: call void @rc.nonshared_release(ptr %kept), !rc.confined
; CHECK: call void @rc.nonshared_release(ptr %kept.child), !rc.confined
; CHECK: call void @rc.shared_release(ptr %sent)
; CHECK: call void @rc.shared_release(ptr %sent.child)
define void @one_type_two_fates() {
  %kept = call ptr @rc.alloc(ptr @either, i64 24)
  %kept.child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %kept.slot = getelementptr i8, ptr %kept, i64 16
  store ptr %kept.child, ptr %kept.slot
  %sent = call ptr @rc.alloc(ptr @either, i64 24)
  %sent.child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %sent.slot = getelementptr i8, ptr %sent, i64 16
  store ptr %sent.child, ptr %sent.slot
  call void @send(ptr %sent)
  call void @rc.shared_release(ptr %kept)
  call void @rc.shared_release(ptr %kept.child)
  call void @rc.shared_release(ptr %sent)
  call void @rc.shared_release(ptr %sent.child)
  ret void
}

define internal void @drop_leaky(ptr %self) {
  %slot = getelementptr i8, ptr %self, i64 16
  %child = load ptr, ptr %slot
  call void @send(ptr %child)
  ret void
}

; CHECK-LABEL: @hooks(
; CHECK: call void @rc.nonshared_release(ptr %parent), !rc.confined
; CHECK: call void @rc.shared_release(ptr %child)
; CHECK: call void @rc.shared_release(ptr %pooled)
; CHECK: call void @rc.shared_release(ptr %foreign)
define void @hooks() {
  %parent = call ptr @rc.alloc(ptr @leaky, i64 24)
  %child = call ptr @rc.alloc(ptr @leaf, i64 16)
  %slot = getelementptr i8, ptr %parent, i64 16
  store ptr %child, ptr %slot
  %pooled = call ptr @rc.alloc(ptr @pooled, i64 16)
  %foreign = call ptr @rc.alloc(ptr @foreign, i64 16)
  call void @ignore(ptr %pooled, ptr %foreign)
  call void @rc.shared_release(ptr %parent)
  call void @rc.shared_release(ptr %child)
  call void @rc.shared_release(ptr %pooled)
  call void @rc.shared_release(ptr %foreign)
  ret void
}

; CHECK-LABEL: @method(
; CHECK-NEXT: call void @rc.nonshared_acquire(ptr %self), !rc.confined
define internal void @method(ptr %self) {
  call void @rc.shared_acquire(ptr %self)
  ret void
}

; CHECK-LABEL: @dispatch(
; CHECK: call void @rc.nonshared_release(ptr %a), !rc.confined
; CHECK: call void @rc.shared_release(ptr %b)
define void @dispatch() {
  %a = call ptr @rc.alloc(ptr @class, i64 16)
  %b = call ptr @rc.alloc(ptr @subclass, i64 16)
  %a.word = getelementptr i8, ptr %a, i64 8
  %a.class = load ptr, ptr %a.word
  %a.entry = getelementptr i8, ptr %a.class, i64 32
  %a.method = load ptr, ptr %a.entry
  call void %a.method(ptr %a)
  %b.word = getelementptr i8, ptr %b, i64 8
  %b.class = load ptr, ptr %b.word
  %b.entry = getelementptr i8, ptr %b.class, i64 32
  %b.method = load ptr, ptr %b.entry
  call void %b.method(ptr %b)
  call void @rc.shared_release(ptr %a)
  call void @rc.shared_release(ptr %b)
  ret void
}

; CHECK-LABEL: @static_object(
; CHECK-NEXT: call void @rc.shared_acquire(ptr @static)
define void @static_object() {
  call void @rc.shared_acquire(ptr @static)
  ret void
}

define internal void @ignore(ptr %a, ptr %b) {
  ret void
}

declare void @send(ptr)
declare void @rc.dealloc(ptr) nounwind
declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_to_shared_irreversible(ptr) nounwind
declare ptr @rc.copy(ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare void @rc.link(ptr, ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.shared_acquire(ptr) nounwind
declare void @rc.shared_release(ptr) nounwind
declare void @rc.weak_acquire(ptr) nounwind
declare ptr @rc.weak_lock(ptr) nounwind
