; A program as LLVM 3.4 wrote it. LLVM 22 refuses it.
%struct.greeting = type { i32, i8* }

@text = private unnamed_addr constant [15 x i8] c"Hello from %d\0A\00"
@greeting = global %struct.greeting { i32 2013, i8* getelementptr inbounds ([15 x i8]* @text, i32 0, i32 0) }

define i32 @main() nounwind {
entry:
  %year.address = bitcast %struct.greeting* @greeting to i32*
  %year = load i32* %year.address, align 8, !tbaa !0
  %format = load i8** getelementptr inbounds (%struct.greeting* @greeting, i32 0, i32 1), align 8
  %written = call i32 (i8*, ...)* @printf(i8* %format, i32 %year)
  ret i32 0
}

declare i32 @printf(i8* nocapture readonly, ...) nounwind

!0 = metadata !{metadata !"int", metadata !1}
!1 = metadata !{metadata !"Simple C/C++ TBAA"}
