; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
; RUN: wyrm opt -S -passes=inline,gvn %s | FileCheck %s --check-prefix=GVN
declare void @exit(i32)
declare void @free(ptr)

define i32 @strict(ptr noundef nonnull align 8 dereferenceable(16) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @lax(ptr nonnull align 8 %p) {
  ret i32 0
}

; CHECK-LABEL: @moved(
; CHECK-NEXT: %p = load ptr, ptr %slot, {{.*}}!nonnull {{.*}}!dereferenceable {{.*}}!align {{.*}}!noundef
define i32 @moved(ptr %slot) {
  %p = load ptr, ptr %slot
  %v = call i32 @strict(ptr %p)
  ret i32 %v
}

; CHECK-LABEL: @freed(
; CHECK-NEXT: %p = load ptr, ptr %slot, {{.*}}!nonnull {{![0-9]+}}, !align
define i32 @freed(ptr %slot, i1 %c) {
  %p = load ptr, ptr %slot
  %v = call i32 @strict(ptr %p)
  call void @free(ptr %p)
  br i1 %c, label %again, label %done
again:
  %w = load i32, ptr %p
  ret i32 %w
done:
  ret i32 %v
}

; Without noundef, past a call that may not return, and under a condition, nothing moves.
; CHECK-LABEL: @stays(
; CHECK-NOT: !nonnull
; CHECK: ret void
define void @stays(ptr %slot, i1 %c) {
  %p = load ptr, ptr %slot
  call i32 @lax(ptr %p)
  call void @exit(i32 0)
  call i32 @strict(ptr %p)
  %q = load ptr, ptr %slot
  br i1 %c, label %use, label %done
use:
  call i32 @strict(ptr %q)
  br label %done
done:
  ret void
}

define i32 @restricted(ptr noalias %a, ptr %b) {
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}
; Each copy has a scope of its own, which ends with it.
; CHECK-LABEL: @twice(
; CHECK: scope.decl(metadata [[FIRST:![0-9]+]])
; CHECK-NEXT: store i32 1, ptr %x, {{.*}}!alias.scope [[FIRST]]
; CHECK-NEXT: store i32 2, ptr %y, {{.*}}!noalias [[FIRST]]
; CHECK-NOT: metadata [[FIRST]])
; GVN-LABEL: @twice(
; GVN: %after = load i32, ptr %x
; GVN: add i32 1, %after
define i32 @twice(ptr %x, ptr %y, ptr %z, ptr %w) {
  %v = call i32 @restricted(ptr %x, ptr %y)
  call i32 @restricted(ptr %z, ptr %w)
  %after = load i32, ptr %x
  %sum = add i32 %v, %after
  ret i32 %sum
}

; The window ends with the callee, after which the caller may write the same bytes by another name.
define void @outlined(ptr %slot, ptr %other) {
  %q = load noalias ptr, ptr %slot
  store i32 1, ptr %q
  store i32 2, ptr %other
  ret void
}
; CHECK-LABEL: @window(
; CHECK: store i32 1, ptr %q.i, {{.*}}!alias.scope
; CHECK: store i32 3, ptr %same{{(, align 4)?$}}
define void @window(ptr %slot, ptr %other, ptr %same) {
  call void @outlined(ptr %slot, ptr %other)
  store i32 3, ptr %same
  ret void
}
