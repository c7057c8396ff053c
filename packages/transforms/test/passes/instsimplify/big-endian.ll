; RUN: wyrm opt -S -passes=instsimplify %s | FileCheck %s
target datalayout = "E"

@words = constant [2 x i16] [i16 u0x0102, i16 u0x0304]

; CHECK-LABEL: define i16 @across(
; CHECK-NEXT:    ret i16 515
define i16 @across() {
  %r = load i16, ptr getelementptr (i8, ptr @words, i64 1), align 1
  ret i16 %r
}
