; Dynamic, over-aligned, probed and guarded frames keep their contents across calls with arguments in memory.

declare void @abort()

define internal void @expect(ptr %p, i64 %align, i8 %byte) {
  %address = ptrtoint ptr %p to i64
  %rest = urem i64 %address, %align
  %found = load volatile i8, ptr %p
  %aligned = icmp eq i64 %rest, 0
  %kept = icmp eq i8 %found, %byte
  %ok = and i1 %aligned, %kept
  br i1 %ok, label %end, label %fail
fail:
  call void @abort()
  unreachable
end:
  ret void
}

define internal void @scribble(ptr byval([300 x i8]) align 64 %copy, i8 %byte) {
  %last = getelementptr i8, ptr %copy, i64 299
  call void @expect(ptr %copy, i64 64, i8 %byte)
  call void @expect(ptr %last, i64 1, i8 %byte)
  call void @llvm.memset(ptr %copy, i8 -1, i64 300, i1 true)
  ret void
}

define internal void @both(i64 %n, i64, i64, i64, i64, i64, i8 %inMemory) "probe-stack"="inline-asm" sspreq {
entry:
  %fixed = alloca [9000 x i8], align 256
  call void @llvm.memset(ptr %fixed, i8 %inMemory, i64 9000, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %saved = call ptr @llvm.stacksave()
  %first = alloca i8, i64 %n, align 128
  %second = alloca i8, i64 %n
  call void @llvm.memset(ptr %first, i8 1, i64 %n, i1 false)
  call void @llvm.memset(ptr %second, i8 2, i64 %n, i1 false)
  call void @scribble(ptr byval([300 x i8]) align 64 %fixed, i8 7)
  call void @expect(ptr %fixed, i64 256, i8 7)
  call void @expect(ptr %first, i64 128, i8 1)
  call void @expect(ptr %second, i64 1, i8 2)
  call void @llvm.stackrestore(ptr %saved)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2000
  br i1 %done, label %end, label %loop
end:
  ret void
}

define internal void @dynamic(i64 %n) {
  %fixed = alloca i8, align 16
  store i8 3, ptr %fixed
  %p = alloca i8, i64 %n, align 32
  call void @llvm.memset(ptr %p, i8 4, i64 %n, i1 false)
  call void @both(i64 5001, i64 0, i64 0, i64 0, i64 0, i64 0, i8 7)
  call void @expect(ptr %fixed, i64 16, i8 3)
  call void @expect(ptr %p, i64 32, i8 4)
  ret void
}

define internal i8 @redZone(i64 %i) {
  %p = alloca [100 x i8], align 16
  store volatile <4 x i32> splat (i32 5), ptr %p, align 16
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load volatile i8, ptr %at
  ret i8 %byte
}

define i32 @main() "probe-stack"="inline-asm" {
  %large = alloca [100000 x i8], align 16
  %byte = call i8 @redZone(i64 4)
  store i8 %byte, ptr %large
  call void @dynamic(i64 33)
  call void @expect(ptr %large, i64 16, i8 5)
  ret i32 0
}
