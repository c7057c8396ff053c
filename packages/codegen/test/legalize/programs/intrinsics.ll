; The intrinsics that the random cases leave out.
@numbers = global [8 x i32] [i32 1, i32 -2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@pointer = global ptr @numbers

define void @rounding() strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %mode = call i32 @llvm.get.rounding() strictfp
  %up = call double @llvm.experimental.constrained.fdiv(double 1.0, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %root = call double @llvm.experimental.constrained.sqrt(double 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %less = call i1 @llvm.experimental.constrained.fcmps(double %up, double %root, metadata !"olt", metadata !"fpexcept.strict") strictfp
  call void (...) @show(i32 %mode)
  call void (...) @show(double %up)
  call void (...) @show(double %root)
  call void (...) @show(i1 %less)
  ret void
}

define void @test() {
  call void @rounding()
  %unknown = load volatile ptr, ptr @pointer
  %v = load <6 x i32>, ptr %unknown, align 4
  %u = mul <6 x i32> %v, %v
  %w = load <4 x i32>, ptr %unknown, align 4
  %f = sitofp <4 x i32> %w to <4 x float>
  %n = extractelement <6 x i32> %v, i32 4
  %k = icmp sgt <4 x i32> %w, splat (i32 2)
  %pointers = getelementptr [2 x i32], ptr @numbers, <4 x i32> <i32 0, i32 1, i32 3, i32 2>, i32 1
  %r0 = call <6 x i32> @llvm.vector.reverse(<6 x i32> %v)
  call void (...) @show(<6 x i32> %r0)
  %r1 = call <6 x i32> @llvm.vector.splice.left(<6 x i32> %v, <6 x i32> %u, i32 2)
  call void (...) @show(<6 x i32> %r1)
  %r2 = call <6 x i32> @llvm.vector.splice.right(<6 x i32> %v, <6 x i32> %u, i32 1)
  call void (...) @show(<6 x i32> %r2)
  %r3 = call <2 x i32> @llvm.vector.extract(<6 x i32> %v, i64 4)
  call void (...) @show(<2 x i32> %r3)
  %r4 = call <6 x i32> @llvm.vector.insert(<6 x i32> %v, <2 x i32> <i32 70, i32 80>, i64 2)
  call void (...) @show(<6 x i32> %r4)
  %r5 = call <8 x i32> @llvm.vector.interleave2(<4 x i32> %w, <4 x i32> splat (i32 9))
  call void (...) @show(<8 x i32> %r5)
  %r6 = call <4 x i32> @llvm.stepvector()
  call void (...) @show(<4 x i32> %r6)
  %r7 = call <4 x i1> @llvm.get.active.lane.mask(i32 7, i32 10)
  call void (...) @show(<4 x i1> %r7)
  %r8 = call i32 @llvm.experimental.cttz.elts(<4 x i1> %k, i1 false)
  call void (...) @show(i32 %r8)
  %r9 = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %w, <4 x i1> %k, i32 -1)
  call void (...) @show(i32 %r9)
  %r10 = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> %w, <4 x i1> %k, <4 x i32> splat (i32 -1))
  call void (...) @show(<4 x i32> %r10)
  %r11 = call <4 x i32> @llvm.masked.gather(<4 x ptr> %pointers, <4 x i1> %k, <4 x i32> splat (i32 -1))
  call void (...) @show(<4 x i32> %r11)
  %r12 = call <6 x i32> @llvm.matrix.transpose(<6 x i32> %v, i32 2, i32 3)
  call void (...) @show(<6 x i32> %r12)
  %r13 = call <4 x i32> @llvm.matrix.multiply(<6 x i32> %v, <6 x i32> %u, i32 2, i32 3, i32 2)
  call void (...) @show(<4 x i32> %r13)
  %r14 = call <4 x i32> @llvm.matrix.column.major.load(ptr @numbers, i64 3, i1 false, i32 2, i32 2)
  call void (...) @show(<4 x i32> %r14)
  %r15 = call <4 x i32> @llvm.vp.add(<4 x i32> %w, <4 x i32> %w, <4 x i1> splat (i1 true), i32 4)
  call void (...) @show(<4 x i32> %r15)
  %r16 = call <4 x i8> @llvm.vp.trunc(<4 x i32> %w, <4 x i1> splat (i1 true), i32 4)
  call void (...) @show(<4 x i8> %r16)
  %r17 = call <4 x i1> @llvm.vp.icmp(<4 x i32> %w, <4 x i32> splat (i32 2), metadata !"sgt", <4 x i1> splat (i1 true), i32 4)
  call void (...) @show(<4 x i1> %r17)
  %r18 = call <4 x i32> @llvm.vp.merge(<4 x i1> %k, <4 x i32> %w, <4 x i32> splat (i32 -1), i32 2)
  call void (...) @show(<4 x i32> %r18)
  %r19 = call i32 @llvm.vp.reduce.add(i32 100, <4 x i32> %w, <4 x i1> %k, i32 4)
  call void (...) @show(i32 %r19)
  %r20 = call float @llvm.vector.reduce.fmax(<4 x float> %f)
  call void (...) @show(float %r20)
  %r21 = call i32 @llvm.clmul(i32 %n, i32 1234567)
  call void (...) @show(i32 %r21)
  %r22 = call double @llvm.powi(double 1.5, i32 %n)
  call void (...) @show(double %r22)
  %r23 = call i64 @llvm.lround(double -2.5)
  call void (...) @show(i64 %r23)
  %r24 = call i64 @llvm.objectsize(ptr %unknown, i1 false, i1 false, i1 false)
  call void (...) @show(i64 %r24)
  %halves = call {<2 x i32>, <2 x i32>} @llvm.vector.deinterleave2(<4 x i32> %w)
  %odd = extractvalue {<2 x i32>, <2 x i32>} %halves, 1
  call void (...) @show(<2 x i32> %odd)
  call void @llvm.masked.scatter(<4 x i32> %w, <4 x ptr> %pointers, <4 x i1> %k)
  call void @llvm.experimental.memset.pattern(ptr @numbers, i16 258, i64 3, i1 false)
  %all = load <8 x i32>, ptr @numbers, align 4
  call void (...) @show(<8 x i32> %all)
  ret void
}
