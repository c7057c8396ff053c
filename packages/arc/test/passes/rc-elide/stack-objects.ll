; RUN: wyrm opt -S -passes=rc-elide %s | FileCheck %s
; An acquire that stands for two may be given an object on the stack, so it is no `tail` call.
; CHECK-LABEL: keep:
; CHECK-NEXT:  {{^}}  call void @rc.nonshared_acquire(ptr %either)
define void @merged(ptr %heap, i1 %isOnHeap, i1 %keeps) nounwind {
  %stack = alloca [16 x i8], align 16
  call void @construct(ptr %stack)
  br i1 %isOnHeap, label %onHeap, label %onStack
onHeap:
  tail call void @rc.nonshared_acquire(ptr %heap)
  br label %join
onStack:
  call void @rc.nonshared_acquire(ptr %stack)
  br label %join
join:
  %either = phi ptr [ %heap, %onHeap ], [ %stack, %onStack ]
  br i1 %keeps, label %keep, label %drop
keep:
  call void @sink(ptr %either)
  ret void
drop:
  call void @rc.nonshared_release(ptr %either)
  ret void
}

declare void @rc.nonshared_acquire(ptr) nounwind
declare void @rc.nonshared_release(ptr) nounwind
declare void @construct(ptr) nounwind
declare void @sink(ptr) nounwind
