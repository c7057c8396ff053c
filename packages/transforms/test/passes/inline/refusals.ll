; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"
declare i32 @setjmp(ptr) returns_twice
declare void @external()
declare i32 @one(...)
declare i32 @two(...)

define weak void @interposable() { ret void }
define void @marked() noinline { ret void }
define void @plain() { ret void }
define void @strict() strictfp { ret void }
define void @sanitized() sanitize_address { ret void }
define void @null_is_valid() null_pointer_is_valid { ret void }
define void @vectorized() "target-features"="+avx2" { ret void }
define void @coroutine() presplitcoroutine { ret void }
define void @other_personality() personality ptr @two { ret void }
define void @other_collector() gc "erlang" { ret void }
define void @recursive() {
  call void @recursive()
  ret void
}
define void @jumps() {
  call i32 @setjmp(ptr null)
  ret void
}
define void @variadic(...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  ret void
}
declare void @llvm.va_start.p0(ptr)
define void @forwards() {
  musttail call void @external()
  ret void
}
define void @computed() {
  indirectbr ptr blockaddress(@computed, %target), [label %target]
target:
  ret void
}

; CHECK-LABEL: define void @caller(
; CHECK-COUNT-17: call {{.*}}@
; CHECK-NEXT:    ret void
define void @caller() gc "shadow-stack" personality ptr @one {
  call void @interposable()
  call void @marked()
  call void @strict()
  call void @sanitized()
  call void @null_is_valid()
  call void @vectorized()
  call void @coroutine()
  call void @other_personality()
  call void @other_collector()
  call void @recursive()
  call void @jumps()
  call void (...) @variadic()
  call void @forwards()
  call void @computed()
  call void @plain(i32 1)
  call fastcc void @plain()
  call void @plain() [ "deopt"() ]
  ret void
}

define void @guarded() sspstrong "target-features"="+sse2" gc "erlang" personality ptr @two { ret void }

; The caller takes on what the callee's code needs, and drops a promise that it does not make.
; CHECK-LABEL: define void @adopts()
; CHECK-SAME:    #[[SET:[0-9]+]] gc "erlang" personality ptr @two {
; CHECK-NEXT:    ret void
; CHECK:       attributes #[[SET]] = { sspstrong "target-features"="+avx2,+sse2" }
define void @adopts() mustprogress ssp "target-features"="+avx2,+sse2" {
  call void @guarded()
  ret void
}
