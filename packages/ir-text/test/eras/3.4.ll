target triple = "x86_64-unknown-linux-gnu"

%struct.box = type { i32, [2 x i16] }

@format = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@box = global %struct.box { i32 4, [2 x i16] [i16 1, i16 2] }
@same = alias internal %struct.box* @box
@bytes = alias weak bitcast (%struct.box* @box to i8*)

define i32 @main() #0 {
  %text = alloca [16 x i8], align 16
  %1 = bitcast [16 x i8]* %text to i8*
  call void @llvm.memset.p0i8.i64(i8* %1, i8 0, i64 16, i32 16, i1 false)
  %2 = cmpxchg i32* getelementptr inbounds (%struct.box* @same, i32 0, i32 0), i32 4, i32 123 seq_cst
  %3 = load atomic i32* bitcast (i8* @bytes to i32*) singlethread acquire, align 4
  %4 = invoke i32 (i8*, i8*, ...)* @sprintf(i8* %1, i8* getelementptr ([3 x i8]* @format, i64 0, i64 0), i32 %3)
          to label %5 unwind label %8

; <label>:5
  %6 = add i32 %2, %4
  %7 = sub i32 %6, 7
  ret i32 %7

; <label>:8
  %9 = landingpad { i8*, i32 } personality i8* bitcast (i32 (...)* @__gxx_personality_v0 to i8*)
          cleanup
  resume { i8*, i32 } %9
}

declare i32 @sprintf(i8* nocapture, i8* nocapture readonly, ...)
declare i32 @__gxx_personality_v0(...)
declare void @llvm.memset.p0i8.i64(i8* nocapture, i8, i64, i32, i1) nounwind

attributes #0 = { uwtable "no-frame-pointer-elim"="true" }

!llvm.ident = !{!0}
!0 = metadata !{metadata !"a compiler"}
