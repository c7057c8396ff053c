; The callee captures nothing, yet a thread that it starts and joins uses %p.
; PRINTS: -1
define void @trap() {
  %fresh = call ptr @new(i64 1)
  %p = call ptr @rc.cast_to_shared_irreversible(ptr %fresh) ; SPRUNG: %p = freeze ptr %fresh
  call void @use_in_a_thread(ptr %p)
  call void @rc.shared_release(ptr %p)
  ret void
}
