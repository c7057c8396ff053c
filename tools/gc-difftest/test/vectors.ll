; Lanes point inside two objects. Without arguments, %n is 1.
target triple = "x86_64-unknown-linux-gnu"
declare ptr addrspace(1) @gc_allocate(i32,i32)
declare i32 @printf(ptr, ...)
@fmt = constant [21 x i8] c"%ld %ld %ld %ld %ld\0A\00"
define {i64,i64,i64,i64,double} @big(ptr byval([3 x i64]) %s, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i8 signext %f, ptr addrspace(1) %p, double %x) noinline gc "coreclr" {
 call ptr addrspace(1) @gc_allocate(i32 0,i32 1)
 %q = getelementptr i64, ptr addrspace(1) %p, i64 1
 %v = load i64, ptr addrspace(1) %q
 %w = load i64, ptr %s
 %g = sext i8 %f to i64
 %t = add i64 %w, %g
 %r0 = insertvalue {i64,i64,i64,i64,double} zeroinitializer, i64 %v, 3
 %r1 = insertvalue {i64,i64,i64,i64,double} %r0, i64 %t, 0
 ret {i64,i64,i64,i64,double} %r1
}
define i32 @main(i32 %n) gc "coreclr" {
 %s = alloca [3 x i64]
 store i64 50, ptr %s
 %a = call ptr addrspace(1) @gc_allocate(i32 0,i32 2)
 %b = call ptr addrspace(1) @gc_allocate(i32 0,i32 2)
 %va = getelementptr i64, ptr addrspace(1) %a, <2 x i64> <i64 1, i64 2>
 %b1 = getelementptr i64, ptr addrspace(1) %b, i64 1
 call ptr addrspace(1) @gc_allocate(i32 0,i32 1)
 %vb = insertelement <2 x ptr addrspace(1)> poison, ptr addrspace(1) %b1, i32 1
 %sh = shufflevector <2 x ptr addrspace(1)> %va, <2 x ptr addrspace(1)> %vb, <4 x i32> <i32 3, i32 0, i32 poison, i32 1>
 call ptr addrspace(1) @gc_allocate(i32 0,i32 1)
 %e0 = extractelement <4 x ptr addrspace(1)> %sh, i32 0
 %e1 = extractelement <4 x ptr addrspace(1)> %sh, i32 %n
 %e3 = extractelement <4 x ptr addrspace(1)> %sh, i32 3
 call ptr addrspace(1) @gc_allocate(i32 0,i32 1)
 store i64 1, ptr addrspace(1) %e0
 store i64 2, ptr addrspace(1) %e1
 store i64 3, ptr addrspace(1) %e3
 %r = call {i64,i64,i64,i64,double} @big(ptr byval([3 x i64]) %s, i64 0,i64 0,i64 0,i64 0,i64 0,i8 -8, ptr addrspace(1) %a, double 1.0)
 %x = load i64, ptr addrspace(1) %b1
 %y = extractvalue {i64,i64,i64,i64,double} %r, 3
 %z = load i64, ptr addrspace(1) %e3
 %u = extractvalue {i64,i64,i64,i64,double} %r, 0
 %o = call i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1) %e3)
 call i32 (ptr,...) @printf(ptr @fmt, i64 %x, i64 %y, i64 %z, i64 %u, i64 %o)
 ret i32 0
}
declare i64 @llvm.experimental.gc.get.pointer.offset.p1(ptr addrspace(1))
