; RUN: wyrm opt -S -passes=instsimplify %s | FileCheck %s

declare float @total(float) nocreateundeforpoison
declare nofpclass(nan) float @never_nan(float) nocreateundeforpoison

; CHECK-LABEL: @defined(
; CHECK-NOT: freeze
define float @defined(float noundef %x) {
  %y = call float @total(float %x)
  %frozen = freeze float %y
  ret float %frozen
}

; A callee that breaks its promise gives poison.
; CHECK-LABEL: @promised(
; CHECK: freeze
define float @promised(float noundef %x) {
  %y = call float @never_nan(float %x)
  %frozen = freeze float %y
  ret float %frozen
}
