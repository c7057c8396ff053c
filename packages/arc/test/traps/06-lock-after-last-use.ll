; Moving the release up to the last use would make the lock fail.
; PRINTS: 1 1 -1
define void @trap() {
  %p = call ptr @new(i64 1)
  call void @rc.weak_acquire(ptr %p)
  call void @use(ptr %p)
  ; SPRUNG: call void @rc.nonshared_release(ptr %p)
  %locked = call ptr @rc.weak_lock(ptr %p)
  %isAlive = icmp ne ptr %locked, null
  %number = zext i1 %isAlive to i64
  call void @say(i64 %number)
  call void @rc.nonshared_release(ptr %locked)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  call void @rc.weak_release(ptr %p)
  ret void
}
