; RUN: wyrm opt -S -passes=loop-simplify %s | FileCheck %s

; CHECK-LABEL: define i32 @all_three(
; CHECK:       br i1 %a, label %loop.preheader, label %end
; CHECK:       loop.latch:
; CHECK-NEXT:    %i.merged = phi i32 [ 1, %loop ], [ 2, %more ]
; CHECK-NEXT:    br label %loop, !llvm.loop
; CHECK:       %i = phi i32 [ 0, %loop.preheader ], [ %i.merged, %loop.latch ]
; CHECK:       br i1 %b, label %loop.latch, label %end.exit{{$}}
; CHECK:       %r = phi i32 [ 7, %entry ], [ %i, %end.exit ]
define i32 @all_three(i1 %a, i1 %b) {
entry:
  br i1 %a, label %loop, label %end
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %more ]
  br i1 %a, label %loop, label %more, !llvm.loop !0
more:
  br i1 %b, label %loop, label %end, !llvm.loop !0
end:
  %r = phi i32 [ 7, %entry ], [ %i, %more ]
  ret i32 %r
}

; Only one way round promises progress, so the loop does not.
; CHECK-LABEL: define void @hints_differ(
; CHECK-NOT:   !llvm.loop
define void @hints_differ(i1 %a) {
entry:
  br label %loop
loop:
  br i1 %a, label %loop, label %more
more:
  br label %loop, !llvm.loop !0
}

; CHECK-LABEL: define void @shared_pad(
; CHECK-COUNT-2: landingpad
; CHECK:       pad:
; CHECK-NEXT:    [[E:%.*]] = phi { ptr, i32 }
; CHECK-NEXT:    resume { ptr, i32 } [[E]]
define void @shared_pad() personality ptr @work {
entry:
  invoke void @work() to label %loop unwind label %pad
loop:
  invoke void @work() to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: define void @entered_by_address(
; CHECK-NOT:   preheader
define void @entered_by_address(ptr %p) {
entry:
  indirectbr ptr %p, [label %loop, label %end]
loop:
  br label %loop
end:
  ret void
}

declare void @work()
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
