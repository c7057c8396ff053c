/** Whole programs, each in the dialect of one era, whose rules belong to several stages. */
import { testProgram } from "./upgrading.ts";

testProgram(
  "2.9: atomic intrinsics and structural types",
  `%A = type { i32, i32 }
  %B = type { i32, i32 }
  @n = global i32 40
  declare i32 @llvm.atomic.load.sub.i32.p0i32(i32*, i32)
  declare void @llvm.memory.barrier(i1, i1, i1, i1, i1)
  define i32 @second(%B %b) {
    %v = extractvalue %A %b, 1
    ret i32 %v
  }
  define i32 @main() {
    %step = call i32 @second(%A { i32 0, i32 -2 })
    call i32 @llvm.atomic.load.sub.i32.p0i32(i32* @n, i32 %step)
    call void @llvm.memory.barrier(i1 true, i1 false, i1 true, i1 false, i1 false)
    %v = volatile load i32* @n
    ret i32 %v
  }`,
);

testProgram(
  "3.2: private linkages, deplibs and metadata with types",
  `deplibs = [ "c" ]
  @half = linker_private_weak constant i32 21
  define linkonce_odr_auto_hide i32 @twice() {
    %v = load i32* @half, !tbaa !1
    %w = shl i32 %v, 1
    ret i32 %w
  }
  define i32 @main() {
    %v = call i32 @twice()
    ret i32 %v
  }
  !0 = metadata !{metadata !"root"}
  !1 = metadata !{metadata !"int", metadata !0}`,
);

testProgram(
  "3.6: a double passed through a pointer to a variadic function",
  `@format = constant [5 x i8] c"%.0f\\00"
  declare i32 @snprintf(i8*, i64, i8*, ...)
  declare i32 @atoi(i8*)
  define i32 @main() {
    %text = alloca i8, i32 16
    call i32 (i8*, i64, i8*, ...)* @snprintf(i8* %text, i64 16, i8* getelementptr ([5 x i8]* @format, i32 0, i32 0), double 42.0)
    %v = call i32 @atoi(i8* %text)
    ret i32 %v
  }`,
);

testProgram(
  "6: memmove with an alignment argument, between lifetime markers",
  `@source = constant i32 42, align 4
  declare void @llvm.memmove.p0i8.p0i8.i32(i8*, i8*, i32, i32, i1)
  declare void @llvm.lifetime.start.p0i8(i64, i8*)
  define i32 @main() {
    %slot = alloca i32, align 4
    %bytes = bitcast i32* %slot to i8*
    call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
    call void @llvm.memmove.p0i8.p0i8.i32(i8* %bytes, i8* bitcast (i32* @source to i8*), i32 4, i32 4, i1 false)
    %v = load i32, i32* %slot
    ret i32 %v
  }`,
);

testProgram(
  "11: an experimental reduction, and x86_mmx",
  `declare i32 @llvm.experimental.vector.reduce.mul.v2i32(<2 x i32>)
  define i32 @main() {
    %slot = alloca x86_mmx
    %packed = bitcast <2 x i32> <i32 6, i32 7> to x86_mmx
    store x86_mmx %packed, x86_mmx* %slot
    %back = load x86_mmx, x86_mmx* %slot
    %lanes = bitcast x86_mmx %back to <2 x i32>
    %v = call i32 @llvm.experimental.vector.reduce.mul.v2i32(<2 x i32> %lanes)
    ret i32 %v
  }`,
);

testProgram(
  "14: removed constant expressions in a phi, and inrange on an index",
  `@table = constant { [2 x i32] } { [2 x i32] [i32 0, i32 41] }, align 8
  define i32 @main() {
  entry:
    br label %next
  next:
    %one = phi i32 [ select (i1 icmp eq (i32 urem (i32 ptrtoint ({ [2 x i32] }* @table to i32), i32 8), i32 0), i32 1, i32 9), %entry ]
    %rest = load i32, i32* getelementptr inbounds ({ [2 x i32] }, { [2 x i32] }* @table, i32 0, inrange i32 0, i32 1)
    %v = add i32 %one, %rest
    ret i32 %v
  }`,
);
