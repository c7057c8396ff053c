; RUN: wyrm opt -S -passes=adce %s | FileCheck %s

; CHECK-LABEL: @dead_branches(
; CHECK-NEXT: br label %join
; CHECK-EMPTY:
; CHECK-NEXT: join:
; CHECK-NEXT: ret i32 %x
define i32 @dead_branches(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %pick, label %join
pick:
  switch i32 %x, label %join [ i32 1, label %one ]
one:
  br label %join
join:
  %unused = phi i32 [ 0, %0 ], [ 1, %pick ], [ 2, %one ]
  ret i32 %x
}

; CHECK-LABEL: @decides_phi_and_store(
; CHECK: br i1 %a
; CHECK: br i1 %b
define i32 @decides_phi_and_store(i1 %a, i1 %b, ptr %p) {
  br i1 %a, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %v = phi i32 [ 0, %left ], [ 1, %right ]
  br i1 %b, label %write, label %done
write:
  store i32 0, ptr %p
  br label %done
done:
  ret i32 %v
}

; CHECK-LABEL: @may_not_end(
; CHECK: br i1 %a
; CHECK: br i1 %b
; CHECK: br i1 %c
; CHECK: br i1 %d
define void @may_not_end(i1 %a, i1 %b, i1 %c, i1 %d) {
  br i1 %a, label %spin, label %fork
spin:
  br label %spin
fork:
  br i1 %b, label %ping, label %pong
ping:
  br i1 %c, label %pong, label %done
pong:
  br i1 %d, label %ping, label %done
done:
  ret void
}

; CHECK-LABEL: @must_end(
; CHECK-NOT: {{load|phi|br i1}}
; CHECK: ret void
define void @must_end(ptr %list) {
  br label %loop
loop:
  %at = phi ptr [ %list, %0 ], [ %next, %loop ]
  %next = load ptr, ptr %at
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %loop, !llvm.loop !0
done:
  ret void
}

; The outer loop's promise says nothing of the inner one.
; CHECK-LABEL: @inner_may_not_end(
; CHECK: br i1 %a
; CHECK: br i1 %b
define void @inner_may_not_end(i1 %a, i1 %b) {
  br label %outer
outer:
  br label %inner
inner:
  br i1 %a, label %inner, label %latch
latch:
  br i1 %b, label %outer, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @main(
; CHECK-NOT: %sum
; CHECK: ret i32 %j
define i32 @main() {
  br label %loop
loop:
  %i = phi i32 [ 5, %0 ], [ %j, %loop ]
  %sum = phi i32 [ 0, %0 ], [ %sum.next, %loop ]
  %sum.next = add i32 %sum, %i
  %j = sub i32 %i, 1
  %more = icmp sgt i32 %j, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %j
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
