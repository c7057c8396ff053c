; RUN: wyrm opt -S -passes=inline %s | FileCheck %s

declare void @use(ptr)

define void @buffer(i64 %n) {
  %bytes = alloca i32, i64 %n
  call void @use(ptr %bytes)
  ret void
}

; A call that never runs must not cost the caller its stack.
; CHECK-LABEL: @rarely(
; CHECK-NEXT: alloca i32, i64 16
; CHECK-NOT: alloca
; CHECK: call void @buffer(i64 1000000000)
; CHECK: call ptr @llvm.stacksave
; CHECK-NEXT: alloca i32, i64 20000
define void @rarely(i1 %c) {
  br i1 %c, label %then, label %end
then:
  call void @buffer(i64 16)
  call void @buffer(i64 1000000000)
  call void @buffer(i64 20000) alwaysinline
  br label %end
end:
  ret void
}
