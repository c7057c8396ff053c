; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
; Each call of @wide costs 60.
declare void @wide(i32, i32, i32, i32, i32, i32)
declare void @abort() noreturn

define void @small() {
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

define void @large(i1 %skip) {
  br i1 %skip, label %end, label %work
work:
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  br label %end
end:
  ret void
}

define internal void @once() {
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  call void @wide(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: define void @by_size(
; CHECK-NOT:     @small
; CHECK:         call void @large(i1 %c)
; CHECK-NOT:     call void @{{large|once}}
; CHECK:         ret void
define void @by_size(i1 %c) {
  call void @small()
  call void @large(i1 %c)
  call void @large(i1 true)
  call void @large(i1 %c) alwaysinline
  call void @once()
  ret void
}

; CHECK-LABEL: define void @rarely(
; CHECK:         call void @small()
; CHECK:         call void @small()
define void @rarely(i1 %c) {
  call void @small() cold
  br i1 %c, label %fail, label %end
fail:
  call void @small()
  call void @abort()
  unreachable
end:
  ret void
}

; CHECK-LABEL: define void @tiny(
; CHECK-NEXT:    call void @small()
define void @tiny() minsize {
  call void @small()
  ret void
}

define void @applies_itself(ptr %f) alwaysinline {
  call void %f(ptr %f)
  ret void
}

; CHECK-LABEL: define void @endless(
; CHECK-NEXT:    call void @applies_itself(ptr @applies_itself)
; CHECK-NEXT:    ret void
define void @endless() {
  call void @applies_itself(ptr @applies_itself)
  ret void
}
