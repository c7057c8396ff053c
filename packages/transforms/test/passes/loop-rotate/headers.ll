; RUN: wyrm opt -S -passes=loop-rotate %s | FileCheck %s

; The two phis swap in each iteration.
; CHECK-LABEL: define i32 @swaps(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[GUARD:%.*]] = icmp slt i32 0, %n
; CHECK-NEXT:    br i1 [[GUARD]], label %body, label %end{{$}}
; CHECK:       body:
; CHECK:         [[TEST:%.*]] = icmp slt i32 %next, %n
; CHECK-NEXT:    br i1 [[TEST]], label %body, label %end, !llvm.loop
define i32 @swaps(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ 1, %entry ], [ %b, %body ]
  %b = phi i32 [ 2, %entry ], [ %a, %body ]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %body, label %end
body:
  %next = add i32 %i, 1
  br label %loop, !llvm.loop !0
end:
  ret i32 %a
}

; CHECK-LABEL: define void @guard_folds(
; CHECK-NEXT:  entry:
; CHECK-NEXT:      #dbg_value(i32 0,
; CHECK-NEXT:    br label %body
; CHECK:         [[I:%.*]] = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT:      #dbg_value(i32 [[I]],
; CHECK-NEXT:    %next = add
; CHECK-NEXT:      #dbg_value(i32 %next,
define void @guard_folds() !dbg !8 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
    #dbg_value(i32 %i, !9, !DIExpression(), !10)
  %c = icmp slt i32 %i, 100
  br i1 %c, label %body, label %end
body:
    #dbg_value(i32 %i, !9, !DIExpression(), !10)
  %next = add i32 %i, 1
  br label %loop
end:
  ret void
}

; CHECK-LABEL: define void @convergent(
; CHECK:       loop:
; CHECK-NEXT:    call i1 @test()
; CHECK-NEXT:    br i1 %c, label %body, label %end
define void @convergent() {
entry:
  br label %loop
loop:
  %c = call i1 @test() convergent
  br i1 %c, label %body, label %end
body:
  br label %loop
end:
  ret void
}

; CHECK-LABEL: define void @declares_scope(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
define void @declares_scope(i1 %c) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %c, label %body, label %end
body:
  br label %loop
end:
  ret void
}

define i1 @test() {
  ret i1 false
}

define i32 @main() {
  %none = call i32 @swaps(i32 0)
  %odd = call i32 @swaps(i32 3)
  %even = call i32 @swaps(i32 4)
  %product = mul i32 %none, %even
  %sum = add i32 %product, %odd
  %wrong = sub i32 %sum, 3
  ret i32 %wrong
}

declare void @llvm.experimental.noalias.scope.decl(metadata)
!llvm.dbg.cu = !{!6}
!llvm.module.flags = !{!5}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = distinct !DICompileUnit(language: DW_LANG_C, file: !7)
!7 = !DIFile(filename: "a.c", directory: "")
!8 = distinct !DISubprogram(name: "guard_folds", unit: !6, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!9 = !DILocalVariable(name: "i", scope: !8)
!10 = !DILocation(line: 1, scope: !8)
