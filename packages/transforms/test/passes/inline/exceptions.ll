; RUN: wyrm opt -S -passes=inline %s | FileCheck %s
@inner_type = external constant i8
@outer_type = external constant i8
declare i32 @personality(...)
declare i32 @throws()
declare void @safe() nounwind

define i32 @callee() personality ptr @personality {
entry:
  %a = call i32 @throws()
  call void @safe()
  %b = invoke i32 @throws() to label %done unwind label %pad
done:
  %v = phi i32 [ %a, %entry ]
  ret i32 %v
pad:
  %e = landingpad { ptr, i32 } catch ptr @inner_type
  resume { ptr, i32 } %e
}

; CHECK-LABEL: define i32 @caller(
; CHECK:         %a.i = invoke i32 @throws()
; CHECK-NEXT:      to label %noexc.i unwind label %handler
; CHECK:         call void @safe()
; CHECK:         %v.i = phi i32 [ %a.i, %noexc.i ]
; CHECK:         %e.i = landingpad
; CHECK-NEXT:      cleanup
; CHECK-NEXT:      catch ptr @inner_type
; CHECK-NEXT:      catch ptr @outer_type
; CHECK-NEXT:    br label %handler.body
; CHECK:         %out = phi i32 [ %v.i, %callee.exit ]{{$}}
; CHECK:       handler.body:
; CHECK-DAG:     %state.body = phi i32 [ 7, %pad.i ], [ %state, %handler ]
; CHECK-DAG:     %x.body = phi { ptr, i32 } [ %e.i, %pad.i ], [ %x, %handler ]
; CHECK:         ret i32 %state.body
define i32 @caller() personality ptr @personality {
entry:
  %r = invoke i32 @callee() to label %done unwind label %handler
done:
  %out = phi i32 [ %r, %entry ]
  ret i32 %out
handler:
  %state = phi i32 [ 7, %entry ]
  %x = landingpad { ptr, i32 } cleanup catch ptr @outer_type
  ret i32 %state
}

; CHECK-LABEL: define void @own_handler(
; CHECK-NOT:     @callee
; CHECK:         ret void
define void @own_handler() personality ptr @personality {
entry:
  invoke i32 @throws() to label %done unwind label %handler
handler:
  %n = phi i32 [ 0, %entry ], [ %next, %handler ]
  landingpad { ptr, i32 } cleanup
  %next = add i32 %n, 1
  invoke i32 @callee() alwaysinline to label %done unwind label %handler
done:
  ret void
}

define void @passes_on() {
  call i32 @throws()
  ret void
}

; CHECK-LABEL: define void @funclets(
; CHECK-NEXT:    invoke void @passes_on()
define void @funclets() personality ptr @personality {
  invoke void @passes_on() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
