; RUN: wyrm opt -S -passes=simplifycfg %s | FileCheck %s
@slot = global i32 0

; The first edge decides the test, so only the second still reaches it. %n is used later, on both paths.
; CHECK-LABEL: @known(
; CHECK:         store volatile i32 1, ptr @slot
; CHECK-NEXT:    add i32 7, 1
; CHECK-NEXT:    br label %yes
define i32 @known(i1 %c, i1 %d, i32 %x) {
  br i1 %c, label %first, label %second
first:
  store volatile i32 1, ptr @slot, align 4
  br label %test
second:
  store volatile i32 2, ptr @slot, align 4
  br label %test
test:
  %flag = phi i1 [ true, %first ], [ %d, %second ]
  %v = phi i32 [ 7, %first ], [ %x, %second ]
  %n = add i32 %v, 1
  br i1 %flag, label %yes, label %no
yes:
  store volatile i32 %n, ptr @slot, align 4
  ret i32 %n
no:
  ret i32 0
}

define i32 @main() {
  %a = call i32 @known(i1 true, i1 false, i32 100)
  %b = call i32 @known(i1 false, i1 true, i32 100)
  %c = call i32 @known(i1 false, i1 false, i32 100)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %status = sub i32 %abc, 109
  ret i32 %status
}
