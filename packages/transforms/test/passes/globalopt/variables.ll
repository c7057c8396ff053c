; RUN: wyrm opt -S -passes=globalopt %s | FileCheck %s
; CHECK: @table = internal constant
; CHECK: @reset = internal constant
; CHECK: @unread = internal constant
; CHECK: @changed = internal global
; CHECK: @merged = internal global
; CHECK: @escaped = internal global
; CHECK: @watched = internal global
; CHECK: @pointed_at = internal global
; CHECK: @visible = global
@table = internal global [2 x i32] [i32 1, i32 2]
@reset = internal global i32 4
@unread = internal global [2 x i32] zeroinitializer
@changed = internal global i32 0
@merged = internal global i32 0
@escaped = internal global i32 0
@watched = internal global i32 0
@pointed_at = internal global i32 0
@visible = global ptr @pointed_at

; CHECK-LABEL: define i32 @work(
; CHECK-NOT:     store
; CHECK:         store i32 1, ptr @changed
; CHECK:         store i32 2, ptr %either
; CHECK:         store volatile i32 3, ptr @watched
define i32 @work(i64 %i, i1 %c, ptr %out) {
  %at = getelementptr i32, ptr @table, i64 %i
  %a = load i32, ptr %at
  store i32 4, ptr @reset
  %b = load i32, ptr @reset
  store i32 %b, ptr getelementptr (i8, ptr @unread, i64 4)
  store i32 1, ptr @changed
  %d = load i32, ptr @changed
  %either = select i1 %c, ptr @merged, ptr %out
  store i32 2, ptr %either
  store ptr @escaped, ptr %out
  store volatile i32 3, ptr @watched
  ret i32 %a
}
