; RUN: opt -S -passes=loop-reduce %s | FileCheck %s
target datalayout = "e-i64:64-n32:64"

; The index becomes a pointer that steps through the array.
; CHECK: %scevgep = getelementptr i32, i32* %{{.*}}, i64 1
define void @clear(i32* %array, i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, i32* %array, i64 %index
  store i32 0, i32* %slot
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
