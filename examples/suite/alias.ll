; RUN: opt -passes=aa-eval -print-all-alias-modref-info -disable-output %s 2>&1 | FileCheck %s

; The evaluator prints what is accessed and then a star, whatever the pointer's type.
; CHECK: NoAlias: i32* %a, i32* %b
define void @apart(i32* noalias %a, i32* noalias %b) {
  store i32 1, i32* %a
  store i32 2, i32* %b
  ret void
}
