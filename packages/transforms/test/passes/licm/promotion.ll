; RUN: wyrm opt -S -passes=licm %s | FileCheck %s
@g = global i32 0

; CHECK-LABEL: define void @sums(
; CHECK:         [[FIRST:%.*]] = load i32, ptr %p
; CHECK:       loop:
; CHECK-NEXT:    phi i32 [ [[FIRST]], %entry ], [ %sum, %loop ]
; CHECK-NOT:     ptr %p
; CHECK:       end:
; CHECK-NEXT:    store i32 %sum, ptr %p
define void @sums(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  %sum = add i32 %x, %i
  store i32 %sum, ptr %p
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, 5
  br i1 %c, label %loop, label %end
end:
  ret void
}

; Another thread could see a store that the program never makes, so only the load goes.
; CHECK-LABEL: define void @conditional(
; CHECK:         load i32, ptr @g
; CHECK:       then:
; CHECK-NEXT:    %sum = add
; CHECK-NEXT:    store i32 %sum, ptr @g
; CHECK:       end:
; CHECK-NEXT:    ret void
define void @conditional(i1 %a, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %a, label %then, label %latch
then:
  %x = load i32, ptr @g
  %sum = add i32 %x, 1
  store i32 %sum, ptr @g
  br label %latch
latch:
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @own_slot(
; CHECK:       then:
; CHECK-NEXT:    %sum = add
; CHECK-NEXT:    br label %latch
; CHECK:       end:
; CHECK-NEXT:    store i32
define void @own_slot(i1 %a, i1 %c) {
entry:
  %p = alloca i32, align 4
  br label %loop
loop:
  br i1 %a, label %then, label %latch
then:
  %x = load i32, ptr %p
  %sum = add i32 %x, 1
  store i32 %sum, ptr %p
  br label %latch
latch:
  br i1 %c, label %loop, label %end
end:
  ret void
}

; Whoever catches the exception must find the value in memory.
; CHECK-LABEL: define void @may_throw(
; CHECK:         store i32 1, ptr @g
; CHECK-NEXT:    call void @idle()
define void @may_throw(i1 %c) {
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  call void @idle() memory(none) willreturn
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @other_reader(
; CHECK:         store i32 1, ptr @g
; CHECK-NEXT:    load i32, ptr %q
define void @other_reader(ptr %q, i1 %c) {
entry:
  br label %loop
loop:
  store i32 1, ptr @g
  %x = load i32, ptr %q
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @idle() {
  ret void
}

define i32 @main() {
  call void @sums(ptr @g)
  call void @conditional(i1 true, i1 false)
  %x = load i32, ptr @g
  %wrong = sub i32 %x, 11
  ret i32 %wrong
}
