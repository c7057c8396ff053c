; LLVM 7 has no opaque pointers, no llvm.smax, and other attributes.
%range = type { i32, i32 }

@format = private constant [4 x i8] c"%d\0A\00"
@bounds = global %range { i32 3, i32 8 }

declare i32 @printf(ptr, ...)

define i32 @larger(ptr captures(none) %r) willreturn memory(argmem: read) {
entry:
  %second = getelementptr inbounds nuw %range, ptr %r, i32 0, i32 1
  %a = load i32, ptr %r, align 4
  %b = load i32, ptr %second, align 4
  %max = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %max
}

define i32 @main() {
entry:
  %max = call i32 @larger(ptr @bounds)
  %n = call i32 (ptr, ...) @printf(ptr @format, i32 %max)
  ret i32 0
}
