; Prints the primes below 50. Its variables are still in memory.
@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define internal i1 @is_prime(i32 %n) {
entry:
  %divisor = alloca i32, align 4
  store i32 2, ptr %divisor, align 4
  br label %test

test:
  %d = load i32, ptr %divisor, align 4
  %square = mul i32 %d, %d
  %done = icmp sgt i32 %square, %n
  br i1 %done, label %yes, label %try

try:
  %rest = srem i32 %n, %d
  %divides = icmp eq i32 %rest, 0
  %next = add i32 %d, 1
  store i32 %next, ptr %divisor, align 4
  br i1 %divides, label %no, label %test

yes:
  ret i1 true

no:
  ret i1 false
}

define i32 @main() {
entry:
  %counter = alloca i32, align 4
  store i32 2, ptr %counter, align 4
  br label %loop

loop:
  %n = load i32, ptr %counter, align 4
  %prime = call i1 @is_prime(i32 %n)
  br i1 %prime, label %print, label %step

print:
  %length = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  br label %step

step:
  %next = add i32 %n, 1
  store i32 %next, ptr %counter, align 4
  %more = icmp slt i32 %next, 50
  br i1 %more, label %loop, label %end

end:
  ret i32 0
}
