; Each fault is marked where it is. Mend them, and the result appears.
define i32 @magnitude(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %end

flip:
  %flipped = sub i32 0, %x
  br label %end

end:
  ret i32 %flipped
}

define i32 @count(i32 %limit) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %end

end:
  ret i32 %next
}
