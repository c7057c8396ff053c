; Five floats come back in registers under fastcc, and through memory under ccc, so neither call can pass its result on as it is.

%five = type { float, float, float, float, float }

define fastcc %five @inner() {
  ret %five { float 1.0, float 2.0, float 3.0, float 4.0, float 5.0 }
}

define %five @middle() {
  %result = tail call fastcc %five @inner()
  ret %five %result
}

define fastcc %five @outer() {
  %result = tail call %five @middle()
  ret %five %result
}

define i32 @main() {
  %result = call fastcc %five @outer()
  %last = extractvalue %five %result, 4
  %bad = fcmp une float %last, 5.0
  %status = zext i1 %bad to i32
  ret i32 %status
}
