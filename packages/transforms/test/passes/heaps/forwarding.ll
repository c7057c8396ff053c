; RUN: wyrm opt -S -passes=gvn %s | FileCheck %s
; RUN: wyrm opt -S -passes=early-cse %s | FileCheck %s
declare !heap.effects !{!{!0}, !{!4}} void @collect()
declare !heap.effects !{!{}, !{!1}} void @mutate()
declare !heap.effects !{!{}, !{!5}} void @foreign()
declare !heap.effects !{!{}, !{!6}} void @retain()
declare !heap.effects !{!{!0}, !{}} void @inspect()
declare !heap.effects !{!{}, !{}} i32 @setjmp() returns_twice
declare void @unknown()

; CHECK-LABEL: @apart(
; CHECK-NOT: load
; CHECK: ret i32 1
define i32 @apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !heap !2
  store i32 2, ptr %q, !heap !3
  call void @collect()
  call void @retain()
  call void @inspect()
  call void @unknown(), !heap.effects !{!{}, !{!3}}
  call void @mutate(), !heap.effects !{!{}, !{!3}}
  call void @collect(), !heap.effects !{!{}, !{!0}}
  %v = load i32, ptr %p, !heap !2
  ret i32 %v
}

; An ancestor, another root, no lists, no tag, a bundle, a second return and a synchronising load are each in the way.
; CHECK-LABEL: @overlapping(
; CHECK: load volatile i8, ptr %a
; CHECK: load volatile i8, ptr %b
; CHECK: load volatile i8, ptr %c
; CHECK: load volatile i8, ptr %d
; CHECK: load volatile i8, ptr %e
; CHECK: load volatile i8, ptr %f
; CHECK: load volatile i8, ptr %g
; CHECK: load volatile i8, ptr %h
define void @overlapping(ptr %p, ptr %q) {
  %a = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %a, !heap !4
  call void @mutate()
  %b = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %b, !heap !4
  call void @foreign()
  %c = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %c, !heap !4
  call void @unknown()
  %d = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %d, !heap !4
  store i32 0, ptr %q
  %e = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %e, !heap !4
  call void @collect() [ "unknown"() ]
  %f = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %f, !heap !4
  call i32 @setjmp()
  %g = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %g, !heap !4
  load atomic i32, ptr %q acquire, align 4, !heap !3
  %h = load ptr, ptr %p, !heap !2
  load volatile i8, ptr %h, !heap !4
  ret void
}

; Only a call that writes no heap at all spares an untagged load.
; CHECK-LABEL: @untagged(
; CHECK: %b = load
; CHECK: add i32 1, %b
define i32 @untagged(ptr %p) {
  store i32 1, ptr %p
  call void @inspect()
  %a = load i32, ptr %p
  call void @retain()
  %b = load i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @merged(
; CHECK-NEXT: %a = load i32, ptr %p, {{.*}}!heap [[OBJECTS:![0-9]+]]
; CHECK-NEXT: %c = load i32, ptr %q{{(, align 4)?$}}
; CHECK-NEXT: %e = call i32 @pure(ptr %p), !heap.effects [[UNION:![0-9]+]]
; CHECK-NEXT: %g = call i32 @pure(ptr %q){{$}}
; CHECK-DAG: [[OBJECTS]] = !{!"objects",
; CHECK-DAG: [[UNION]] = !{[[READS:![0-9]+]], {{![0-9]+}}}
; CHECK-DAG: [[READS]] = !{{{![0-9]+}}, {{![0-9]+}}}
declare i32 @pure(ptr) memory(read)
declare void @use(...)
define void @merged(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !heap !2
  %b = load i32, ptr %p, !heap !1
  %c = load i32, ptr %q, !heap !2
  %d = load i32, ptr %q, !heap !5
  %e = call i32 @pure(ptr %p), !heap.effects !{!{!2}, !{}}
  %f = call i32 @pure(ptr %p), !heap.effects !{!{!4}, !{}}
  %g = call i32 @pure(ptr %q), !heap.effects !{!{!2}, !{}}
  %h = call i32 @pure(ptr %q)
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h)
  ret void
}

!0 = !{!"vm"}
!1 = !{!"objects", !0}
!2 = !{!"x", !1}
!3 = !{!"y", !1}
!4 = !{!"gc", !0}
!5 = !{!"other"}
!6 = !{!"rc"}
