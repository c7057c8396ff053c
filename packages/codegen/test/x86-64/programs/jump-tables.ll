; Edges of a jump table carry values, some to one block, and an indirectbr takes the same way.

@targets = constant [2 x ptr] [ptr blockaddress(@main, %loop), ptr blockaddress(@main, %end)]

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i8 [-5, %entry], [%next, %join]
  %sum = phi i32 [0, %entry], [%total, %join]
  %twice = add i32 %sum, %sum
  switch i8 %i, label %other [i8 -3, label %join
                              i8 -2, label %triple
                              i8 -1, label %join
                              i8 0, label %flip
                              i8 1, label %triple
                              i8 3, label %seven
                              i8 4, label %flip]
triple:
  %thrice = add i32 %twice, %sum
  br label %join
flip:
  %flipped = xor i32 %sum, 5
  br label %join
seven:
  %more = add i32 %sum, 7
  br label %join
other:
  %one = add i32 %sum, 1
  br label %join
join:
  %total = phi i32 [%twice, %loop], [%twice, %loop], [%thrice, %triple], [%flipped, %flip], [%more, %seven], [%one, %other]
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 7
  %index = zext i1 %done to i64
  %at = getelementptr ptr, ptr @targets, i64 %index
  %target = load ptr, ptr %at
  indirectbr ptr %target, [label %loop, label %end]
end:
  %bad = icmp ne i32 %total, 92
  %status = zext i1 %bad to i32
  ret i32 %status
}
