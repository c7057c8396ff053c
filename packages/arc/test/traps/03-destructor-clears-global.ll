; A global is no guard: the drop of %z clears it.
; PRINTS: 1 -1
@G = internal global ptr null
@Clearing = internal constant { ptr, ptr, ptr, i64 } { ptr @clear, ptr null, ptr null, i64 0 }

define internal void @clear(ptr %object) nounwind {
  %old = load ptr, ptr @G
  store ptr null, ptr @G
  call void @rc.nonshared_release(ptr %old)
  ret void
}

define internal void @read(ptr %z) noinline {
  %p = load ptr, ptr @G
  call void @rc.nonshared_acquire(ptr %p) ; SPRUNG:
  call void @rc.nonshared_release(ptr %z)
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  ret void
}

define void @trap() {
  %first = call ptr @new(i64 1)
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %first)
  store ptr %shared, ptr @G
  %storage = call ptr @rc.alloc(ptr @Clearing, i64 16)
  %z = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  call void @read(ptr %z)
  ret void
}
