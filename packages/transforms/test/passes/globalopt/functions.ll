; RUN: wyrm opt -S -passes=globalopt %s | FileCheck %s
@cell = global i32 -12
@slot = global ptr null

; CHECK-LABEL: define internal fastcc i32 @add(
; CHECK-NEXT:    add i32 7, %varied
define internal i32 @add(i32 %fixed, i32 %varied) {
  %sum = add i32 %fixed, %varied
  ret i32 %sum
}

; Reading @cell by name would break the promise to read only through arguments.
; CHECK-LABEL: define internal fastcc i32 @read(
; CHECK-NEXT:    load i32, ptr %p
define internal i32 @read(ptr %p) memory(argmem: read) {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: define internal i32 @taken(
; CHECK-NEXT:    ret i32 %n
define internal i32 @taken(i32 %n) {
  ret i32 %n
}

; CHECK-LABEL: define internal i32 @forwards(
define internal i32 @forwards(i32 %n) {
  %r = musttail call i32 @taken(i32 %n)
  ret i32 %r
}

; CHECK-LABEL: define i32 @main(
; CHECK:         call fastcc i32 @add(i32 7, i32 %v)
define i32 @main() {
  store ptr @taken, ptr @slot
  %v = call i32 @read(ptr @cell)
  %a = call i32 @add(i32 7, i32 %v)
  %b = call i32 @add(i32 7, i32 %a)
  %c = call i32 @forwards(i32 -2)
  %r = add i32 %b, %c
  ret i32 %r
}
