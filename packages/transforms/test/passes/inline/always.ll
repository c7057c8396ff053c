; RUN: wyrm opt -S -passes=default<O0> %s | FileCheck %s
; RUN: wyrm opt -S -passes=default<O2> %s | FileCheck %s

; No library has these two, so a call that stayed would not link.
define available_externally i32 @inner(i32 %x) alwaysinline {
  %y = add i32 %x, 1
  ret i32 %y
}

define available_externally i32 @outer(i32 %x) alwaysinline {
  %y = call i32 @inner(i32 %x)
  ret i32 %y
}

define i32 @plain(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define i32 @caller(
; CHECK-NEXT:    add i32 %x, 1
; CHECK-NEXT:    call i32 @plain(
; CHECK-NEXT:    ret i32
define i32 @caller(i32 %x) noinline optnone {
  %y = call i32 @outer(i32 %x)
  %z = call i32 @plain(i32 %y)
  ret i32 %z
}
