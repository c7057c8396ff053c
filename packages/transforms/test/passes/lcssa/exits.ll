; RUN: wyrm opt -S -passes=lcssa %s | FileCheck %s

; CHECK-LABEL: define i32 @two_exits(
; CHECK:       left:
; CHECK-NEXT:    [[LEFT:%.*]] = phi i32 [ %x, %loop ]
; CHECK:       right:
; CHECK-NEXT:    [[RIGHT:%.*]] = phi i32 [ %x, %latch ]
; CHECK:       join:
; CHECK-NEXT:    [[BOTH:%.*]] = phi i32 [ [[LEFT]], %left ], [ [[RIGHT]], %right ]
; CHECK:       ret i32 [[BOTH]]
define i32 @two_exits(i1 %a, i1 %b) {
entry:
  br label %loop
loop:
  %x = call i32 @next()
  br i1 %a, label %left, label %latch
latch:
  br i1 %b, label %right, label %loop
left:
  br label %join
right:
  br label %join
join:
  br label %end
end:
  ret i32 %x
}

; CHECK-LABEL: define i32 @nested(
; CHECK:       [[INNER:%.*]] = phi i32 [ %x, %inner ]
; CHECK:       [[OUTER:%.*]] = phi i32 [ [[INNER]], %latch ]
; CHECK-NEXT:  ret i32 [[OUTER]]
define i32 @nested(i1 %a, i1 %b) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = call i32 @next()
  br i1 %a, label %inner, label %latch
latch:
  br i1 %b, label %outer, label %end
end:
  ret i32 %x
}

; A lifetime marker must name its slot directly.
; CHECK-LABEL: define void @slot(
; CHECK-NOT:   phi
define void @slot(i1 %a) {
entry:
  br label %loop
loop:
  %p = alloca i32
  br i1 %a, label %loop, label %end
end:
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

declare i32 @next()
declare void @llvm.lifetime.end.p0(ptr)
