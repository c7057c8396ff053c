source_filename = "a \22quoted\22 \\ name"
target datalayout = "e-P1-A5-G1"
target triple = "unknown-unknown-unknown"
module asm "first\0A\0Asecond"

%unused = type { i8 }
%late = type { %0, %"two words" }
%0 = type { i8 }
%1 = type <{ i8, %0 }>
%"two words" = type {}
%outer = type { %left, %right }
%left = type { %leaf, %right }
%right = type { i16 }
%leaf = type <{}>
%hidden = type opaque
%in.attribute = type { i1 }
%in.metadata = type { i2 }

$unused = comdat any
$plain = comdat samesize
$"a group" = comdat nodeduplicate
$last = comdat largest

@outer = external global %outer
@0 = private unnamed_addr constant %1 zeroinitializer
@opaque = extern_weak dso_local hidden global %hidden
@plain = linkonce_odr dso_local protected global i32 1, comdat, align 4294967296
@"\01odd\FF" = weak dllexport thread_local(localexec) local_unnamed_addr addrspace(3) externally_initialized global i8 0, section "s\00", partition "p", code_model "large", comdat($"a group"), !b !0, !type !2, !a !1, !type !3 #0
@marked = common thread_local global i32 0, sanitize_address_dyninit, no_sanitize_hwaddress, no_sanitize_address, sanitize_memtag
@imported = external dllimport global target("spirv.Event", i8, 3)
@list = appending global [1 x ptr] [ptr @0]

@integers = global { i1, i1, i7, i64, i128 } { i1 1, i1 0, i7 127, i64 9223372036854775808, i128 u0xFFFFFFFFFFFFFFFFFF }
@floats = global <{ half, bfloat, x86_fp80, fp128, ppc_fp128 }> <{ half 1.0, bfloat -2.0, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000003C00000000000000 }>
@specials = global [6 x float] [float -0.0, float 0x7FF0000000000000, float 0x7FF4000000000000, float 0xFFF8000020000000, float 0x36A0000000000000, float 1.0e10]
@bytes = global [6 x i8] [i8 0, i8 34, i8 92, i8 127, i8 200, i8 65]
@splat = global <3 x i8> <i8 7, i8 7, i8 7>
@addresses = global <2 x ptr> splat (ptr @plain)
@lanes = global <3 x i8> <i8 7, i8 undef, i8 poison>
@difference = global i32 trunc (i64 sub nuw nsw (i64 ptrtoint (ptr @plain to i64), i64 ptrtoaddr (ptr @0 to i64)) to i32)
@inside = global ptr getelementptr nuw inbounds inrange(-8, 16) ({ [4 x ptr] }, ptr @outer, i32 0, i32 0, i32 1)
@wrapped = global [2 x ptr addrspace(1)] [ptr addrspace(1) dso_local_equivalent @resolver, ptr addrspace(1) no_cfi @resolver]
@signed = global [3 x ptr] [ptr ptrauth (ptr @plain, i32 0, i64 0), ptr ptrauth (ptr @plain, i32 1, i64 5), ptr ptrauth (ptr @plain, i32 2, i64 0, ptr @0)]
@labels = global [2 x ptr addrspace(1)] [ptr addrspace(1) blockaddress(@last, %2), ptr addrspace(1) blockaddress(@last, %"a b")]

@1 = internal alias i32, ptr @plain
@offset = weak hidden thread_local unnamed_addr alias i8, getelementptr (i8, ptr @marked, i64 1), partition "q"
@picked = weak_odr dso_local ifunc void (), ptr addrspace(1) @resolver, partition "r", !a !0

define internal ptr addrspace(1) @resolver() {
  ret ptr addrspace(1) null
}

declare !a !1 extern_weak swiftcc noundef zeroext i8 @2(ptr byref(%in.attribute) align 8, i32 %dropped, ...) unnamed_addr addrspace(0) "only"="strings"
declare void @variadic(...) #0
declare void @llvm.not.known()
declare i32 @llvm.ctpop.i32(i32) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

define linkonce void @last(i32, %late %named) alignstack(8) nounwind section "text" partition "p" comdat align 16 gc "shadow-stack" prefix i8 1 prologue [1 x i8] c"\90" personality ptr addrspace(1) @resolver !b !1 !prof !4 {
  br label %2
2:
  %slot = alloca i8, align 1, addrspace(5)
  call swiftcc addrspace(0) i8 (ptr, i32, ...) @2(ptr byref(%in.attribute) null, i32 %0) cold
  br label %"a b"
"a b":
  ret void
}

declare void @memory0() memory(none)
declare void @memory1() memory(read, argmem: none, errnomem: write)
declare void @memory2() memory(inaccessiblemem: readwrite, target_mem1: read)
declare ptr @allocator(i64, i64) allockind("zeroed,alloc,aligned") allocsize(0, 1) vscale_range(2, 0) uwtable(sync)
declare ptr @sized(i64) allocsize(0) vscale_range(4) uwtable "empty"="" "escaped"="\0A"
declare range(i8 -3, 4) i8 @parameters(ptr captures(none), ptr captures(ret: address), ptr captures(address_is_null, read_provenance, ret: address, provenance), ptr initializes((-4, 0), (8, 12)) dereferenceable_or_null(4) alignstack(4), float nofpclass(snan qnan pinf zero nsub), float nofpclass(all))

attributes #0 = { "z" "a"="1" }

!\31st\20list = !{!5, !DIExpression()}
!empty = !{}
!0 = !{}
!1 = distinct !{!1, null, !"\00text", i1 true}
!2 = !{i64 8, !"second"}
!3 = !{i64 0, !"first"}
!4 = !{!"function_entry_count", i64 3}
!5 = !{%in.metadata zeroinitializer, !{!0, !{ptr @0}}}
