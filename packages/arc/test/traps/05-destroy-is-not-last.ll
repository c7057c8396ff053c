; Borrowing the parameter at the second call would print 7 before the drop.
; PRINTS: 7 -1 7
define internal void @f(ptr "rc.owned" %p) noinline nounwind {
  call void @rc.destroy(ptr %p) ; SPRUNG:
  call void @say(i64 7)
  ret void
}

define void @trap() {
  %fresh = call ptr @new(i64 1)
  %p = call ptr @rc.adopt(ptr %fresh)
  %copy = call ptr @rc.copy(ptr %p)
  call void @f(ptr "rc.owned" %copy)
  ; SPRUNG: call void @rc.destroy(ptr %copy)
  call void @f(ptr "rc.owned" %p)
  ; SPRUNG: call void @rc.destroy(ptr %p)
  ret void
}
