; RUN: wyrm opt -S -passes=sccp %s | FileCheck %s

; The edge that would change %x never runs, which shows only if %x is first assumed to be 1.
; CHECK-LABEL: define i32 @optimistic(
; CHECK-NOT:   never:
; CHECK:         ret i32 1
define i32 @optimistic(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %same = icmp eq i32 %x, 1
  br i1 %same, label %latch, label %never
never:
  br label %latch
latch:
  %y = phi i32 [ %x, %loop ], [ 2, %never ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret i32 %y
}

; A counter is constant only on the first turn.
; CHECK-LABEL: define i32 @counter(
; CHECK:         br i1 %again, label %loop, label %end
; CHECK:         ret i32 %next
define i32 @counter() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 5
  br i1 %again, label %loop, label %end
end:
  ret i32 %next
}

; Of two edges to one block, one is left.
; CHECK-LABEL: define i32 @cases(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %end
; CHECK:         %r = phi i32 [ %x, %entry ]{{$}}
define i32 @cases(i32 %x) {
entry:
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 200, i8 58)
  %sum = extractvalue { i8, i1 } %pair, 0
  switch i8 %sum, label %other [ i8 1, label %end
                                 i8 2, label %end ]
other:
  br label %end
end:
  %r = phi i32 [ %x, %entry ], [ %x, %entry ], [ 7, %other ]
  ret i32 %r
}

; CHECK-LABEL: define i32 @undefined(
; CHECK:         %frozen = freeze i32 undef
; CHECK-NEXT:    %r = add i32 6, %frozen
define i32 @undefined(i1 %c) {
entry:
  br i1 %c, label %set, label %end
set:
  br label %end
end:
  %x = phi i32 [ undef, %entry ], [ 5, %set ]
  %y = add i32 %x, 1
  %frozen = freeze i32 undef
  %r = add i32 %y, %frozen
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @optimistic(i32 3)
  %b = call i32 @counter()
  %c = call i32 @cases(i32 6)
  %sum = add i32 %a, %b
  %r = sub i32 %sum, %c
  ret i32 %r
}

declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8) nounwind willreturn memory(none)
