; Writing past a buffer ends in __stack_chk_fail, which here is the only way to return 0.

@overflows = global i1 false
declare void @_exit(i32)

define void @__stack_chk_fail() {
  %expected = load i1, ptr @overflows
  %status = select i1 %expected, i32 0, i32 2
  call void @_exit(i32 %status)
  unreachable
}

define internal void @fill(i64 %n) ssp {
  %buffer = alloca [24 x i8]
  call void @llvm.memset(ptr %buffer, i8 65, i64 %n, i1 true)
  ret void
}

define i32 @main() {
  call void @fill(i64 24)
  store i1 true, ptr @overflows
  call void @fill(i64 32)
  ret i32 1
}
