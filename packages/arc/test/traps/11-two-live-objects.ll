; An object outlives the next run of its allocation, so one stack slot would hold two.
; PRINTS: 1 -1 2 -2 3 -3 -4
define void @trap() {
entry:
  ; SPRUNG: %slot = alloca [32 x i8], align 16
  %first = call ptr @new(i64 1)
  %n = call i64 @opaque(i64 4)
  br label %loop
loop:
  %i = phi i64 [ 2, %entry ], [ %next, %loop ]
  %previous = phi ptr [ %first, %entry ], [ %x, %loop ]
  %x = call ptr @new(i64 %i) ; SPRUNG: %x = freeze ptr %slot
  ; SPRUNG: store <4 x i64> zeroinitializer, ptr %x, align 16
  ; SPRUNG: %at = getelementptr i8, ptr %x, i64 16
  ; SPRUNG: store i64 %i, ptr %at
  call void @use(ptr %previous)
  call void @rc.nonshared_release(ptr %previous) ; SPRUNG: call void @drop(ptr %previous)
  %next = add i64 %i, 1
  %more = icmp ule i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  call void @rc.nonshared_release(ptr %x) ; SPRUNG: call void @drop(ptr %x)
  ret void
}
