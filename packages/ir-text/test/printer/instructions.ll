; What the generator of random modules does not make.
%in.gep = type { i8, i8 }
%in.alloca = type { i16 }

@type = external global i8

declare i32 @personality(...)
declare void @callee(ptr)

define void @blocks(i1 %c, i8 %n) {
  switch i8 %n, label %a.label.that.is.longer.than.the.column.of.comments [ i8 1, label %twice i8 2, label %twice ]
twice:
  br i1 %c, label %twice, label %a.label.that.is.longer.than.the.column.of.comments
a.label.that.is.longer.than.the.column.of.comments:
  switch i8 0, label %twice []
dead:
  %none = phi i8
  indirectbr ptr null, []
}

define void @memory(ptr %p, <2 x ptr> %ps, ptr swifterror %e) {
  %one = alloca %in.alloca, i32 1, align 2
  %wide = alloca i8, i64 1, align 1
  %args = alloca inalloca { i32 }, align 4
  %error = alloca swifterror ptr, align 8
  %same = getelementptr %in.gep, ptr %p
  %many = getelementptr nusw nuw %in.gep, <2 x ptr> %ps, <2 x i64> splat (i64 1), i32 1
  %v = load atomic volatile i32, ptr %p syncscope("a\22b") seq_cst, align 4, !zebra !0, !noundef !0, !apple !0, !range !1
  store i32 %v, ptr %p, align 4, !apple !0, !zebra !0, !nontemporal !2
  %x = cmpxchg weak volatile ptr %p, ptr null, ptr %p monotonic seq_cst, align 8
  ret void
}

define void @vectors(<2 x i8> %v, <vscale x 2 x ptr> %s, { i8, [2 x i1] } %a) {
  %zero = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 0, i32 0>
  %same = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> splat (i32 1)
  %gaps = shufflevector <2 x i8> %v, <2 x i8> %v, <3 x i32> <i32 undef, i32 3, i32 poison>
  %void = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> undef
  %mixed = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 undef, i32 poison>
  %scalable = icmp eq <vscale x 2 x ptr> %s, splat (ptr @type)
  %deep = insertvalue { i8, [2 x i1] } %a, i1 true, 1, 0
  ret void
}

define float @calls(ptr %f, ...) {
  call void asm sideeffect alignstack inteldialect unwind "nop\0A", "~{memory}"()
  %a = tail call reassoc nnan ninf nsz arcp contract afn fastcc nofpclass(nan) float %f(i8 signext 1) nounwind [ "a"(), "b"(i8 1, ptr %f) ]
  %sp = call i64 @llvm.read_register.i64(metadata !3)
  %b = musttail call float (ptr, ...) @calls(ptr %f, ...)
  ret float %b
}

define void @no.arguments(...) {
  musttail call void (...) @no.arguments(...)
  ret void
}

define void @funclets() personality ptr @personality {
  invoke void @callee(ptr null) to label %done unwind label %dispatch, !note !0
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind label %cleanup
first:
  %1 = catchpad within %switch [ptr @type, i32 0]
  call void @callee(ptr null) [ "funclet"(token %1) ]
  catchret from %1 to label %done
second:
  %2 = catchpad within %switch []
  unreachable
cleanup:
  %pad = cleanuppad within none [i8 1]
  cleanupret from %pad unwind label %outer
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}

define void @relocations(ptr addrspace(1) %base, ptr addrspace(1) %0) gc "statepoint-example" personality ptr @personality {
  %token = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void (ptr)) @callee, i32 1, i32 0, ptr null, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %base, ptr addrspace(1) %0) ] to label %normal unwind label %unwind
normal:
  %a = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 1), !note !0
  ret void
unwind:
  %pad = landingpad token cleanup
  %b = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %pad, i32 1, i32 1)
  ret void
}

declare i64 @llvm.read_register.i64(metadata) nocallback nofree nosync nounwind willreturn memory(read)
declare token @llvm.experimental.gc.statepoint.p0(i64 immarg, i32 immarg, ptr, i32 immarg, i32 immarg, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32 immarg, i32 immarg) nocallback nofree nosync nounwind willreturn memory(none)

!0 = !{}
!1 = !{i32 0, i32 9}
!2 = !{i32 1}
!3 = !{!"sp"}
