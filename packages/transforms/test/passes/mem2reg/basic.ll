; RUN: wyrm opt -S -passes=mem2reg %s | FileCheck %s

; %scratch is written in the loop but dead at its head, so only %sum and %i get phis.
; CHECK-LABEL: define i32 @loop(
; CHECK-NOT:     alloca
; CHECK:       head:
; CHECK-NEXT:    %i = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT:    %sum = phi i32 [ 0, %entry ], [ %more, %body ]
; CHECK-NEXT:    icmp slt i32 %i, %n
; CHECK:         %more = add i32 %sum, %i
; CHECK:         ret i32 %sum
define i32 @loop(i32 %n) {
entry:
  %sum = alloca i32
  %i = alloca i32
  %scratch = alloca i32
  store i32 0, ptr %sum
  store i32 0, ptr %i
  br label %head
head:
  %a = load i32, ptr %i
  %go = icmp slt i32 %a, %n
  br i1 %go, label %body, label %done
body:
  store i32 %a, ptr %scratch
  %b = load i32, ptr %scratch
  %c = load i32, ptr %sum
  %more = add i32 %c, %b
  store i32 %more, ptr %sum
  %next = add i32 %a, 1
  store i32 %next, ptr %i
  br label %head
done:
  %result = load i32, ptr %sum
  ret i32 %result
}

; CHECK-LABEL: define i32 @odd_edges(
; CHECK:         phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ], [ poison, %dead ]
define i32 @odd_edges(i32 %n) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  store i32 2, ptr %x
  br label %join
dead:
  store i32 %late, ptr %x
  %late = load i32, ptr %x
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}

; Nothing is carried round the loop: each iteration has a fresh variable.
; CHECK-LABEL: define void @lifetime(
; CHECK-NOT:     phi
; CHECK:         phi ptr [ undef, %head ], [ %p, %set ]
; CHECK-NEXT:    call void @use(
; CHECK-NEXT:    br label %head
define void @lifetime(i1 %c, ptr %p) {
entry:
  %x = alloca ptr
  br label %head
head:
  call void @llvm.lifetime.start.p0(ptr %x)
  br i1 %c, label %set, label %join
set:
  store ptr %p, ptr %x
  br label %join
join:
  %v = load ptr, ptr %x
  call void @use(ptr %v)
  call void @llvm.lifetime.end.p0(ptr %x)
  br label %head
}

; CHECK-LABEL: define i32 @indirect(
; CHECK-NEXT:    ret i32 7
define i32 @indirect() {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %v = load i32, ptr %x
  ret i32 %v
}

; CHECK-LABEL: define void @kept(
; CHECK-NEXT:    %escapes = alloca
; CHECK-NEXT:    %volatile = alloca
; CHECK-NEXT:    %punned = alloca
; CHECK-NEXT:    %self = alloca
define void @kept() {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %self = alloca ptr
  call void @use(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store float 1.0, ptr %punned
  store ptr %self, ptr %self
  ret void
}

define i32 @main() {
  %sum = call i32 @loop(i32 5)
  %status = sub i32 %sum, 10
  ret i32 %status
}

define void @use(ptr %p) {
  ret void
}
