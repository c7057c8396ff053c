; RUN: wyrm opt -S -passes=dse,gvn %s | FileCheck %s
; RUN: wyrm opt -S -passes=early-cse,gvn %s | FileCheck %s
; RUN: wyrm opt -S -passes=memcpyopt,gvn %s | FileCheck %s
; RUN: wyrm opt -S -passes=instcombine,gvn %s | FileCheck %s
; RUN: wyrm opt -S -passes=default<O2> %s | FileCheck %s

; Each function changes the type of some bytes by a write that leaves them as they are, and that aliases both types.
; CHECK-LABEL: @untagged(
; CHECK: store i64 %v, ptr %p
define i64 @untagged(ptr %p, ptr %writer, ptr %reader) noinline {
  %before = load i64, ptr %reader, !tbaa !6
  store i64 7, ptr %writer, !tbaa !5
  %v = load i64, ptr %p
  store i64 %v, ptr %p
  %after = load i64, ptr %reader, !tbaa !6
  %growth = sub i64 %after, %before
  ret i64 %growth
}

; As clang tags the members of a union.
; CHECK-LABEL: @as_char(
; CHECK: store i64 %v, ptr %p
define i64 @as_char(ptr %p, ptr %writer, ptr %reader) noinline {
  %before = load i64, ptr %reader, !tbaa !6
  store i64 7, ptr %writer, !tbaa !5
  %v = load i64, ptr %p, !tbaa !4
  store i64 %v, ptr %p, !tbaa !4
  %after = load i64, ptr %reader, !tbaa !6
  %growth = sub i64 %after, %before
  ret i64 %growth
}

; It has no tag of its own to show that types matter.
define internal void @start_lifetime(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 16, i1 false)
  ret void
}

; CHECK-LABEL: @moved_onto_itself(
; CHECK: %after = load
define i64 @moved_onto_itself(ptr %p, ptr %writer, ptr %reader) noinline {
  %before = load i64, ptr %reader, !tbaa !6
  store i64 7, ptr %writer, !tbaa !5
  call void @start_lifetime(ptr %p)
  %after = load i64, ptr %reader, !tbaa !6
  %growth = sub i64 %after, %before
  ret i64 %growth
}

; CHECK-LABEL: @copied_out_and_back(
; CHECK: call void @llvm.mem{{.*}}(ptr {{.*}}%p,
; CHECK: %after = load
define i64 @copied_out_and_back(ptr %p, ptr %writer, ptr %reader) noinline {
  %temporary = alloca [16 x i8]
  %before = load i64, ptr %reader, !tbaa !6
  store i64 7, ptr %writer, !tbaa !5
  call void @llvm.memcpy.p0.p0.i64(ptr %temporary, ptr %p, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %temporary, i64 16, i1 false)
  %after = load i64, ptr %reader, !tbaa !6
  %growth = sub i64 %after, %before
  ret i64 %growth
}

define i32 @main() {
  %p = alloca [2 x i64]
  store [2 x i64] zeroinitializer, ptr %p
  %a = call i64 @untagged(ptr %p, ptr %p, ptr %p)
  store i64 0, ptr %p
  %b = call i64 @as_char(ptr %p, ptr %p, ptr %p)
  store i64 0, ptr %p
  %c = call i64 @moved_onto_itself(ptr %p, ptr %p, ptr %p)
  store i64 0, ptr %p
  %d = call i64 @copied_out_and_back(ptr %p, ptr %p, ptr %p)
  %ab = add i64 %a, %b
  %cd = add i64 %c, %d
  %sum = add i64 %ab, %cd
  %wrong = icmp ne i64 %sum, 28
  %status = zext i1 %wrong to i32
  ret i32 %status
}

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1) nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1) nounwind willreturn memory(argmem: readwrite)

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"long", !1, i64 0}
!3 = !{!"long long", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
