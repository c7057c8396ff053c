; RUN: wyrm opt -S -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: define i1 @stored_boolean(
; CHECK:       join:
; CHECK-NEXT:    [[PHI:%.*]] = phi i1 [ false, %entry ], [ %b, %then ]
; CHECK-NEXT:    ret i1 [[PHI]]
define i1 @stored_boolean(i1 %a, i1 %b) {
entry:
  br i1 %a, label %then, label %join
then:
  %w = zext i1 %b to i8
  br label %join
join:
  %p = phi i8 [ 0, %entry ], [ %w, %then ]
  %r = trunc i8 %p to i1
  ret i1 %r
}

; CHECK-LABEL: define float @twins(
; CHECK:       join:
; CHECK-NEXT:    %q = phi float [ %y, %then ], [ %x, %entry ]
; CHECK-NEXT:    %crossed = phi
; CHECK-NEXT:    %s = fadd float %q, %q
define float @twins(i1 %c, float %x, float %y) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi float [ %x, %entry ], [ %y, %then ]
  %q = phi nnan float [ %y, %then ], [ %x, %entry ]
  %crossed = phi float [ %x, %then ], [ %y, %entry ]
  %s = fadd float %p, %q
  %r = fadd float %s, %crossed
  ret float %r
}

; CHECK-LABEL: define i32 @main(
; CHECK:       loop:
; CHECK-NEXT:    %i = phi i32
; CHECK-NEXT:    %next = add i32 %i, 1
; CHECK-NEXT:    icmp
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %unread = phi i32 [ 1, %entry ], [ %tripled, %loop ]
  %tripled = mul i32 %unread, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  %r = sub i32 %i, 9
  ret i32 %r
}

; CHECK-LABEL: define i32 @unreachable_code(
; CHECK:         %self = add i32 %self, 1
define i32 @unreachable_code() {
  ret i32 0
dead:
  %self = add i32 %self, 1
  br label %dead
}
