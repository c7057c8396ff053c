; RUN: wyrm opt -S --extensions -passes=licm,simplifycfg %s | FileCheck %s
; CHECK-LABEL: @selected(
; CHECK: %p = inttoptr i64 %n to ptr
; CHECK: select
define ptr @selected(i64 %n, i1 %c) {
entry:
  br i1 %c, label %convert, label %done
convert:
  %p = inttoptr nonnull noundef dereferenceable(8) i64 %n to ptr
  br label %done
done:
  %r = phi ptr [ %p, %convert ], [ null, %entry ]
  ret ptr %r
}

; %sure keeps its promise, which lets %a out too. %unsure loses its own, so %b must stay.
; CHECK-LABEL: @hoisted(
; CHECK: %sure = load align 4 dereferenceable(4) ptr, ptr %p
; CHECK-NEXT: %a = load i32, ptr %sure
; CHECK-NEXT: %unsure = load ptr, ptr %q
; CHECK: read:
; CHECK-NEXT: %b = load i32, ptr %unsure
define i32 @hoisted(ptr %p, ptr align 8 dereferenceable(8) %q, i1 %c) {
entry:
  br label %loop
loop:
  %total = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sure = load align 4 dereferenceable(4) ptr, ptr %p, align 8
  br i1 %c, label %read, label %latch
read:
  %a = load i32, ptr %sure, align 4
  %unsure = load align 4 dereferenceable(4) ptr, ptr %q, align 8
  %b = load i32, ptr %unsure, align 4
  %sum = add i32 %a, %b
  br label %latch
latch:
  %addend = phi i32 [ 1, %loop ], [ %sum, %read ]
  %next = add i32 %total, %addend
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; The callee's own promise cannot be dropped, and need not hold where the call would not have run.
; CHECK-LABEL: @promising(
; CHECK: measure:
; CHECK-NEXT: call i32 @size
declare i32 @size(ptr dereferenceable_or_null(8)) speculatable nounwind willreturn memory(none)
define i32 @promising(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %total = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %measure, label %latch
measure:
  %size = call i32 @size(ptr %p)
  br label %latch
latch:
  %addend = phi i32 [ 1, %loop ], [ %size, %measure ]
  %next = add i32 %total, %addend
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
