; RUN: wyrm opt -S -passes=internalize %s | FileCheck %s
target triple = "wasm32-unknown-unknown"

; These are clang's names for `main` on WebAssembly.
; CHECK: @__main_void = hidden alias
@__main_void = hidden alias i32 (), ptr @helper

; CHECK: define hidden i32 @__main_argc_argv(
define hidden i32 @__main_argc_argv(i32 %count, ptr %words) {
  ret i32 0
}

; CHECK: define hidden void @exported(
define hidden void @exported() "wasm-export-name"="run" {
  ret void
}

; CHECK: define internal i32 @helper(
define hidden i32 @helper() {
  ret i32 0
}
