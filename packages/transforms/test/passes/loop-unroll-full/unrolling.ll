; RUN: wyrm opt -S -passes=loop-unroll-full %s | FileCheck %s
@table = constant [3 x i32] [i32 3, i32 5, i32 7]

; CHECK-LABEL: define i32 @nest_folds(
; CHECK-NOT:     phi
; CHECK:         ret i32 30
define i32 @nest_folds() {
entry:
  br label %outer
outer:
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  %start = phi i32 [ 0, %entry ], [ %sum, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %old = phi i32 [ %start, %outer ], [ %sum, %inner ]
  %p = getelementptr i32, ptr @table, i64 %i
  %x = load i32, ptr %p
  %sum = add i32 %old, %x
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, 3
  br i1 %more, label %inner, label %latch
latch:
  %j.next = add i32 %j, 1
  %again = icmp ne i32 %j.next, 2
  br i1 %again, label %outer, label %end
end:
  ret i32 %sum
}

; CHECK-LABEL: define i32 @other_exit(
; CHECK:         icmp eq i32 0, %key
; CHECK:         icmp eq i32 1, %key
; CHECK:         %r = phi i32 [ 0, %{{.*}} ], [ 1, %{{.*}} ], [ -1, %{{.*}} ]
define i32 @other_exit(i32 %key) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %key
  br i1 %found, label %end, label %latch
latch:
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, 2
  br i1 %c, label %loop, label %end
end:
  %r = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %r
}

; CHECK-LABEL: define void @scopes(
; CHECK: call void @llvm.experimental.noalias.scope.decl
; CHECK:         scope.decl(metadata [[FIRST:![0-9]+]])
; CHECK-NEXT:    store i32 0, {{.*}} !alias.scope [[FIRST]]
; CHECK-NOT:     [[FIRST]]
; CHECK:         ret void
define void @scopes(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 %i, ptr %p, !alias.scope !2
  %c = icmp eq i32 %i, 0
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @too_long(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop:
define void @too_long(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, 1000
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @disabled(
; CHECK:         br i1 %c, label %loop, label %end, !llvm.loop
define void @disabled(ptr %p) {
entry:
  br label %loop
loop:
  %c = phi i1 [ true, %entry ], [ false, %loop ]
  store i1 %c, ptr %p
  br i1 %c, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

define i32 @main() {
  %thirty = call i32 @nest_folds()
  %one = call i32 @other_exit(i32 1)
  %missing = call i32 @other_exit(i32 2)
  %product = mul i32 %thirty, %one
  %signed = mul i32 %product, %missing
  %wrong = add i32 %signed, 30
  ret i32 %wrong
}

declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
