; %p and %o never alias, yet the drop of %o releases %p.
; PRINTS: -1 2 -2
define void @trap() {
  %o = call ptr @new(i64 1)
  %child = call ptr @new(i64 2)
  call void @set(ptr %o, ptr %child)
  %p = call ptr @get(ptr %o)
  call void @rc.nonshared_acquire(ptr %p) ; SPRUNG:
  call void @rc.nonshared_release(ptr %o)
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  ret void
}
