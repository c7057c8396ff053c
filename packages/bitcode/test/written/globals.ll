; Every property of a global, and every kind of type, constant and attribute.
source_filename = "glöbals\FF.c"
target datalayout = "e-p3:32:32"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"
module asm "marker:"

%pair = type { i32, ptr }
%"näme with spaces" = type <{ i8, %pair, [0 x i16] }>
%hidden = type opaque
%0 = type { {}, <{ i1 }> }

$group = comdat largest
$own = comdat nodeduplicate

@own = weak_odr global i32 0, comdat, !type !0, !type !1
@all = linkonce_odr protected dllexport thread_local(localexec) unnamed_addr addrspace(3) externally_initialized constant i8 -128, section "data", partition "part", code_model "large", no_sanitize_address, sanitize_address_dyninit, comdat($group), align 4294967296 #0
@0 = private local_unnamed_addr constant %0 { {} zeroinitializer, <{ i1 }> <{ i1 true }> }
@"\01odd\FFname" = external dllimport global %hidden, !custom !1
@weak = extern_weak hidden global %"näme with spaces"
@common = common dso_local global [18446744073709551615 x {}] zeroinitializer
@llvm.used = appending global [1 x ptr] [ptr @own], section "llvm.metadata"

@integers = global { i1, i32, i64, i64, i64, i64, i65, i128, i200 } { i1 true, i32 -2147483648, i64 -9223372036854775808, i64 9223372036854775807, i64 -9007199254740991, i64 4503599627370497, i65 -1, i128 -170141183460469231731687303715884105728, i200 9223372036854775808 }
@floats = global { half, bfloat, float, double, double, x86_fp80, fp128, ppc_fp128 } { half 0xH7E01, bfloat 0xR3F80, float 0x7FF4000020000000, double -0.0, double 0.0, x86_fp80 0xKC001A000000000000001, fp128 0xL0000000000000001C001400000000000, ppc_fp128 0xMC0000000000000003C00000000000001 }
@strings = global { [4 x i8], [4 x i8], [3 x i8], [3 x i8], [4 x i8] } { [4 x i8] c"a.Z\00", [4 x i8] c"a b\00", [3 x i8] c"\FF\01\00", [3 x i8] c"abc", [4 x i8] c"a\00b\00" }
@data = global { [2 x i16], [2 x i32], [2 x i64], [2 x half], [2 x double], <2 x i8>, [2 x i7], [2 x i32] } { [2 x i16] [i16 -1, i16 2], [2 x i32] [i32 -1, i32 0], [2 x i64] [i64 -2, i64 -9223372036854775807], [2 x half] [half 1.0, half -2.0], [2 x double] [double -1.5, double 0.0], <2 x i8> <i8 -1, i8 1>, [2 x i7] [i7 -1, i7 1], [2 x i32] [i32 undef, i32 poison] }
@splats = global { <4 x i32>, <2 x i128>, <3 x float>, <2 x fp128>, <2 x i1>, <2 x ptr> } { <4 x i32> splat (i32 -7), <2 x i128> splat (i128 -2), <3 x float> splat (float 1.5), <2 x fp128> splat (fp128 0xL00000000000000014001400000000000), <2 x i1> splat (i1 true), <2 x ptr> splat (ptr @own) }
@long_splat = global <2000 x ptr> splat (ptr @own)
@addresses = global [7 x ptr] [ptr getelementptr inbounds nuw (%pair, ptr @own, i64 1, i32 1), ptr getelementptr nusw inrange(-8, 16) (i8, ptr @own, i64 8), ptr addrspacecast (ptr addrspace(3) getelementptr inrange(0, 4) (i8, ptr addrspace(3) @all, i32 1) to ptr), ptr inttoptr (i64 5 to ptr), ptr dso_local_equivalent @defined, ptr no_cfi @defined, ptr ptrauth (ptr @defined, i32 2, i64 7, ptr @own)]
@arithmetic = global [3 x i32] [i32 trunc (i64 sub nuw nsw (i64 ptrtoint (ptr @own to i64), i64 ptrtoaddr (ptr @weak to i64)) to i32), i32 xor (i32 ptrtoint (ptr @own to i32), i32 1), i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr @own to i64) to <2 x i32>), i8 1)]
@inserted = global <2 x i32> insertelement (<2 x i32> <i32 1, i32 2>, i32 3, i64 ptrtoint (ptr @own to i64))
@block = global ptr blockaddress(@defined, %target)

@alias = weak hidden thread_local(initialexec) unnamed_addr alias i8, ptr addrspace(3) @all, partition "other"
@ifunc = internal ifunc void (), ptr @resolver, partition "other"

declare !custom !0 range(i32 -1, 5) i32 @ranges(ptr initializes((-4, 4), (8, 12)), i128 range(i128 -3, 18446744073709551616)) memory(read, argmem: readwrite, errnomem: write)
declare noalias noundef align 16 dereferenceable_or_null(8589934592) ptr @allocate(i64 allocalign, i32 signext, ...) allockind("alloc,zeroed") allocsize(0, 1) uwtable(sync) vscale_range(1, 16) alignstack(8)
declare cc 1023 void @typed(ptr sret(%pair), ptr byval([3 x i48]) align 2, ptr captures(address, ret: provenance) readonly, float nofpclass(nan pinf)) addrspace(2)
declare void @types(target("spirv.Image", float, i8, 1, 4294967295), <vscale x 4 x ptr addrspace(16777215)>)

define internal ptr @resolver() prefix i32 1 prologue i8 -112 personality ptr @typed_personality {
  ret ptr blockaddress(@defined, %target)
}

declare i32 @typed_personality(...)

define weak_odr fastcc <vscale x 2 x ptr> @defined(ptr %address) unnamed_addr #0 section "code" partition "part" comdat($group) align 64 gc "shadow-stack" !custom !1 {
  indirectbr ptr %address, [label %target]
target:
  %sum = add <vscale x 2 x i32> splat (i32 3), zeroinitializer
  ret <vscale x 2 x ptr> splat (ptr @own)
}

attributes #0 = { "key"="välue" "alone" }

!named = !{!0, !2}
!empty = !{}

!0 = !{i64 0, !"type"}
!1 = !{i64 8, !""}
!2 = distinct !{!2, null, ptr @own, !3}
!3 = !{!4}
!4 = !{!3, float 1.0}
