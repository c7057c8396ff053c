; case: a use on a path without the definition
define i32 @f(i1 %c) {
  br i1 %c, label %left, label %join
left:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
  ; ^ error: %x is not defined on every path to this use
}

; case: a use before the definition
define void @f() {
  %a = add i32 %b, 1
  ; ^ error: %b is not defined on every path to this use
  %b = add i32 1, 1
  ret void
}

; case: an instruction that uses itself
define void @f() {
  %a = add i32 %a, 1
  ; ^ error: %a uses itself, which only a phi may do
  ret void
}

; case: unreachable code may use anything
define void @f() {
  ret void
dead:
  %a = add i32 %a, %b
  %b = add i32 %a, 1
  br label %dead
}

; case: every fault is reported
define i8 @f(i32 %x) {
  %a = fadd i32 %x, %x
  ; ^ error: fadd needs floating-point values, not i32
  %b = zext i32 %x to i8
  ; ^ error: zext cannot turn i32 into i8: the result must be wider
  ret i32 %x
  ; ^ error: @f must return i8, not i32
}

; case: a branch to the entry
define void @f() {
start:
  br label %start
  ; ^ error: nothing may branch to the entry block
}

; case: a branch on a wide condition
define void @f(i8 %c) {
  br i8 %c, label %next, label %next
  ; ^ error: the condition of br must be i1, not i8
next:
  ret void
}

; case: a repeated case
define void @f(i8 %x) {
  switch i8 %x, label %next [ i8 255, label %next i8 -1, label %next ]
  ; ^ error: this switch has two cases for i8 -1
next:
  ret void
}

; case: a case of another type
define void @f(i8 %x) {
  switch i8 %x, label %next [ i16 1, label %next ]
  ; ^ error: each case of this switch must be an i8 number, not i16 1
next:
  ret void
}

; case: indirectbr on an integer
define void @f(i64 %x) {
  indirectbr i64 %x, []
  ; ^ error: indirectbr needs a pointer, not i64
}

; case: a phi that lacks an edge
define void @f(i1 %c) {
start:
  br i1 %c, label %next, label %next
next:
  %a = phi i8 [ 0, %start ]
  ; ^ error: this phi has 1 input, but its block has 2 incoming edges
  ret void
}

; case: a phi that disagrees with itself
define void @f(i1 %c) {
start:
  br i1 %c, label %next, label %next
next:
  %a = phi i8 [ 0, %start ], [ 1, %start ]
  ; ^ error: this phi has different values for two edges from %start
  ret void
}

; case: a phi with an input from elsewhere
define void @f() {
  br label %next
next:
  %a = phi i8 [ 0, %next ]
  ; ^ error: this phi has an input from %next that no edge from there matches
  ret void
}

; case: a late phi
define void @f() {
start:
  br label %next
next:
  %a = add i8 1, 1
  %b = phi i8 [ 0, %start ]
  ; ^ error: a phi must come before all else in its block
  ret void
}

; case: a phi uses its input at the end of the incoming block
define void @f() {
start:
  br label %loop
loop:
  %a = phi i8 [ %b, %start ], [ %b, %loop ]
  ; ^ error: %b is not defined on every path to this use
  %b = add i8 %a, 1
  br label %loop
}

; case: the result of an invoke on its unwind path
define i8 @f(ptr %g) personality ptr null {
  %a = invoke i8 %g() to label %ok unwind label %bad
ok:
  ret i8 %a
bad:
  %e = landingpad i8 cleanup
  ret i8 %a
  ; ^ error: %a is not defined on every path to this use
}

; case: the result of an invoke in a loop that it enters
define i8 @f(ptr %g, i1 %c) personality ptr null {
  %a = invoke i8 %g() to label %loop unwind label %bad
loop:
  br i1 %c, label %loop, label %done
done:
  ret i8 %a
bad:
  %e = landingpad i8 cleanup
  ret i8 0
}

; case: the result of an invoke where its two paths meet
define i8 @f(ptr %g) personality ptr null {
  %a = invoke i8 %g() to label %join unwind label %bad
bad:
  %e = landingpad i8 cleanup
  br label %join
join:
  ret i8 %a
  ; ^ error: %a is not defined on every path to this use
}
