; The pair looks nested in the life of %p, but @sink spends its unit.
; PRINTS: 1 -1
define void @trap() {
  %p = call ptr @new(i64 1)
  call void @rc.nonshared_acquire(ptr %p) ; SPRUNG:
  call void @sink(ptr %p)
  call void @retain_for_me(ptr %p)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  ret void
}
