$twice = comdat any

@table = constant [2 x i32 (i32)*] [i32 (i32)* @twice, i32 (i32)* null]

define linkonce_odr i32 @twice(i32 %n) comdat {
  %doubled = shl i32 %n, 1
  ret i32 %doubled
}

define i32 @main() {
entry:
  %f = load i32 (i32)** getelementptr inbounds ([2 x i32 (i32)*]* @table, i64 0, i64 0), !nonnull !0
  br label %loop

loop:
  %n = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = tail call i32 (i32)* %f(i32 %n)
  %again = icmp slt i32 %next, 64
  br i1 %again, label %loop, label %done, !llvm.loop !1, !prof !3

done:
  %status = xor i32 %next, 64
  ret i32 %status
}

!0 = !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = !{!"branch_weights", i32 5, i32 1}
