; RUN: wyrm opt -S -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: define i32 @through_boolean(
; CHECK-NEXT:    br i1 %c, label %no, label %yes, !prof [[SWAPPED:![0-9]+]]
define i32 @through_boolean(i1 %c) {
  %w = zext i1 %c to i32
  %z = icmp eq i32 %w, 0
  br i1 %z, label %yes, label %no, !prof !0
yes:
  ret i32 1
no:
  ret i32 2
}

; CHECK-LABEL: define i32 @expected(
; CHECK-NEXT:    br i1 %c, label %yes, label %no, !prof [[UNLIKELY:![0-9]+]]
define i32 @expected(i1 %c) {
  %w = zext i1 %c to i64
  %e = call i64 @llvm.expect.i64(i64 %w, i64 0)
  %t = icmp ne i64 %e, 0
  br i1 %t, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; CHECK-LABEL: define i1 @is_digit(
; CHECK-NEXT:    [[OFFSET:%.*]] = add i8 %c, -48
; CHECK-NEXT:    %r = icmp ult i8 [[OFFSET]], 10
define i1 @is_digit(i8 %c) {
  %w = sext i8 %c to i32
  %low = icmp sge i32 %w, 48
  %high = icmp sle i32 %w, 57
  %r = select i1 %low, i1 %high, i1 false
  ret i1 %r
}

; %b may be poison where %a is false.
; CHECK-LABEL: define i1 @guarded(
; CHECK-NEXT:    %r = select i1 %a, i1 %b, i1 false
define i1 @guarded(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; CHECK-LABEL: define i1 @unguarded(
; CHECK-NEXT:    %r = and i1 %a, %b
define i1 @unguarded(i1 %a, i1 noundef %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; CHECK-LABEL: define i32 @clamped_magnitude(
; CHECK-NEXT:    %a = call i32 @llvm.abs.i32(i32 %x, i1 true)
; CHECK-NEXT:    %r = call i32 @llvm.smin.i32(i32 %a, i32 255)
define i32 @clamped_magnitude(i32 %x) {
  %negative = icmp slt i32 %x, 0
  %n = sub nsw i32 0, %x
  %a = select i1 %negative, i32 %n, i32 %x
  %small = icmp sle i32 %a, 255
  %r = select i1 %small, i32 %a, i32 255
  ret i32 %r
}

; CHECK-LABEL: define i32 @narrow_switch(
; CHECK-NEXT:    switch i8 %x, label %other [
; CHECK-NEXT:      i8 -56, label %found
define i32 @narrow_switch(i8 %x) {
  %w = zext i8 %x to i32
  switch i32 %w, label %other [ i32 200, label %found ]
found:
  ret i32 1
other:
  ret i32 2
}

; 456 would be taken for 200.
; CHECK-LABEL: define i32 @wide_switch(
; CHECK:         switch i32 %w
define i32 @wide_switch(i8 %x) {
  %w = zext i8 %x to i32
  switch i32 %w, label %other [ i32 456, label %found ]
found:
  ret i32 1
other:
  ret i32 2
}

; CHECK-DAG: [[SWAPPED]] = !{!"branch_weights", i32 9, i32 1}
; CHECK-DAG: [[UNLIKELY]] = !{!"branch_weights", i32 1, i32 2000}
!0 = !{!"branch_weights", i32 1, i32 9}
