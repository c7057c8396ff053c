; Ten million calls deep, each chain would overflow the stack if one link were an ordinary call.

define internal tailcc i64 @few(i64 %n, i64 %sum) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
end:
  ret i64 %sum
more:
  %next = sub i64 %n, 1
  %r = tail call tailcc i64 @many(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %next, i64 %sum, i64 1, i64 2, x86_fp80 0xK3FFF8000000000000000)
  ret i64 %r
}

; The call makes it save registers where the arguments of the next call must go.
define internal tailcc i64 @many(i64, i64, i64, i64, i64, i64, i64 %n, i64 %sum, i64 %a, i64 %b, x86_fp80 %x) {
  %one = fptosi x86_fp80 %x to i64
  %same = call i64 @identity(i64 %a)
  %c = add i64 %same, %b
  %d = mul i64 %c, %one
  %total = add i64 %sum, %d
  %r = tail call tailcc i64 @saving(i64 %n, i64 %total)
  ret i64 %r
}

define internal tailcc i64 @saving(i64 %n, i64 %sum) {
  %same = call i64 @identity(i64 %sum)
  %r = musttail call tailcc i64 @back(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %n, i64 %same)
  ret i64 %r
}

define internal tailcc i64 @back(i64, i64, i64, i64, i64, i64, i64, i64, i64 %n, i64 %sum) {
  %r = tail call tailcc i64 @few(i64 %n, i64 %sum)
  ret i64 %r
}

define internal i64 @identity(i64 %x) {
  ret i64 %x
}

; The two copies trade places in memory on each round.
define internal i64 @swap(ptr %self, i64 %n, ptr byval([3 x i64]) %a, ptr byval([3 x i64]) %b) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
end:
  %at = getelementptr i64, ptr %a, i64 2
  %last = load i64, ptr %at
  ret i64 %last
more:
  %next = sub i64 %n, 1
  %r = musttail call i64 %self(ptr %self, i64 %next, ptr byval([3 x i64]) %b, ptr byval([3 x i64]) %a)
  ret i64 %r
}

define internal i32 @forward(ptr %buffer, ptr %ignored, ...) {
  call i64 @identity(i64 0)
  %r = musttail call i32 (ptr, ptr, ...) @sprintf(ptr %buffer, ptr @format, ...)
  ret i32 %r
}

@a = constant [3 x i64] [i64 1, i64 2, i64 3]
@b = constant [3 x i64] [i64 4, i64 5, i64 6]
@format = constant [18 x i8] c"%d %g %d %d %d %d\00"
@expected = constant [14 x i8] c"1 2.5 3 4 5 6\00"
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @strcmp(ptr, ptr)

define i32 @main() {
  %buffer = alloca [64 x i8]
  %sum = call tailcc i64 @few(i64 10000000, i64 0)
  %last = call i64 @swap(ptr @swap, i64 10000001, ptr byval([3 x i64]) @a, ptr byval([3 x i64]) @b)
  call i32 (ptr, ptr, ...) @forward(ptr %buffer, ptr null, i32 1, double 2.5, i32 3, i32 4, i32 5, i32 6)
  %order = call i32 @strcmp(ptr %buffer, ptr @expected)
  %bad1 = icmp ne i64 %sum, 30000000
  %bad2 = icmp ne i64 %last, 6
  %bad = or i1 %bad1, %bad2
  %status = select i1 %bad, i32 1, i32 %order
  ret i32 %status
}
