; An exception passes through every kind of frame, and the catcher finds its values as they were.

@_ZTIi = external constant ptr
@seed = global i64 11
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define internal tailcc void @throw(i64, i64, i64, i64, i64, i64, i64, i64, i32 %n) {
  %p = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %n, ptr %p
  call void @__cxa_throw(ptr %p, ptr @_ZTIi, ptr null)
  unreachable
}

define internal tailcc x86_fp80 @shifting(i32 %n) {
  %r = tail call tailcc x86_fp80 @wide(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 %n)
  ret x86_fp80 %r
}

define internal tailcc x86_fp80 @wide(i64, i64, i64, i64, i64, i64, i64, i64, i32 %n) {
  %quiet = icmp eq i32 %n, 0
  br i1 %quiet, label %end, label %more
end:
  ret x86_fp80 0xK40008000000000000000
more:
  call tailcc void @throw(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 %n)
  unreachable
}

; Its cleanup adds 2 to what the pointer has.
define internal void @cleaning(i32 %n, ptr %count) personality ptr @__gxx_personality_v0 {
  %slot = alloca i32, align 64
  %two = invoke tailcc x86_fp80 @shifting(i32 0) to label %again unwind label %never
again:
  %amount = fptosi x86_fp80 %two to i32
  store volatile i32 %amount, ptr %slot
  invoke tailcc x86_fp80 @shifting(i32 %n) to label %end unwind label %cleanup
end:
  ret void
never:
  landingpad {ptr, i32} cleanup
  unreachable
cleanup:
  %exception = landingpad {ptr, i32} cleanup
  %kept = load volatile i32, ptr %slot
  atomicrmw add ptr %count, i32 %kept monotonic
  resume {ptr, i32} %exception
}

define internal preserve_mostcc void @dynamic(i32 %n, ptr %count) {
  %aligned = alloca i8, align 128
  %p = alloca i8, i32 %n
  store volatile ptr %aligned, ptr %p
  call void @cleaning(i32 %n, ptr %count)
  ret void
}

define internal void @probed(i32 %n, ptr %count) "probe-stack"="inline-asm" {
  %p = alloca [20000 x i8]
  store volatile i8 0, ptr %p
  call preserve_mostcc void @dynamic(i32 %n, ptr %count)
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  %count = alloca i32
  store i32 0, ptr %count
  %a = load volatile i64, ptr @seed
  %b = load volatile i64, ptr @seed
  %c = load volatile i64, ptr @seed
  %d = sitofp i64 %c to double
  invoke void @probed(i32 40, ptr %count) to label %missed unwind label %catch
missed:
  ret i32 1
catch:
  %exception = landingpad {ptr, i32} catch ptr @_ZTIi
  %object = extractvalue {ptr, i32} %exception, 0
  %p = call ptr @__cxa_begin_catch(ptr %object)
  %thrown = load i32, ptr %p
  call void @__cxa_end_catch()
  %cleaned = load i32, ptr %count
  %e = fptosi double %d to i64
  %ab = mul i64 %a, %b
  %abe = mul i64 %ab, %e
  %kept = trunc i64 %abe to i32
  %sum = add i32 %thrown, %cleaned
  %total = add i32 %sum, %kept
  %bad = icmp ne i32 %total, 1373
  %status = zext i1 %bad to i32
  ret i32 %status
}
