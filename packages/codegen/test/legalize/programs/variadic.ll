; va_arg takes values from both kinds of register, and then from the stack.
define void @rounds(i32 %count, ...) {
entry:
  %first = alloca [24 x i8], align 16
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start(ptr %first)
  call void @llvm.va_copy(ptr %list, ptr %first)
  br label %loop
loop:
  %left = phi i32 [%count, %entry], [%less, %loop]
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, double
  %c = va_arg ptr %list, i64
  %d = va_arg ptr %list, <4 x float>
  %e = va_arg ptr %list, double
  call void (...) @show(i32 %a)
  call void (...) @show(double %b)
  call void (...) @show(i64 %c)
  call void (...) @show(<4 x float> %d)
  call void (...) @show(double %e)
  %less = sub i32 %left, 1
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %end
end:
  %start = va_arg ptr %first, i32
  call void (...) @show(i32 %start)
  call void @llvm.va_end(ptr %list)
  ret void
}

define void @test() {
  call void (i32, ...) @rounds(i32 4,
    i32 1, double 2.0, i64 3, <4 x float> splat (float 4.0), double 5.0,
    i32 6, double 7.0, i64 8, <4 x float> splat (float 9.0), double 10.0,
    i32 11, double 12.0, i64 13, <4 x float> splat (float 14.0), double 15.0,
    i32 16, double 17.0, i64 18, <4 x float> splat (float 19.0), double 20.0)
  ret void
}
