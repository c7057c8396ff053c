; %p is never cast by name, but the link marks it. So its acquire must test the bit.
; PRINTS: -1 2 -2
; NEVER: _(acquire|release)\(.*!rc\.confined
define void @trap() {
  %first = call ptr @new(i64 1)
  %G = call ptr @rc.cast_to_shared_irreversible(ptr %first)
  call void @use_in_a_thread(ptr %G)
  %p = call ptr @new(i64 2)
  call void @rc.link(ptr %G, ptr %p) ; SPRUNG:
  %field = getelementptr i8, ptr %G, i64 24
  store ptr %p, ptr %field
  call void @use_in_a_thread(ptr %G)
  call void @rc.nonshared_acquire(ptr %p)
  call void @use_in_a_thread(ptr %p)
  call void @rc.nonshared_release(ptr %G)
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p)
  ret void
}
