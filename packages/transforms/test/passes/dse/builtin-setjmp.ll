; RUN: wyrm opt -S -passes=dse %s | FileCheck %s

; `__builtin_setjmp` returns twice though no attribute says so, and the second return reads the store.
; CHECK-LABEL: @second_return(
; CHECK: store i32 1, ptr %state
define i32 @second_return(ptr %buffer) {
entry:
  %state = alloca i32
  store i32 0, ptr %state
  %code = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  %isFirst = icmp eq i32 %code, 0
  br i1 %isFirst, label %first, label %second
first:
  store i32 1, ptr %state
  call void @jump(ptr %buffer)
  ret i32 0
second:
  %seen = load i32, ptr %state
  ret i32 %seen
}

declare void @jump(ptr)
