; %kept is dead on the way to longjmp, as far as the graph shows. Its slot must not go to the values made there.

@buffer = global [32 x i64] zeroinitializer, align 16
@source = global double 1.5
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare i32 @getpid()

define i32 @main() {
  %kept = load volatile double, ptr @source
  %again = call i32 @_setjmp(ptr @buffer) returns_twice
  %isSecond = icmp ne i32 %again, 0
  br i1 %isSecond, label %second, label %first
first:
  store volatile double 7.0, ptr @source
  %a = load volatile double, ptr @source
  %b = load volatile double, ptr @source
  call i32 @getpid()
  %sum = fadd double %a, %b
  store volatile double %sum, ptr @source
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
second:
  %bad = fcmp une double %kept, 1.5
  %status = zext i1 %bad to i32
  ret i32 %status
}
