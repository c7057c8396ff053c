; RUN: opt -S -passes=instcombine %s | FileCheck %s

; The second load is redundant: nothing writes between the two.
define i32 @forward(i8* %bytes) {
; CHECK-LABEL: @forward(
; CHECK-NEXT:    [[WORDS:%.*]] = bitcast i8* [[BYTES:%.*]] to i32*
; CHECK-NEXT:    [[FIRST:%.*]] = load i32, i32* [[WORDS]], align 4
; CHECK-NOT:     load i32, i32*
; CHECK:         ret i32
  %words = bitcast i8* %bytes to i32*
  %first = load i32, i32* %words, align 4
  %second = load i32, i32* %words, align 4
  %sum = add i32 %first, %second
  ret i32 %sum
}
