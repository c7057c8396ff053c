; case: resume without a personality
define void @f() {
  resume i8 0
  ; ^ error: resume needs a personality, and @f has none
}

; case: unwinding to an ordinary block
define void @f() personality ptr null {
  invoke void @f() to label %ok unwind label %ok
  ; ^ error: invoke unwinds to %ok, which must start with landingpad, catchswitch or cleanuppad
ok:
  ret void
}

; case: branching to a landing pad
define void @f() personality ptr null {
  br label %pad
  ; ^ error: %pad starts with landingpad, so only an exception may lead there
pad:
  %e = landingpad i8 cleanup
  ret void
}

; case: a landing pad that catches nothing
define void @f() personality ptr null {
  ret void
pad:
  %e = landingpad i8
  ; ^ error: landingpad needs a clause or 'cleanup'
  ret void
}

; case: exceptions of two types
define void @f() personality ptr null {
  ret void
pad:
  %e = landingpad i8 cleanup
  resume i16 0
  ; ^ error: exceptions have type i8 in this function, not i16
}

; case: a late pad
define void @f() personality ptr null {
  ret void
pad:
  %a = add i8 1, 1
  %c = cleanuppad within none []
  ; ^ error: only phis may come before cleanuppad in its block
  unreachable
}

; case: a catch and a cleanup within it
define void @f() personality ptr null {
  invoke void @f() to label %done unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %catch] unwind label %outer
catch:
  %c = catchpad within %s []
  invoke void @f() [ "funclet"(token %c) ] to label %caught unwind label %inner
caught:
  catchret from %c to label %done
inner:
  %i = cleanuppad within %c []
  cleanupret from %i unwind label %outer
outer:
  %o = cleanuppad within none []
  cleanupret from %o unwind to caller
done:
  ret void
}

; case: a catch that unwinds apart from its catchswitch
define void @f() personality ptr null {
  ret void
dispatch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s []
  ; ^ error: a catchpad must unwind to where its catchswitch does
  invoke void @f() [ "funclet"(token %c) ] to label %dead unwind label %other
other:
  %o = cleanuppad within none []
  br label %dead
dead:
  unreachable
}

; case: a handler that is no catchpad
define void @f() personality ptr null {
  ret void
dispatch:
  %s = catchswitch within none [label %plain] unwind to caller
  ; ^ error: the handler %plain must start with a catchpad within this catchswitch
plain:
  ret void
}

; case: leaving a cleanup as a catch
define void @f() personality ptr null {
  ret void
pad:
  %c = cleanuppad within none []
  catchret from %c to label %done
  ; ^ error: catchret needs a catchpad, not %c
done:
  ret void
}

; case: a cleanup with two ways out
define void @f(i1 %x) personality ptr null {
  ret void
pad:
  %c = cleanuppad within none []
  br i1 %x, label %left, label %right
left:
  cleanupret from %c unwind to caller
right:
  cleanupret from %c unwind label %other
  ; ^ error: the exceptions that leave %c must all go to one place
other:
  %o = cleanuppad within none []
  unreachable
}

; case: entering two pads at once
define void @f() personality ptr null {
  ret void
start:
  invoke void @f() to label %start unwind label %inner
  ; ^ error: unwinding to %inner would enter more than one pad
outer:
  %o = cleanuppad within none []
  unreachable
inner:
  %i = cleanuppad within %o []
  unreachable
}

; case: a pad that handles its own exception
define void @f() personality ptr null {
  ret void
pad:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %pad
  ; ^ error: %pad cannot handle an exception that arises within it
}

; case: pads that unwind to each other
define void @f() personality ptr null {
  ret void
left:
  %l = cleanuppad within none []
  cleanupret from %l unwind label %right
right:
  %r = cleanuppad within none []
  ; ^ error: pads cannot handle each other's exceptions
  cleanupret from %r unwind label %left
}

; case: a pad within itself
define void @f() personality ptr null {
  ret void
pad:
  %c = cleanuppad within %c []
  ; ^ error: this cleanuppad is within itself, or within a pad that is
  unreachable
}

; case: a runtime call in a funclet without its bundle
declare i32 @__CxxFrameHandler3(...)
declare void @llvm.objc.release(ptr)
define void @f() personality ptr @__CxxFrameHandler3 {
  invoke void @f() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  call void @llvm.objc.release(ptr null)
  ; ^ error: within a funclet, a call of @llvm.objc.release needs a "funclet" bundle
  cleanupret from %c unwind to caller
done:
  ret void
}
