; RUN: wyrm opt -S -passes=early-cse %s | FileCheck %s

; CHECK-LABEL: @generations(
; CHECK-NEXT:    %a = load i32, ptr %p{{$}}
; CHECK-NEXT:    store i32 1, ptr %q
; CHECK-NEXT:    %d = load i32, ptr %p
; CHECK-NEXT:    @use(i32 %a, i32 %a, i32 1, i32 %d)
define void @generations(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !range !{i32 0, i32 9}
  %b = load i32, ptr %p
  store i32 %b, ptr %p
  store i32 0, ptr %q
  store i32 1, ptr %q
  %c = load i32, ptr %q
  %d = load i32, ptr %p
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; A load through another pointer, or the handler of an exception, may see the first store.
; CHECK-LABEL: @seen(
; CHECK:         store i32 0
; CHECK:         store i32 1
; CHECK:         store i32 2
; CHECK:         store i8 3
define i32 @seen(ptr %p, ptr %q) {
  store i32 0, ptr %p
  %a = load i32, ptr %q
  store i32 1, ptr %p
  call void (...) @use() memory(none)
  store i32 2, ptr %p
  store i8 3, ptr %p
  ret i32 %a
}

; CHECK-LABEL: @ordered(
; CHECK:         @use(i32 %a, i32 %b, i32 %c, i32 %d)
define void @ordered(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load atomic i32, ptr %q acquire, align 4
  %d = load i32, ptr %p
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; CHECK-LABEL: @loop(
; CHECK:       head:
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK:         ret i32 %b
define i32 @loop(ptr %p, i1 %again) {
  store i32 0, ptr %p
  br label %head
head:
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  store i32 %b, ptr %p
  br i1 %again, label %head, label %exit
exit:
  %c = load i32, ptr %p
  ret i32 %c
}

declare void @use(...)
