; An intrinsic means the library's function, whatever the module's own locals are called. A trap may name a handler.

@zero = global double 0.0
@log = internal global i32 0
declare void @exit(i32)

define internal double @exp(double %x) {
  ret double 5.0
}

define private double @cos(double %x) {
  ret double 7.0
}

define void @succeed() {
  call void @exit(i32 0)
  unreachable
}

define i32 @main() {
  %zero = load volatile double, ptr @zero
  %one = call double @llvm.exp.f64(double %zero)
  %none = call double @llvm.log.f64(double %one)
  %again = call double @llvm.cos.f64(double %none)
  %five = call double @exp(double %zero)
  %sum = fadd double %again, %five
  %isRight = fcmp oeq double %sum, 6.0
  br i1 %isRight, label %right, label %wrong
right:
  call void @llvm.trap() "trap-func-name"="succeed"
  unreachable
wrong:
  ret i32 1
}
