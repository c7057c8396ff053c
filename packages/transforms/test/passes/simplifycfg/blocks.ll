; RUN: wyrm opt -S -passes=simplifycfg %s | FileCheck %s
declare void @effect(i32)

; CHECK-LABEL: @constant(
; CHECK-NEXT:    call void @effect(i32 2)
; CHECK-NEXT:    ret i32 20
define i32 @constant() {
  switch i32 2, label %other [ i32 1, label %join
                               i32 2, label %two ]
two:
  call void @effect(i32 2)
  br label %join
other:
  call void @effect(i32 0)
  br label %join
join:
  %v = phi i32 [ 10, %0 ], [ 20, %two ], [ 30, %other ]
  ret i32 %v
}

; CHECK-LABEL: @triangle(
; CHECK-NEXT:    %n = add nsw i32 %x, 1
; CHECK-NEXT:    %v = select i1 %c, i32 %n, i32 %x
; CHECK-NEXT:    ret i32 %v
define i32 @triangle(i1 %c, i32 %x) {
  br i1 %c, label %then, label %join
then:
  %n = add nsw i32 %x, 1
  br label %join
join:
  %v = phi i32 [ %n, %then ], [ %x, %0 ]
  ret i32 %v
}

; The division must stay behind its guard.
; CHECK-LABEL: @guarded(
; CHECK:         br i1 %c
; CHECK:         udiv
define i32 @guarded(i1 %c, i32 %x) {
  br i1 %c, label %then, label %join
then:
  %n = udiv i32 1, %x
  br label %join
join:
  %v = phi i32 [ %n, %then ], [ 0, %0 ]
  ret i32 %v
}

; The empty block is all that tells the two edges of the switch apart.
; CHECK-LABEL: @needed(
; CHECK:         phi i32 [ 1, %0 ], [ 2, %empty ], [ 3, %other ]
define i32 @needed(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %empty ]
empty:
  br label %join
other:
  call void @effect(i32 0)
  br label %join
join:
  %v = phi i32 [ 1, %0 ], [ 2, %empty ], [ 3, %other ]
  ret i32 %v
}

; CHECK-LABEL: @addressed(
; CHECK:       dead:
; CHECK-NEXT:    unreachable
define ptr @addressed() {
  ret ptr blockaddress(@addressed, %dead)
dead:
  call void @effect(i32 0)
  br label %dead
}
