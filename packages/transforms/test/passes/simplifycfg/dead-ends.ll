; RUN: wyrm opt -S -passes=simplifycfg %s | FileCheck %s
declare void @stop() noreturn
declare void @quiet() nounwind
declare void @loud()
declare i32 @__gxx_personality_v0(...)

; CHECK-LABEL: @after_stop(
; CHECK-NEXT:    call void @stop()
; CHECK-NEXT:    unreachable
define void @after_stop() {
  call void @stop()
  call void @loud()
  ret void
}

; A volatile store to null is how programs crash on purpose.
; CHECK-LABEL: @null_stores(
; CHECK-NEXT:    store volatile i32 1, ptr null
; CHECK-NEXT:    unreachable
define void @null_stores() {
  store volatile i32 1, ptr null, align 4
  store i32 2, ptr null, align 4
  ret void
}

; CHECK-LABEL: @unwinding(
; CHECK-NEXT:    call void @quiet()
; CHECK-NEXT:    call void @loud()
; CHECK-NEXT:    invoke void @loud()
define void @unwinding() personality ptr @__gxx_personality_v0 {
  invoke void @quiet() to label %a unwind label %busy
a:
  invoke void @loud() to label %b unwind label %idle
b:
  invoke void @loud() to label %c unwind label %busy
c:
  ret void
idle:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
busy:
  %f = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %f
}
