; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
; RUN: wyrm opt -S -passes=export-heaps,inline %s | FileCheck %s --check-prefix=EXPORTED
declare void @helper(ptr)

define void @barrier(ptr %p) !heap.effects !{!{}, !{!4}} {
  store i8 1, ptr %p
  call void @helper(ptr %p)
  ret void
}
; CHECK-LABEL: @inherits(
; CHECK-NEXT: store i8 1, ptr %p, {{.*}}!heap [[GC:![0-9]+]]
; CHECK-NEXT: call void @helper(ptr %p), !heap.effects
define void @inherits(ptr %p) {
  call void @barrier(ptr %p)
  ret void
}

; The lists say nothing of the callee's own stack, which its helper does write.
define i8 @private() !heap.effects !{!{}, !{}} {
  %slot = alloca i8
  call void @helper(ptr %slot)
  %v = load i8, ptr %slot
  ret i8 %v
}
; CHECK-LABEL: @stack(
; CHECK: call void @helper(ptr %slot.i){{$}}
define i8 @stack() {
  %v = call i8 @private()
  ret i8 %v
}

define void @maybe(ptr %p, i1 %c) {
  br i1 %c, label %write, label %done
write:
  store i8 2, ptr %p, !heap !2
  br label %done
done:
  ret void
}
; The caller knows that the store never runs. With its tag, the caller would not verify.
; CHECK-LABEL: @never(
; CHECK: store i8 2, ptr %p{{(, align 1)?$}}
; A copy keeps the very scopes that stand for heaps.
; EXPORTED-LABEL: @maybe(
; EXPORTED: store i8 2, {{.*}}!alias.scope [[X:![0-9]+]]
; EXPORTED-LABEL: @never(
; EXPORTED: store i8 2, {{.*}}!alias.scope [[X]]
define void @never(ptr %p, i1 %false) !heap.effects !{!{}, !{}} {
  call void @maybe(ptr %p, i1 %false)
  ret void
}
; CHECK: [[GC]] = !{!"gc",

!0 = !{!"vm"}
!1 = !{!"objects", !0}
!2 = !{!"x", !1}
!3 = !{!"y", !1}
!4 = !{!"gc", !0}
!5 = !{!"other"}
!6 = !{!"rc"}
