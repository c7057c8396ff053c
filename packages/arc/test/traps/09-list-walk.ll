; The loop holds the only unit of the list, so each release frees a node.
; PRINTS: 1 -1 2 -2 3 -3
define void @trap() {
entry:
  %a = call ptr @new(i64 1)
  %b = call ptr @new(i64 2)
  %c = call ptr @new(i64 3)
  call void @set(ptr %a, ptr %b)
  call void @set(ptr %b, ptr %c)
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  call void @use(ptr %p)
  %next = call ptr @get(ptr %p)
  call void @rc.nonshared_acquire(ptr %next) ; SPRUNG:
  call void @rc.nonshared_release(ptr %p)
  %isLast = icmp eq ptr %next, null
  br i1 %isLast, label %end, label %loop
end:
  ret void
}
