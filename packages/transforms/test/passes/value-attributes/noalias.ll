; RUN: wyrm opt -S -passes=expand-noalias %s | FileCheck %s
; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
; RUN: wyrm opt -S -passes=export-stock %s | FileCheck %s
declare void @work(ptr captures(none))
@box = global ptr null

; CHECK-LABEL: @window(
; CHECK-NEXT: store i32 0, ptr %p{{(, align 4)?$}}
; CHECK-NEXT: %q = load ptr, ptr %slot
; CHECK-NEXT: @llvm.experimental.noalias.scope.decl(metadata [[S:![0-9]+]])
; CHECK-NEXT: store i32 1, ptr %q, {{.*}}!alias.scope [[S]]{{$}}
; CHECK-NEXT: %twin = load {{.*}}!noalias [[S]]
; CHECK-NEXT: store i32 2, ptr %twin, {{.*}}!noalias [[S]]
; CHECK-NEXT: select
; CHECK-NEXT: store i32 3, ptr %either{{(, align 4)?$}}
; CHECK-NEXT: call void @work(ptr %q){{$}}
; CHECK-NEXT: call void @work(ptr %p), !noalias [[S]]
; CHECK-NEXT: inttoptr
; CHECK-NEXT: store i32 4, ptr %forged{{(, align 4)?$}}
; CHECK-NEXT: store ptr %q, ptr @box, {{.*}}!noalias [[S]]
; CHECK-NEXT: call void @work(ptr %p){{$}}
; CHECK-NEXT: %late = load
; CHECK-NEXT: store i32 5, ptr %late{{(, align 4)?$}}
; CHECK-NEXT: store i32 6, ptr %twin, {{.*}}!noalias [[S]]
define void @window(ptr %slot, ptr %p, i1 %c, i64 %n) {
  store i32 0, ptr %p
  %q = load noalias ptr, ptr %slot
  store i32 1, ptr %q
  %twin = load ptr, ptr %slot
  store i32 2, ptr %twin
  %either = select i1 %c, ptr %p, ptr %q
  store i32 3, ptr %either
  call void @work(ptr %q)
  call void @work(ptr %p)
  %forged = inttoptr i64 %n to ptr
  store i32 4, ptr %forged
  store ptr %q, ptr @box
  call void @work(ptr %p)
  %late = load ptr, ptr %p
  store i32 5, ptr %late
  store i32 6, ptr %twin
  ret void
}

; CHECK-LABEL: @cycle(
; CHECK-NOT: noalias
; CHECK: ret void
define void @cycle(ptr %slot, ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %q = load noalias ptr, ptr %slot
  store i32 1, ptr %q
  store i32 2, ptr %p
  br i1 %c, label %loop, label %done
done:
  ret void
}
