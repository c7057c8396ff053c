; A managed language's loop, with its allocation fast path inline. In the source language:
;
;   fun fill(box: Box, scale: Scale, n: Int) {
;     for (i in 0 until n) {
;       box.latest = Cell(i * (scale.top / scale.bottom) + scale.top % scale.bottom)
;       box.total += box.latest.value + scale.top
;     }
;   }
;
; runtime.ll has the functions that are only declared here. docs/heaps-and-attributes.md is the guide.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%Box = type { ptr, i64 }
%Scale = type { i64, i64 }

@nursery_top = external global ptr
@nursery_limit = external global ptr

; The collector reads the fields that hold references. It recycles dead cells, so it writes their heap.
declare !heap.effects !20 ptr @allocate_slow(i64) nounwind willreturn
declare !heap.effects !21 void @write_barrier(ptr) nounwind willreturn
; It reads a box, and writes only the output stream.
declare !heap.effects !22 void @print_total(ptr) nounwind willreturn

define internal ptr @allocate(i64 %size) alwaysinline {
entry:
  %top = load ptr, ptr @nursery_top, !heap !2
  %limit = load ptr, ptr @nursery_limit, !heap !2
  %next = getelementptr i8, ptr %top, i64 %size
  %fits = icmp ule ptr %next, %limit
  br i1 %fits, label %fast, label %slow, !prof !30
fast:
  store ptr %next, ptr @nursery_top, !heap !2
  ret ptr %top
slow:
  %fresh = call ptr @allocate_slow(i64 %size)
  ret ptr %fresh
}

define void @fill(ptr %box, ptr %scale, i64 %n) {
entry:
  %bottom.field = getelementptr inbounds %Scale, ptr %scale, i64 0, i32 1
  %total.field = getelementptr inbounds %Box, ptr %box, i64 0, i32 1
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  ; These two leave the loop, and the division with them.
  %top = load i64, ptr %scale, !heap !8
  %bottom = load i64, ptr %bottom.field, !heap !8
  %step = sdiv i64 %top, %bottom
  %rest = srem i64 %top, %bottom
  %scaled = mul i64 %i, %step
  %value = add i64 %scaled, %rest
  %cell = call ptr @allocate(i64 8)
  store i64 %value, ptr %cell, !heap !9
  store ptr %cell, ptr %box, !heap !6
  call void @write_barrier(ptr %box)
  ; These three are known from before the calls.
  %latest = load ptr, ptr %box, !heap !6
  %latest.value = load i64, ptr %latest, !heap !9
  %top.again = load i64, ptr %scale, !heap !8
  %gain = add i64 %latest.value, %top.again
  ; This stays in a register.
  %total = load i64, ptr %total.field, !heap !7
  %sum = add i64 %total, %gain
  store i64 %sum, ptr %total.field, !heap !7
  %i.next = add nsw i64 %i, 1
  br label %test
done:
  ret void
}

define i64 @report(ptr %box, i64 %total) {
  %total.field = getelementptr inbounds %Box, ptr %box, i64 0, i32 1
  ; Nothing reads the first store. The second must stay, though it is overwritten too.
  store i64 -1, ptr %total.field, !heap !7
  call void @write_barrier(ptr %box)
  store i64 %total, ptr %total.field, !heap !7
  call void @print_total(ptr %box)
  %printed = load i64, ptr %total.field, !heap !7
  store i64 0, ptr %total.field, !heap !7
  ret i64 %printed
}

!0 = !{!"vm"}
!1 = !{!"gc", !0}
!2 = !{!"nursery", !1}
!3 = !{!"cards", !1}
!4 = !{!"objects", !0}
!5 = !{!"Box", !4}
!6 = !{!"latest", !5}
!7 = !{!"total", !5}
!8 = !{!"Scale", !4}
!9 = !{!"Cell", !4}
!10 = !{!"output", !0}

; What is read, then what is written.
!20 = !{!{!1, !6}, !{!1, !9}}
!21 = !{!{}, !{!3}}
!22 = !{!{!5, !10}, !{!10}}

!30 = !{!"branch_weights", i32 1000, i32 1}
