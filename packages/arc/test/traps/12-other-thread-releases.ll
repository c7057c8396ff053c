; The other thread gives up the first unit once it sees the store.
; PRINTS: 0 1
@done = internal global i32 0

define void @trap() {
entry:
  %fresh = call ptr @new(i64 1)
  %p = call ptr @rc.cast_to_shared_irreversible(ptr %fresh)
  call void @release_when_set(ptr %p, ptr @done)
  call void @rc.shared_acquire(ptr %p) ; SPRUNG:
  store atomic i32 1, ptr @done seq_cst, align 4
  br label %wait
wait:
  %state = load atomic i32, ptr @done seq_cst, align 4
  %isReleased = icmp eq i32 %state, 2
  br i1 %isReleased, label %end, label %wait
end:
  %at = getelementptr i8, ptr %p, i64 16
  %number = load i64, ptr %at
  store i64 0, ptr %at
  call void @rc.shared_release(ptr %p) ; SPRUNG:
  call void @join()
  call void @say(i64 %number)
  ret void
}
