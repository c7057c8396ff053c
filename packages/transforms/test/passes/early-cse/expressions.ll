; RUN: wyrm opt -S -passes=early-cse %s | FileCheck %s

; The survivor keeps only the flags that both have.
; CHECK-LABEL: @commuted(
; CHECK-NEXT:    %a = add nuw i32 %x, %y
; CHECK-NEXT:    %c = icmp slt i32 %x, %y
; CHECK-NEXT:    %e = icmp slt i32 %y, %x
; CHECK-NEXT:    call void (...) @use(i32 %a, i32 %a, i1 %c, i1 %c, i1 %e)
define void @commuted(i32 %x, i32 %y) {
  %a = add nuw nsw i32 %x, %y
  %b = add nuw i32 %y, %x
  %c = icmp slt i32 %x, %y
  %d = icmp sgt i32 %y, %x
  %e = icmp slt i32 %y, %x
  call void (...) @use(i32 %a, i32 %b, i1 %c, i1 %d, i1 %e)
  ret void
}

; CHECK-LABEL: @lookalikes(
; CHECK:         @use(i32 %a, i32 %b, ptr %c, ptr %d, i32 %e, i32 %f, ptr %g, ptr %h)
define void @lookalikes(i32 %x, i32 %y, ptr %p, {{i32, i32}, {i32, i32}} %s) {
  %a = sub i32 %x, %y
  %b = sub i32 %y, %x
  %c = getelementptr i8, ptr %p, i32 %x
  %d = getelementptr i16, ptr %p, i32 %x
  %e = extractvalue {{i32, i32}, {i32, i32}} %s, 0, 1
  %f = extractvalue {{i32, i32}, {i32, i32}} %s, 1, 1
  %g = alloca i32
  %h = alloca i32
  call void (...) @use(i32 %a, i32 %b, ptr %c, ptr %d, i32 %e, i32 %f, ptr %g, ptr %h)
  ret void
}

; CHECK-LABEL: @conditions(
; CHECK:       yes:
; CHECK-NEXT:    %m = mul i32 %x, %y
; CHECK-NEXT:    @use(i1 true, i1 false, i32 %m)
; CHECK:       join:
; CHECK-NEXT:    %n = mul i32 %x, %y
; CHECK-NEXT:    @use(i1 %c, i32 %n)
define void @conditions(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, %y
  br i1 %c, label %yes, label %join
yes:
  %same = icmp ult i32 %x, %y
  %opposite = icmp ule i32 %y, %x
  %m = mul i32 %x, %y
  call void (...) @use(i1 %same, i1 %opposite, i32 %m)
  br label %join
join:
  %again = icmp ult i32 %x, %y
  %n = mul i32 %x, %y
  call void (...) @use(i1 %again, i32 %n)
  ret void
}

; CHECK-LABEL: @calls(
; CHECK:         @use(i32 %a, i32 %a, i32 %c, i32 %d, i32 %d, i32 %f, i32 %g)
define void @calls(ptr %p) {
  %a = call i32 @reads(ptr %p)
  %b = call i32 @reads(ptr %p)
  %d = call i32 @pure()
  store i32 0, ptr %p
  %c = call i32 @reads(ptr %p)
  %e = call i32 @pure()
  %f = call i32 @pure() convergent
  %g = call i32 @pure() convergent
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g)
  ret void
}

declare void @use(...)
declare i32 @reads(ptr) memory(read)
declare i32 @pure() memory(none)
