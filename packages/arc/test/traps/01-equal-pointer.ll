; %q is %p under another name, so releasing it is a barrier.
; PRINTS: 1 -1
define void @trap() {
  %p = call ptr @new(i64 1)
  %n = call i64 @opaque(i64 0)
  %q = getelementptr i8, ptr %p, i64 %n
  call void @rc.nonshared_acquire(ptr %p) ; SPRUNG:
  call void @rc.nonshared_release(ptr %q)
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  ret void
}
