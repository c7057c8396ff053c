; The C library reads our va_list, with named parameters in both kinds of register and in memory.

@format = constant [44 x i8] c"%d %d %g %g %g %g %g %g %g %Lg %s %d %g %ld\00"
@word = constant [2 x i8] c"w\00"
@expected = constant [34 x i8] c"1 2 3 4 5 6 7 8 9 1 w 10 11.5 -12\00"
declare i32 @vsprintf(ptr, ptr, ptr)
declare i32 @strcmp(ptr, ptr)

define internal i32 @compare(i32, double, x86_fp80, ptr %buffer, float, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start(ptr %list)
  call i32 @vsprintf(ptr %buffer, ptr @format, ptr %list)
  call void @llvm.va_end(ptr %list)
  %order = call i32 @strcmp(ptr %buffer, ptr @expected)
  ret i32 %order
}

define i32 @main() {
  %buffer = alloca [100 x i8]
  %order = call i32 (i32, double, x86_fp80, ptr, float, ...) @compare(
      i32 0, double 0.0, x86_fp80 0xK00000000000000000000, ptr %buffer, float 0.0,
      i32 1, i32 2, double 3.0, double 4.0, double 5.0, double 6.0, double 7.0, double 8.0, double 9.0,
      x86_fp80 0xK3FFF8000000000000000, ptr @word, i32 10, double 11.5, i64 -12)
  %bad = icmp ne i32 %order, 0
  %status = zext i1 %bad to i32
  ret i32 %status
}
