; RUN: wyrm opt -S -passes=gvn %s | FileCheck %s

; CHECK-LABEL: @all_paths(
; CHECK:       join:
; CHECK-NEXT:    %v = phi i32 {{.*}}[ %x, %right ]
; CHECK-NEXT:    ret i32 %v
define i32 @all_paths(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  %x = load i32, ptr %q
  call void @use(i32 %x) memory(none)
  br label %join
join:
  %r = phi ptr [%p, %left], [%q, %right]
  %v = load i32, ptr %r
  ret i32 %v
}

; Each iteration reads what the one before wrote, so only the first needs to load.
; CHECK-LABEL: @carried(
; CHECK:         %v.pre = load i32
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         ret void
define void @carried(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %from = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %from
  %next = add i64 %i, 1
  %to = getelementptr i32, ptr %a, i64 %next
  %twice = shl i32 %v, 1
  store i32 %twice, ptr %to
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Within an iteration the store misses the load, but it hits the load of two iterations later.
; CHECK-LABEL: @two_apart(
; CHECK:       loop:
; CHECK:         %v = load i32
define i32 @two_apart() {
entry:
  %a = alloca [8 x i32]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 32, i1 false)
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %from = getelementptr i32, ptr %a, i64 %i
  %to = getelementptr i32, ptr %from, i64 2
  store i32 5, ptr %to
  %v = load i32, ptr %from
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; The call may never return, and %p be valid only if it does.
; CHECK-LABEL: @not_sure_to_run(
; CHECK-NOT:     load
; CHECK:         call void @use
; CHECK-NEXT:    %v = load i32, ptr %p
define i32 @not_sure_to_run(ptr %p, i1 %c) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  br label %join
join:
  call void @use(i32 0) memory(none) nounwind
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @critical_edge(
; CHECK-NOT:     load
; CHECK:       join:
; CHECK-NEXT:    %v = load i32, ptr %p
define i32 @critical_edge(ptr %p, i32 %k) {
  switch i32 %k, label %exit [i32 0, label %left  i32 1, label %join]
left:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
exit:
  ret i32 0
}

define void @use(i32 %x) {
  ret void
}

define i32 @main() {
  %a = alloca [4 x i32]
  store i32 3, ptr %a
  call void @carried(ptr %a)
  %last = getelementptr i32, ptr %a, i64 3
  %x = call i32 @all_paths(ptr %a, ptr %last, i1 false)
  %y = call i32 @two_apart()
  %sum = add i32 %x, %y
  %status = sub i32 %sum, 29
  ret i32 %status
}
