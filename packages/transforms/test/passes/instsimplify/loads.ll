; RUN: wyrm opt -S -passes=instsimplify %s | FileCheck %s
target datalayout = "e-ni:1"

@text = constant [4 x i8] c"\01\02\03\04"
@record = constant { i8, float, ptr } { i8 7, float 1.0, ptr @text }
@zeros = constant [8 x i32] zeroinitializer
@flag = constant i1 true
@managed = constant ptr addrspace(1) @heap
@heap = addrspace(1) global i8 0
@replaceable = weak constant i32 1
@variable = global i32 1

declare void @use(...)

; CHECK-LABEL: define void @folded(
; CHECK-NEXT:    @use(i16 770, i32 7, i32 1065353216, ptr @text, i64 ptrtoint (ptr @text to i64), <2 x i16> <i16 513, i16 1027>, i32 0, i32 131073)
define void @folded(i64 %i) {
  %across = load i16, ptr getelementptr (i8, ptr @text, i64 1), align 1
  %padded = load i32, ptr @record
  %bits = load i32, ptr getelementptr (i8, ptr @record, i64 4)
  %middle = getelementptr i8, ptr @record, i64 4
  %last = getelementptr i32, ptr %middle, i64 1
  %pointer = load ptr, ptr %last
  %address = load i64, ptr %last
  %lanes = load <2 x i16>, ptr @text, align 1
  %somewhere = getelementptr i32, ptr @zeros, i64 %i
  %zero = load i32, ptr %somewhere
  %cast = bitcast <2 x i16> <i16 1, i16 2> to i32
  call void (...) @use(i16 %across, i32 %padded, i32 %bits, ptr %pointer, i64 %address, <2 x i16> %lanes, i32 %zero, i32 %cast)
  ret void
}

; CHECK-LABEL: define void @kept(
; CHECK-COUNT-7: = load
define void @kept() {
  %a = load i32, ptr @replaceable
  %b = load i32, ptr @variable
  %c = load volatile i8, ptr @text
  %d = load i64, ptr @text, align 1
  %e = load i32, ptr getelementptr (i8, ptr @record, i64 8)
  %f = load i8, ptr @flag
  %g = load i64, ptr @managed
  call void (...) @use(i32 %a, i32 %b, i8 %c, i64 %d, i32 %e, i8 %f, i64 %g)
  ret void
}
