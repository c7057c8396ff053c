; RUN: wyrm opt -S -passes=rc-localize %s | FileCheck %s
; Each way to escape keeps the operation shared. What only looks like one does not.

@type = internal constant { ptr, ptr, ptr, i64 } zeroinitializer
@global = internal global ptr null
@local = internal thread_local global ptr null
@format = private constant [3 x i8] c"%s\00"

; CHECK-LABEL: @stored_in_global(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @stored_in_global() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  store ptr %p, ptr @global
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @stored_in_thread_local(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @stored_in_thread_local() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %slot = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store ptr %p, ptr %slot
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @stored_in_unknown_memory(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @stored_in_unknown_memory(ptr %out) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  store ptr %p, ptr %out
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @exchanged(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @exchanged(ptr %out) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %old = cmpxchg ptr %out, ptr null, ptr %p seq_cst seq_cst
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @interior_stored(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @interior_stored() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %field = getelementptr i8, ptr %p, i64 16
  store ptr %field, ptr @global
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @turned_into_integer(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @turned_into_integer() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %bits = ptrtoint ptr %p to i64
  call void @take_integer(i64 %bits)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @read_as_tagged_integer(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @read_as_tagged_integer() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %bits = load i64, ptr %slot
  %tagged = or i64 %bits, 1
  call void @take_integer(i64 %tagged)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @copied_as_vector(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @copied_as_vector(ptr %out) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %pair = alloca [2 x ptr]
  %second = getelementptr i8, ptr %pair, i64 8
  store ptr %p, ptr %second
  %both = load <2 x i64>, ptr %pair
  store <2 x i64> %both, ptr %out
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @copied_as_block(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @copied_as_block(ptr %out, i64 %size) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %slot = alloca ptr
  store ptr %p, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 %size, i1 false)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @given_to_assembly(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @given_to_assembly() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void asm sideeffect "", "r"(ptr captures(none) %p) nosync
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @given_to_bundle(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @given_to_bundle() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void @nothing() [ "deopt"(ptr %p) ]
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @passed_to_unknown(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @passed_to_unknown() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void @unknown(ptr %p)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @passed_through_unknown_pointer(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @passed_through_unknown_pointer(ptr %callee) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void %callee(ptr %p)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @passed_to_replaceable(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @passed_to_replaceable() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void @replaceable(ptr %p)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @passed_as_extra_argument(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @passed_as_extra_argument() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void (...) @variadic(ptr %p)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @lent_to_callee_that_synchronises(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @lent_to_callee_that_synchronises() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void @unknown(ptr captures(none) %p)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @inside_what_is_spared(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @inside_what_is_spared() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %slot = alloca ptr
  store ptr %p, ptr %slot
  call void @unknown(ptr captures(none) %slot) nosync
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @in_a_coroutine(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @in_a_coroutine() presplitcoroutine {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void @unknown(ptr captures(none) %p) nosync
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @spared(
; CHECK: call void @rc.nonshared_release(ptr %p), !rc.confined
define void @spared() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  call void @unknown(ptr captures(none) %p) nosync
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @printed(
; CHECK: call void @rc.nonshared_release(ptr %p), !rc.confined
define void @printed() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %text = getelementptr i8, ptr %p, i64 16
  %length = call i32 (ptr, ...) @printf(ptr @format, ptr %text)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @kept_in_private_memory(
; CHECK: call void @rc.nonshared_release(ptr %p), !rc.confined
define void @kept_in_private_memory() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %block = call ptr @malloc(i64 8)
  store ptr %p, ptr %block
  %larger = call ptr @realloc(ptr %block, i64 16)
  call void @free(ptr %larger)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @beside_an_integer_that_escapes(
; CHECK: call void @rc.nonshared_release(ptr %p), !rc.confined
define void @beside_an_integer_that_escapes() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %record = alloca { ptr, i64 }
  %copy = alloca { ptr, i64 }
  store ptr %p, ptr %record
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %record, i64 16, i1 false)
  %field = getelementptr i8, ptr %copy, i64 8
  %number = load i64, ptr %field
  call void @take_integer(i64 %number)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @in_an_array_whose_length_escapes(
; CHECK: call void @rc.nonshared_release(ptr %p), !rc.confined
define void @in_an_array_whose_length_escapes(i64 %index) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %array = alloca { i64, [8 x ptr] }
  %element = getelementptr inbounds nuw { i64, [8 x ptr] }, ptr %array, i64 0, i32 1, i64 %index
  store ptr %p, ptr %element
  %length = load i64, ptr %array
  call void @take_integer(i64 %length)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @at_an_index_that_may_be_negative(
; CHECK: call void @rc.shared_release(ptr %p){{$}}
define void @at_an_index_that_may_be_negative(i64 %index) {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %array = alloca [8 x ptr]
  %middle = getelementptr inbounds i8, ptr %array, i64 32
  %element = getelementptr inbounds ptr, ptr %middle, i64 %index
  store ptr %p, ptr %element
  %first = load ptr, ptr %array
  call void @unknown(ptr %first)
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @returned_to_unknown_caller(
; CHECK: call void @rc.shared_acquire(ptr %same)
define ptr @returned_to_unknown_caller() {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %same = call ptr @rc.cast_to_shared_irreversible(ptr %p)
  call void @rc.shared_acquire(ptr %same)
  ret ptr %same
}

; CHECK-LABEL: @thrown(
; CHECK: call void @rc.shared_acquire(ptr %p)
define void @thrown() personality ptr @unknown {
  %p = call ptr @rc.alloc(ptr @type, i64 64)
  %exception = insertvalue { ptr, i32 } poison, ptr %p, 0
  call void @rc.shared_acquire(ptr %p)
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: @from_unknown_caller(
; CHECK-NEXT: call void @rc.shared_release(ptr %p)
define void @from_unknown_caller(ptr %p) {
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @written_by_callee_that_is_spared(
; CHECK: call void @rc.shared_release(ptr %p)
define void @written_by_callee_that_is_spared() {
  %slot = alloca ptr
  call void @unknown(ptr captures(none) %slot) nosync
  %p = load ptr, ptr %slot
  call void @rc.shared_release(ptr %p)
  ret void
}

; CHECK-LABEL: @storage_of_its_own(
; CHECK: call void @rc.shared_release(ptr %p)
define void @storage_of_its_own() {
  %storage = call ptr @malloc(i64 16)
  %p = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @rc.shared_release(ptr %p)
  ret void
}

define linkonce_odr void @replaceable(ptr %p) {
  ret void
}

define internal void @variadic(...) {
  ret void
}

declare void @nothing()
declare void @unknown(ptr)
declare void @take_integer(i64)
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @llvm.threadlocal.address.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_to_shared_irreversible(ptr) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.shared_acquire(ptr) nounwind
declare void @rc.shared_release(ptr) nounwind
