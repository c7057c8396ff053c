; Every instruction with its flags, and values that are used before they are defined.
target datalayout = "A5"

declare i32 @personality(...)
declare i32 @variadic(i32, ...)
declare float @real(float)
declare void @nothing()
declare i64 @llvm.read_register.i64(metadata)

define i32 @arithmetic(i32 %a, i32 %b, float %x, <2 x i32> %v, ptr %p) {
  %1 = add nuw nsw i32 %a, %b
  %2 = sub nsw i32 %1, 1
  %3 = mul nuw i32 %2, -1
  %4 = udiv exact i32 %3, %a
  %5 = sdiv i32 %4, %a
  %6 = urem i32 %5, %a
  %7 = srem i32 %6, %a
  %8 = shl nuw i32 %7, 1
  %9 = lshr exact i32 %8, 1
  %10 = ashr i32 %9, 1
  %11 = and i32 %10, %a
  %12 = or disjoint i32 %11, %a
  %13 = xor i32 %12, %a
  %f = fadd fast float %x, 1.0
  %g = fsub nnan ninf float %f, %x
  %h = fmul nsz arcp float %g, %x
  %i = fdiv contract afn float %h, %x
  %j = frem reassoc float %i, %x
  %k = fneg nnan float %j
  %narrow = trunc nuw nsw i32 %a to i8
  %wide = zext nneg i32 %a to i64
  %signed = sext i32 %a to i64
  %double = fpext ninf float %x to double
  %half = fptrunc nsz float %x to half
  %ui = fptoui float %x to i32
  %si = fptosi float %x to i32
  %uf = uitofp nneg i32 %a to float
  %sf = sitofp i32 %a to float
  %int = ptrtoint ptr %p to i64
  %address = ptrtoaddr ptr %p to i64
  %pointer = inttoptr i32 %a to ptr
  %bits = bitcast float %x to i32
  %far = addrspacecast ptr %p to ptr addrspace(1)
  %less = icmp samesign sle i32 %a, %b
  %unordered = fcmp nnan uno float %x, %k
  %chosen = select nsz i1 %less, float %x, float %k
  %frozen = freeze i32 %13
  %element = extractelement <2 x i32> %v, i8 1
  %vector = insertelement <2 x i32> %v, i32 %a, i64 0
  %"shuffled lanes" = shufflevector <2 x i32> %v, <2 x i32> %vector, <3 x i32> <i32 3, i32 poison, i32 0>
  %struct = insertvalue { i8, [40 x i32] } undef, i32 %a, 1, 39
  %"fïeld" = extractvalue { i8, [40 x i32] } %struct, 1, 39
  ret i32 %frozen
}

define void @memory(ptr %p, i16 %n) {
  %one = alloca i32, align 4, addrspace(5)
  %many = alloca inalloca i8, i16 %n, align 4294967296, addrspace(0)
  %error = alloca swifterror ptr, align 8, addrspace(7)
  %plain = load i32, ptr %p, align 1, !nontemporal !0, !mine !1
  %atomic = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store volatile i32 %plain, ptr %p, align 2147483648, !mine !2
  store atomic i32 %atomic, ptr %p syncscope("singlethread") release, align 4
  fence syncscope("wave") acq_rel
  %swapped = cmpxchg weak volatile ptr %p, i32 1, i32 %plain seq_cst monotonic, align 8
  %updated = atomicrmw volatile fminimum ptr %p, float 1.0 syncscope("agent") monotonic, align 4
  %field = getelementptr inbounds nuw { i8, i32 }, ptr %p, i16 %n, i32 1
  %same = getelementptr nusw i8, ptr %p
  %next = va_arg ptr %p, double
  ret void
}

define i32 @forward(i32 %a) {
entry:
  br label %define
use:
  %sum = add i32 %late, %late
  %call = call i32 (i32, ...) @variadic(i32 %late, float %real) [ "deopt"(i32 %late), "tag"(metadata !"text", i32 1) ]
  store i32 %late, ptr %slot, align 4
  %choice = select i1 %flag, i32 %late, i32 %sum
  switch i32 %late, label %define [ i32 -1, label %exit
                                    i32 7, label %exit ]
define:
  %real = phi nnan float [ 1.0, %entry ], [ %again, %use ]
  %again = tail call fast float @real(float noundef %real) nounwind
  %late = add i32 %a, 1
  %slot = inttoptr i32 %late to ptr
  %flag = icmp eq i32 %late, 0
  br i1 %flag, label %use, label %exit, !prof !3
exit:
  ret i32 %late
}

define void @calls() {
  notail call coldcc void @nothing()
  %register = call i64 @llvm.read_register.i64(metadata !4)
  call void asm sideeffect alignstack inteldialect unwind "nöp", "~{memory}"()
  callbr void asm "", "!i,!i"() to label %normal [label %other, label %other]
other:
  unreachable
normal:
  musttail call void @calls()
  ret void
}

define void @landing() personality ptr @personality {
  %result = invoke fastcc i32 (i32, ...) @variadic(i32 1, i8 2) cold to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @nothing]
  resume { ptr, i32 } %exception
}

define void @funclets() personality ptr @personality {
  invoke void @nothing() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind label %cleanup
first:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void @nothing() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
second:
  %unused = catchpad within %switch []
  unreachable
cleanup:
  %inner = cleanuppad within none [i8 1]
  cleanupret from %inner unwind label %last
last:
  %outer = cleanuppad within none []
  cleanupret from %outer unwind to caller
done:
  ret void
}

!0 = !{i32 1}
!1 = !{!"only in one function", !2}
!2 = distinct !{i8 9}
!3 = !{!"branch_weights", i32 1, i32 9}
!4 = !{!"sp"}
