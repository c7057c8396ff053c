; RUN: wyrm opt -S -passes=loop-unroll-full %s | FileCheck %s

; CHECK-LABEL: define void @counts(
; CHECK-NOT:   icmp
define void @counts(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @cannot_wrap(
; CHECK-NOT:   icmp
define void @cannot_wrap(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 2
  %c = icmp sle i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @may_skip_bound(
; CHECK:       icmp
define void @may_skip_bound(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %c = icmp ne i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @bound_may_be_greatest(
; CHECK:       icmp
define void @bound_may_be_greatest(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %c = icmp ule i32 %next, %n
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @must_progress(
; CHECK-NOT:   icmp
define void @must_progress(ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %x = load i32, ptr %p
  %c = icmp eq i32 %x, 0
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @may_spin(
; CHECK:       icmp
define void @may_spin(ptr %p) {
entry:
  br label %loop
loop:
  %x = load i32, ptr %p
  %c = icmp eq i32 %x, 0
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @waits_for_thread(
; CHECK:       icmp
define void @waits_for_thread(ptr %p) mustprogress {
entry:
  br label %loop
loop:
  %x = load atomic i32, ptr %p unordered, align 4
  %c = icmp eq i32 %x, 0
  br i1 %c, label %loop, label %end
end:
  ret void
}
