; The release is the last, so the lock must fail.
; PRINTS: -1 0
define void @trap() {
  %p = call ptr @new(i64 1)
  call void @rc.weak_acquire(ptr %p)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  %locked = call ptr @rc.weak_lock(ptr %p) ; SPRUNG: %locked = freeze ptr %p
  %isAlive = icmp ne ptr %locked, null
  %number = zext i1 %isAlive to i64
  call void @say(i64 %number)
  call void @rc.nonshared_release(ptr %locked)
  call void @rc.weak_release(ptr %p)
  ret void
}
