; RUN: wyrm opt -S -passes=sroa %s | FileCheck %s

; %p has just been read, so it can be read again whichever is chosen.
; CHECK-LABEL: define i32 @minimum(
; CHECK-NOT:     alloca
; CHECK:         [[AGAIN:%[0-9]+]] = load i32, ptr %p
; CHECK-NEXT:    %v = select i1 %less, i32 [[AGAIN]], i32 %n
define i32 @minimum(ptr %p, i32 %n) {
  %x = alloca i32
  store i32 %n, ptr %x
  %other = load i32, ptr %p
  %less = icmp slt i32 %other, %n
  %at = select i1 %less, ptr %p, ptr %x
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: define i32 @may_be_null(
; CHECK:         select i1 %c, ptr %p, ptr %x
define i32 @may_be_null(i1 %c, ptr %p) {
  %x = alloca i32
  store i32 1, ptr %x
  %at = select i1 %c, ptr %p, ptr %x
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: define i32 @merged(
; CHECK:       other:
; CHECK-NEXT:    [[READ:%.*]] = load i32, ptr %p
; CHECK:         %v = phi i32 [ 1, %entry ], [ [[READ]], %other ]
define i32 @merged(i1 %c, ptr %p) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %at = phi ptr [ %x, %entry ], [ %p, %other ]
  %v = load i32, ptr %at
  ret i32 %v
}

; CHECK-LABEL: define i32 @written_between(
; CHECK:         phi ptr
define i32 @written_between(i1 %c, ptr %p) {
entry:
  %x = alloca i32
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %at = phi ptr [ %x, %entry ], [ %p, %other ]
  store i32 2, ptr %x
  %v = load i32, ptr %at
  ret i32 %v
}
