; Each operation must raise just the exceptions that IEEE 754 gives it. The status is the number of the first that does not.

@nan = global double 0x7FF8000000000000
@one = global double 1.0
@large = global double 0x43E0000000000000
@pair = global <2 x float> <float 1.0, float 2.0>
@sink = global i64 0, align 8
declare i32 @feclearexcept(i32)
declare i32 @fetestexcept(i32)
declare void @exit(i32)

define void @expect(i32 %step, i32 %wanted) strictfp {
  %raised = call i32 @fetestexcept(i32 61) strictfp
  call i32 @feclearexcept(i32 61) strictfp
  %isRight = icmp eq i32 %raised, %wanted
  br i1 %isRight, label %done, label %fail
fail:
  call void @exit(i32 %step) strictfp
  unreachable
done:
  ret void
}

define i32 @main() strictfp {
  %nan = load volatile double, ptr @nan
  %one = load volatile double, ptr @one
  %large = load volatile double, ptr @large
  %pair = load volatile <2 x float>, ptr @pair

  call i1 @llvm.experimental.constrained.fcmps.f64(double %nan, double %one, metadata !"olt", metadata !"fpexcept.strict") strictfp
  call void @expect(i32 1, i32 1) strictfp
  call i1 @llvm.experimental.constrained.fcmps.f64(double %one, double %large, metadata !"olt", metadata !"fpexcept.strict") strictfp
  call void @expect(i32 2, i32 0) strictfp

  %isLess = call i1 @llvm.experimental.constrained.fcmp.f64(double %nan, double %one, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %lesser = select i1 %isLess, double %nan, double %one
  store volatile double %lesser, ptr @sink
  call void @expect(i32 3, i32 0) strictfp
  call double @llvm.experimental.constrained.minnum.f64(double %nan, double %one, metadata !"fpexcept.strict") strictfp
  call void @expect(i32 4, i32 0) strictfp

  call i64 @llvm.experimental.constrained.fptoui.i64.f64(double %one, metadata !"fpexcept.strict") strictfp
  call void @expect(i32 5, i32 0) strictfp
  call i64 @llvm.experimental.constrained.fptoui.i64.f64(double %large, metadata !"fpexcept.strict") strictfp
  call void @expect(i32 6, i32 0) strictfp

  call <2 x float> @llvm.experimental.constrained.fdiv.v2f32(<2 x float> %pair, <2 x float> %pair, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @expect(i32 7, i32 0) strictfp
  ret i32 0
}
