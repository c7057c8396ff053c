; RUN: wyrm opt -S -passes=licm %s | FileCheck %s
@g = global i32 0

; CHECK-LABEL: define void @sure_to_run(
; CHECK:         %x = load i32, ptr %p, !noundef
; CHECK-NEXT:    %q = udiv i32 %x, %d
; CHECK-NEXT:    %r = call i32 @reads(ptr %p)
; CHECK-NEXT:    br label %loop
define void @sure_to_run(ptr %p, ptr noalias %out, i32 %d, i1 %c) {
entry:
  br label %loop
loop:
  %o = phi ptr [ %out, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p, !noundef !{}
  %q = udiv i32 %x, %d
  %r = call i32 @reads(ptr %p)
  store i32 %q, ptr %o
  %next = getelementptr i32, ptr %o, i64 1
  br i1 %c, label %loop, label %end
end:
  ret void
}

; After a call that may not return, only what is harmless moves, and without its promise.
; CHECK-LABEL: define void @may_not_run(
; CHECK:         %safe = load i32, ptr @g{{$}}
; CHECK-NEXT:    br label %loop
; CHECK:         %x = load
; CHECK-NEXT:    %q = udiv
define void @may_not_run(ptr %p, i32 %d, i1 %c) {
entry:
  br label %loop
loop:
  call void @unknown() memory(none)
  %x = load i32, ptr %p
  %q = udiv i32 1, %d
  %safe = load i32, ptr @g, !noundef !{}
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: define void @after_endless_loop(
; CHECK:       latch:
; CHECK-NEXT:    udiv
define void @after_endless_loop(i32 %d, i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  %q = udiv i32 1, %d
  br label %outer
}

; CHECK-LABEL: define void @acquires(
; CHECK:       loop:
; CHECK-NEXT:    %x = load
define void @acquires(i1 %c) {
entry:
  br label %loop
loop:
  %x = load i32, ptr @g
  fence acquire
  br i1 %c, label %loop, label %end
end:
  ret void
}

; The scope parts the two within an iteration, but the store may hit what the next one loads.
; CHECK-LABEL: define void @scope_of_one_iteration(
; CHECK:       loop:
; CHECK:         %x = load
define void @scope_of_one_iteration(ptr %p, ptr %q, i1 %c) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i32, ptr %p, !alias.scope !0
  %to = getelementptr i32, ptr %q, i32 %x
  store i32 0, ptr %to, !noalias !0
  br i1 %c, label %loop, label %end
end:
  ret void
}

declare void @unknown()
declare i32 @reads(ptr) memory(argmem: read) nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
