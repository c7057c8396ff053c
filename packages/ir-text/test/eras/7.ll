source_filename = "range.c"
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.range = type { i64, i128, double }

@targets = internal constant [1 x i8*] [i8* blockaddress(@main, %done)]

define dso_local void @widen(%struct.range* noalias sret %out, %struct.range* byval align 8 %in) #0 {
  %to = bitcast %struct.range* %out to i8*
  %from = bitcast %struct.range* %in to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 8 %to, i8* align 8 %from, i64 32, i1 false)
  ret void
}

define dso_local i32 @main() local_unnamed_addr {
  %a = alloca %struct.range
  %b = alloca %struct.range
  %start = bitcast %struct.range* %b to i8*
  call void @llvm.lifetime.start.p0i8(i64 32, i8* %start)
  store %struct.range { i64 1, i128 2, double 2.500000e+00 }, %struct.range* %a
  call void @widen(%struct.range* sret %b, %struct.range* byval align 8 %a)
  %field = getelementptr inbounds %struct.range, %struct.range* %b, i32 0, i32 2
  %x = load double, double* %field
  %target = load i8*, i8** getelementptr ([1 x i8*], [1 x i8*]* @targets, i32 0, i32 0)
  fence syncscope("singlethread") seq_cst
  indirectbr i8* %target, [label %done]

done:
  %wrong = fcmp fast one double %x, 0x4004000000000000
  %status = select i1 %wrong, i32 1, i32 zext (i1 icmp eq (i8** getelementptr ([1 x i8*], [1 x i8*]* @targets, i32 0, i32 0), i8** null) to i32)
  ret i32 %status
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8* nocapture writeonly, i8* nocapture readonly, i64, i1)
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture)

attributes #0 = { argmemonly nounwind }
