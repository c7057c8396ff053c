; Follows each trap. An object has a number at 16 and a strong field at 24, and prints when it is dropped.
@Loud = internal constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr @trace, ptr null, i64 0 }

define internal ptr @new(i64 %number) nounwind alwaysinline {
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %object = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %at = getelementptr i8, ptr %object, i64 16
  store i64 %number, ptr %at
  ret ptr %object
}

; The field takes over the caller's unit.
define internal void @set(ptr %owner, ptr %value) nounwind {
  call void @rc.link(ptr %owner, ptr %value)
  %at = getelementptr i8, ptr %owner, i64 24
  store ptr %value, ptr %at
  ret void
}

define internal ptr @get(ptr %owner) nounwind {
  %at = getelementptr i8, ptr %owner, i64 24
  %value = load ptr, ptr %at
  ret ptr %value
}

define internal void @use(ptr %object) nounwind {
  %at = getelementptr i8, ptr %object, i64 16
  %number = load i64, ptr %at
  call void @say(i64 %number)
  ret void
}

define internal void @drop(ptr %object) nounwind {
  %at = getelementptr i8, ptr %object, i64 16
  %number = load i64, ptr %at
  %negated = sub i64 0, %number
  call void @say(i64 %negated)
  %value = call ptr @get(ptr %object)
  call void @rc.nonshared_release(ptr %value)
  ret void
}

define internal void @trace(ptr %object, ptr %visit, ptr %context) nounwind {
  %value = call ptr @get(ptr %object)
  call void %visit(ptr %value, ptr %context)
  ret void
}

declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare ptr @rc.cast_to_shared_irreversible(ptr) nounwind
declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @rc.shared_acquire(ptr) nounwind
declare void @rc.shared_release(ptr) nounwind
declare void @rc.link(ptr, ptr) nounwind
declare void @rc.weak_acquire(ptr) nounwind
declare void @rc.weak_release(ptr) nounwind
declare ptr @rc.weak_lock(ptr) nounwind
declare ptr @rc.copy(ptr) nounwind
declare ptr @rc.adopt(ptr) nounwind
declare void @rc.destroy(ptr) nounwind

; These are in outside.cpp, where the optimiser cannot see them.
declare void @say(i64) nounwind
declare i64 @opaque(i64) nounwind memory(none) nosync willreturn
declare void @sink(ptr) nounwind
declare void @retain_for_me(ptr) nounwind
declare void @throw_if(i64)
declare void @use_in_a_thread(ptr captures(none)) nounwind
declare void @release_when_set(ptr, ptr) nounwind
declare void @join() nounwind
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_begin_catch(ptr) nounwind
declare void @__cxa_end_catch() nounwind
