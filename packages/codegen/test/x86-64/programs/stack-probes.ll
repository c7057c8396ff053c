; A frame larger than the page below its stack must fault in that page, and not step over it. The handler returns 0.

@memory = global [262144 x i8] zeroinitializer, align 4096
@signalStack = global [65536 x i8] zeroinitializer
@context = global [2048 x i8] zeroinitializer, align 16
@faults = global i32 0
@size = global i64 100000
declare i32 @mprotect(ptr, i64, i32)
declare i32 @sigaltstack(ptr, ptr)
declare i32 @sigaction(i32, ptr, ptr)
declare i32 @getcontext(ptr) returns_twice
declare void @makecontext(ptr, ptr, i32, ...)
declare i32 @setcontext(ptr)
declare void @_exit(i32)

define internal void @fixed() "probe-stack"="inline-asm" {
  %p = alloca [100000 x i8]
  store volatile i8 1, ptr %p
  call void @_exit(i32 1)
  unreachable
}

define internal void @dynamic() "probe-stack"="inline-asm" {
  %n = load i64, ptr @size
  %p = alloca i8, i64 %n
  store volatile i8 1, ptr %p
  call void @_exit(i32 2)
  unreachable
}

; Runs a function on the top 16 KB of @memory.
define internal void @start(ptr %f) {
  call i32 @getcontext(ptr @context)
  store {ptr, i32, i64} {ptr getelementptr (i8, ptr @memory, i64 245760), i32 0, i64 16384}, ptr getelementptr (i8, ptr @context, i64 16), align 8
  call void (ptr, ptr, i32, ...) @makecontext(ptr @context, ptr %f, i32 0)
  call i32 @setcontext(ptr @context)
  ret void
}

define internal void @onFault(i32) {
  %earlier = atomicrmw add ptr @faults, i32 1 seq_cst
  %isFirst = icmp eq i32 %earlier, 0
  br i1 %isFirst, label %again, label %end
again:
  call void @start(ptr @dynamic)
  unreachable
end:
  call void @_exit(i32 0)
  unreachable
}

@stack = constant {ptr, i32, i64} {ptr @signalStack, i32 0, i64 65536}
; SA_ONSTACK | SA_NODEFER
@action = constant {ptr, [16 x i64], i32, ptr} {ptr @onFault, [16 x i64] zeroinitializer, i32 u0x48000000, ptr null}

define i32 @main() {
  call i32 @sigaltstack(ptr @stack, ptr null)
  call i32 @sigaction(i32 11, ptr @action, ptr null)
  call i32 @mprotect(ptr getelementptr (i8, ptr @memory, i64 241664), i64 4096, i32 0)
  call void @start(ptr @fixed)
  ret i32 3
}
