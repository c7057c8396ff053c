; Every kind of record that LLVM 22 writes for types, globals, constants and instructions.
source_filename = "current.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x double] }>
%hidden = type opaque
%0 = type { ptr }
$group = comdat largest
$lone = comdat any

@plain = global i32 -7
@lone = linkonce_odr constant [4 x i8] c"a\00\FF\22", comdat, align 4
@"caf\C3\A9 \FF" = weak_odr hidden thread_local(initialexec) unnamed_addr addrspace(3) global i64 -9223372036854775808, section "s", partition "p", comdat($group), align 4294967296
@0 = private local_unnamed_addr constant [3 x i8] c"hi\00", no_sanitize_address, sanitize_address_dyninit, !note !0
@far = external dllimport externally_initialized global %hidden, code_model "large" #1
@wide = global { i1, i65, i128, i200 } { i1 true, i65 -2, i128 170141183460469231731687303715884105727, i200 18446744073709551616 }
@floats = global { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C01, bfloat 0xR3F81, float 0x7FF4000020000000, double -0.0, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL0123456789ABCDEF4000921FB54442D1, ppc_fp128 0xM400921FB54442D183CA1A62633145C07 }
@data = global { [2 x i16], [2 x i64], <2 x float>, <2 x i8>, <3 x i32> } { [2 x i16] [i16 -1, i16 2], [2 x i64] [i64 -1, i64 9007199254740993], <2 x float> <float 1.0, float 2.5>, <2 x i8> <i8 1, i8 -1>, <3 x i32> splat (i32 4) }
@nested = global %pair { i32 undef, %inner <{ i8 poison, [2 x double] zeroinitializer }> }
@numbered = global %0 { ptr @numbered }
@huge = external global [18446744073709551615 x i8]
@sums = global [3 x i64] [i64 add nuw (i64 ptrtoint (ptr @plain to i64), i64 1), i64 sub nsw (i64 ptrtoint (ptr @plain to i64), i64 ptrtoint (ptr @data to i64)), i64 ptrtoaddr (ptr @plain to i64)]
@addresses = global [7 x ptr] [ptr getelementptr inbounds nuw inrange(-4, 8) (%pair, ptr @nested, i64 0, i32 1), ptr getelementptr nusw (i8, ptr @plain, i64 9), ptr blockaddress(@jumps, %b), ptr dso_local_equivalent @variadic, ptr no_cfi @variadic, ptr ptrauth (ptr @variadic, i32 1, i64 2, ptr @plain), ptr addrspacecast (ptr addrspace(3) @"caf\C3\A9 \FF" to ptr)]
@other = protected thread_local unnamed_addr alias i32, ptr @plain, partition "q"
@chosen = dso_local ifunc void (), ptr @resolver

declare i32 @variadic(ptr noundef captures(address, ret: provenance), ...) #0
declare !note !0 range(i128 -5, 36893488147419103232) i128 @attributes(ptr byval(%pair) align 8, ptr initializes((0, 4), (8, 12)) dereferenceable(4294967300), float nofpclass(nan ninf), i8 range(i8 -3, 4) signext) allocsize(3) vscale_range(1, 4) uwtable(sync) alignstack(16) memory(read, argmem: write, errnomem: none)
declare target("spirv.Image", float, 1, 2) @exotic(<vscale x 4 x i32>)
declare i32 @personality(...)

define ptr @resolver() prefix i32 1 prologue i8 2 {
  ret ptr blockaddress(@jumps, %a)
}

define fastcc i32 @arithmetic(i32 %x, float %f, <4 x i32> %v, %pair %p) section "t" align 16 gc "shadow-stack" !note !1 {
entry:
  br label %later
earlier:
  %sum = add nuw nsw i32 %late, %late
  %0 = sdiv exact i32 %sum, %x
  %1 = or disjoint i32 %0, 1
  %2 = frem fast float %f, %f
  %3 = fneg nnan float %2
  %4 = trunc nuw i32 %late to i8
  %5 = zext nneg i8 %4 to i64
  %6 = fpext contract float %3 to double
  %7 = icmp samesign ult i32 %late, 3
  %8 = fcmp ninf une float %f, 0.0
  %9 = select reassoc i1 %lateFlag, float %f, float %3
  %10 = extractelement <4 x i32> %v, i64 %lateIndex
  %11 = insertelement <4 x i32> %v, i32 %late, i8 %4
  %12 = shufflevector <4 x i32> %v, <4 x i32> %11, <2 x i32> <i32 7, i32 poison>
  %13 = extractvalue %pair %p, 1, 1, 0
  %14 = insertvalue %pair %p, i32 %late, 0
  %15 = freeze i32 %late, !note !0, !other !1
  %16 = call i32 (ptr, ...) @variadic(ptr null, i32 %late, i64 %lateIndex) [ "tag"(i32 %late), "empty"() ]
  switch i32 %late, label %later [ i32 -1, label %done
                                   i32 2, label %done ]
later:
  %late = phi i32 [ %x, %entry ], [ %next, %earlier ]
  %real = phi nsz float [ %f, %entry ], [ %9, %earlier ]
  %next = add i32 %late, 1, !note !0
  %lateFlag = icmp eq i32 %next, 0
  %lateIndex = sext i32 %next to i64
  br i1 %lateFlag, label %earlier, label %done
done:
  ret i32 %late
}

define void @memory(ptr %p, <2 x ptr> %ps, i64 %n) {
  %a = alloca %pair, i64 %n, align 4294967296
  %b = alloca inalloca i8, align 1, addrspace(5)
  %c = alloca swifterror ptr, align 8
  %d = getelementptr inbounds %pair, ptr %a, i64 1, i32 1
  %e = getelementptr nuw i8, <2 x ptr> %ps, i64 %n
  %f = load volatile i32, ptr %p, align 2
  %g = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store i32 %f, ptr %p, align 1
  store atomic volatile i32 %g, ptr %p syncscope("singlethread") release, align 4
  fence acq_rel
  %h = cmpxchg weak volatile ptr %p, i32 %f, i32 %g seq_cst monotonic, align 8
  %i = atomicrmw fminimum ptr %p, float 1.0 monotonic, align 4
  %j = va_arg ptr %p, double
  %k = notail call nnan float asm sideeffect alignstack inteldialect "nop", "=r"()
  musttail call void @memory(ptr %p, <2 x ptr> %ps, i64 %n)
  ret void
}

define void @jumps(ptr %p) personality ptr @personality {
  indirectbr ptr %p, [label %a, label %b]
a:
  callbr void asm "", "!i"() to label %b [label %c]
b:
  invoke coldcc void asm unwind "", ""() to label %c unwind label %pad
c:
  store ptr blockaddress(@jumps, %c), ptr %p, align 8
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @plain filter [1 x ptr] [ptr @plain]
  resume { ptr, i32 } %e
}

define void @funclets() personality ptr @personality {
  invoke void @funclets() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  call void @funclets() [ "note"(metadata !"text") ]
  ret void
}

attributes #0 = { nounwind allockind("alloc,zeroed") "key"="value" "bare" }
attributes #1 = { "bss-section"="b" }

!list = !{!0, !1, !2}
!0 = !{!"text", i32 1, null, ptr @plain, !""}
!1 = distinct !{!1, !2}
!2 = !{!3}
!3 = !{!2, !"\FF"}
