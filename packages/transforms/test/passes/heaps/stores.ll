; RUN: wyrm opt -S -passes=dse,licm,memcpyopt %s | FileCheck %s
declare !heap.effects !{!{!4}, !{!4}} void @collect() nounwind willreturn
declare !heap.effects !{!{}, !{}} void @take(ptr byval(i32)) nounwind willreturn
declare !heap.effects !{!{}, !{}} void @idle() nounwind willreturn

; The caller copies a byval argument, and a deoptimisation reads anything. No call is ever deleted.
; CHECK-LABEL: @reads(
; CHECK-NEXT: @collect
; CHECK-NEXT: store i32 2
; CHECK-NEXT: @take
; CHECK-NEXT: store i32 3
; CHECK-NEXT: @idle
; CHECK-NEXT: @idle
; CHECK-NEXT: store i32 5
define void @reads(ptr %p) {
  store i32 1, ptr %p, !heap !2
  call void @collect()
  store i32 2, ptr %p, !heap !2
  call void @take(ptr byval(i32) %p)
  store i32 3, ptr %p, !heap !2
  call void @idle() [ "deopt"() ]
  store i32 4, ptr %p, !heap !2
  call void @idle()
  store i32 5, ptr %p, !heap !2
  ret void
}

; A promoted location keeps a tag that is true of all its accesses, and a speculated load keeps none.
; CHECK-LABEL: @loop(
; CHECK-DAG: load i32, ptr %q, align 4{{$}}
; CHECK-DAG: load i32, ptr %p, align 4, !heap [[OBJECTS:![0-9]+]]
; CHECK: loop:
; CHECK: done:
; CHECK-NEXT: store i32 %sum, ptr %p, align 4, !heap [[OBJECTS]]
define void @loop(ptr %p, ptr align 4 dereferenceable(4) %q, i1 %c) nofree nosync {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p, align 4, !heap !2
  br i1 %c, label %read, label %latch
read:
  %extra = load i32, ptr %q, align 4, !heap !6
  br label %latch
latch:
  %addend = phi i32 [ 1, %loop ], [ %extra, %read ]
  %sum = add i32 %old, %addend
  store i32 %sum, ptr %p, align 4, !heap !1
  call void @collect()
  %more = icmp slt i32 %sum, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The callee's store is tagged for the temporary, so it must not be pointed at memory of another heap.
; CHECK-LABEL: @fill(
; CHECK: call void @make(ptr %temporary)
; CHECK-NEXT: @llvm.memcpy
define void @fill(ptr noalias writable align 8 dereferenceable(8) %result) {
  %temporary = alloca i64, align 8
  call void @make(ptr %temporary)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 8, i1 false)
  ret void
}
define void @make(ptr captures(none) %p) nosync nounwind willreturn memory(argmem: write) {
  store i64 1, ptr %p, !heap !3
  ret void
}
declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1) memory(argmem: readwrite)
; CHECK: [[OBJECTS]] = !{!"objects",

!0 = !{!"vm"}
!1 = !{!"objects", !0}
!2 = !{!"x", !1}
!3 = !{!"y", !1}
!4 = !{!"gc", !0}
!5 = !{!"other"}
!6 = !{!"rc"}
