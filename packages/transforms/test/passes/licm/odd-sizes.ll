; RUN: wyrm opt -S -passes=licm %s | FileCheck %s

; Storing back an i1 that was only loaded would clear the other bits of its byte.
; CHECK-LABEL: @flip(
; CHECK: store:
; CHECK: store i1
; CHECK: latch:
; CHECK-NOT: store i1
define i8 @flip(i1 %c, i32 %n) {
entry:
  %slot = alloca i8
  store i8 -2, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %store, label %latch
store:
  %old = load i1, ptr %slot
  %new = xor i1 %old, true
  store i1 %new, ptr %slot
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  %byte = load i8, ptr %slot
  ret i8 %byte
}

define i32 @main() {
  %byte = call i8 @flip(i1 false, i32 3)
  %wrong = icmp ne i8 %byte, -2
  %status = zext i1 %wrong to i32
  ret i32 %status
}
