; Written for LLVM 2.9. Today's LLVM cannot read it.
%pair = type { i32, i32 }

@format = private constant [7 x i8] c"%d %d\0A\00"

declare i32 @printf(i8*, ...)

define void @swap(%pair* %p) nounwind {
entry:
  %left = getelementptr %pair* %p, i32 0, i32 0
  %right = getelementptr %pair* %p, i32 0, i32 1
  %a = load i32* %left
  %b = volatile load i32* %right
  store i32 %b, i32* %left
  store i32 %a, i32* %right
  ret void
}

define i32 @main() {
entry:
  %p = alloca %pair
  store %pair { i32 1, i32 2 }, %pair* %p
  call void @swap(%pair* %p)
  %both = load %pair* %p
  %a = extractvalue %pair %both, 0
  %b = extractvalue %pair %both, 1
  %f = getelementptr [7 x i8]* @format, i32 0, i32 0
  %n = call i32 (i8*, ...)* @printf(i8* %f, i32 %a, i32 %b)
  ret i32 0
}
