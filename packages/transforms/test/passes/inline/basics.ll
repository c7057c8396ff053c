; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
%pair = type { i32, i32 }
@seen = global i32 0

define i32 @twice(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}

; CHECK-LABEL: define i32 @straight(
; CHECK-NEXT:    %sum.i = add i32 %x, %x
; CHECK-NEXT:    ret i32 %sum.i
define i32 @straight(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}

define i32 @pick(i32 %k, i32 %n) {
entry:
  switch i32 %k, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  %big = icmp sgt i32 %n, 9
  br i1 %big, label %early, label %join
early:
  ret i32 9
join:
  %v = phi i32 [ %n, %entry ], [ %n, %entry ], [ 5, %other ]
  ret i32 %v
}

; Only what the constant leaves reachable is copied.
; CHECK-LABEL: define i32 @pruned(
; CHECK-NOT:     icmp
; CHECK:         %v.i = phi i32 [ %n, %entry ]{{$}}
define i32 @pruned(i32 %n) {
entry:
  %r = call i32 @pick(i32 1, i32 %n)
  ret i32 %r
}

; CHECK-LABEL: define i32 @in_loop(
; CHECK:         %late = alloca i32
; CHECK:         br label %loop
; CHECK:         %r = phi i32 [ 9, %early.i{{[0-9]*}} ], [ %v.i
define i32 @in_loop(i32 %k) {
entry:
  %first = call i32 @pick(i32 %k, i32 %k)
  %late = alloca i32
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %r = call i32 @pick(i32 %i, i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %r, 9
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}

define void @sink(ptr %p) noinline {
  store volatile i32 1, ptr @seen
  ret void
}

define i32 @scribble(ptr byval(%pair) align 16 %p) {
  %own = alloca i32
  %old = load i32, ptr %p
  store i32 77, ptr %p
  tail call void @sink(ptr null)
  ret i32 %old
}

; CHECK-LABEL: define i32 @by_value(
; CHECK-NEXT:    %p.copy = alloca %pair, align 16
; CHECK-NEXT:    %own.i = alloca i32
; CHECK:         call void @llvm.lifetime.start.p0(ptr %own.i)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr %p.copy, ptr %s, i64 8, i1 false)
; CHECK:         {{^}}  call void @sink(ptr null)
; CHECK:         call void @llvm.lifetime.end.p0(ptr %own.i)
define i32 @by_value() {
  %s = alloca %pair, align 16
  store i32 3, ptr %s
  %old = call i32 @scribble(ptr byval(%pair) align 16 %s)
  %now = load i32, ptr %s
  %r = sub i32 %now, %old
  ret i32 %r
}

define void @variable_frame(i32 %n) {
  %buffer = alloca i8, i32 %n
  tail call void @sink(ptr null)
  ret void
}

; CHECK-LABEL: define void @frames(
; CHECK-NEXT:    %buffer.i = alloca i8, i32 4
; CHECK:         call void @variable_frame(i32 %n)
; CHECK-NEXT:    %savedstack = call ptr @llvm.stacksave.p0()
; CHECK-NEXT:    alloca i8, i32 %n
; CHECK-NEXT:    tail call void @sink
; CHECK-NEXT:    call void @llvm.stackrestore.p0(ptr %savedstack)
define void @frames(i32 %n) {
  call void @variable_frame(i32 4)
  call void @variable_frame(i32 %n)
  tail call void @variable_frame(i32 %n) alwaysinline
  ret void
}

define i32 @apply(ptr %f, i32 %n) {
  %r = call i32 %f(i32 %n)
  ret i32 %r
}

; A call that becomes direct is inlined in turn.
; CHECK-LABEL: define i32 @through_pointer(
; CHECK-NEXT:    ret i32 42
define i32 @through_pointer() {
  %r = call i32 @apply(ptr @twice, i32 21)
  ret i32 %r
}

define i32 @main() {
  %a = call i32 @by_value()
  %b = call i32 @in_loop(i32 2)
  %c = call i32 @pruned(i32 -52)
  %d = call i32 @through_pointer()
  call void @frames(i32 8)
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %r = add i32 %ab, %cd
  ret i32 %r
}
