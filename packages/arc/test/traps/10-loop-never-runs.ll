; %p is dead, which is harmless while the loop does not run.
; PRINTS: -1
define void @trap() {
entry:
  %p = call ptr @new(i64 1)
  call void @sink(ptr %p)
  %n = call i64 @opaque(i64 0)
  ; SPRUNG: call void @rc.nonshared_acquire(ptr %p)
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %end
body:
  call void @rc.nonshared_acquire(ptr %p) ; SPRUNG:
  call void @use(ptr %p)
  call void @rc.nonshared_release(ptr %p) ; SPRUNG:
  %next = add i64 %i, 1
  br label %test
end:
  ; SPRUNG: call void @rc.nonshared_release(ptr %p)
  ret void
}
