; The parent is confined, but its cast is what marks the child.
; PRINTS: -1 -2
define void @trap() {
  %parent = call ptr @new(i64 1)
  %fresh = call ptr @new(i64 2)
  call void @set(ptr %parent, ptr %fresh)
  %shared = call ptr @rc.cast_to_shared_irreversible(ptr %parent) ; SPRUNG: %shared = freeze ptr %parent
  %child = call ptr @get(ptr %shared)
  call void @use_in_a_thread(ptr %child)
  call void @rc.nonshared_release(ptr %shared)
  ret void
}
