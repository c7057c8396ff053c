; RUN: wyrm opt -S -passes=dse,gvn %s | FileCheck %s
; RUN: wyrm opt -S -passes=early-cse,gvn %s | FileCheck %s

; A store of the same bytes under another tag is what lets them be read as the new type.
; CHECK-LABEL: @retype(
; CHECK: store i64 %v, ptr %p, {{.*}}!tbaa
define i64 @retype(ptr %p, ptr %alias, ptr %reader) {
  %before = load i64, ptr %reader, !tbaa !4
  store i64 7, ptr %alias, !tbaa !3
  %v = load i64, ptr %p, !tbaa !3
  store i64 %v, ptr %p, !tbaa !4
  %after = load i64, ptr %reader, !tbaa !4
  %growth = sub i64 %after, %before
  ret i64 %growth
}

; CHECK-LABEL: @same_type(
; CHECK-NEXT: ret void
define void @same_type(ptr %p) {
  %v = load i64, ptr %p, !tbaa !3
  store i64 %v, ptr %p, !tbaa !3
  ret void
}

define i32 @main() {
  %p = alloca i64
  store i64 0, ptr %p
  %growth = call i64 @retype(ptr %p, ptr %p, ptr %p)
  %wrong = icmp ne i64 %growth, 7
  %status = zext i1 %wrong to i32
  ret i32 %status
}

!0 = !{!"root"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"long long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
