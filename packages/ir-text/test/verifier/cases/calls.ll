; case: too few arguments
define void @f(ptr %g) {
  call void (i8, ...) %g()
  ; ^ error: a call of type void (i8, ...) takes at least 1 argument, not 0
  ret void
}

; case: an argument of the wrong type
define void @f(ptr %g) {
  call void (i8) %g(i16 0)
  ; ^ error: argument 1 must have type i8, not i16
  ret void
}

; case: a call may differ from its callee
declare void @g(i8)
define void @f() {
  %a = call i32 @g(ptr null, double 0.0)
  ret void
}

; case: a token for an ordinary function
define void @f(ptr %g) {
  call void %g(token none)
  ; ^ error: only an intrinsic can take token
  ret void
}

; case: calling a kernel
define void @f(ptr %g) {
  call amdgpu_kernel void %g()
  ; ^ error: nothing can be called with the convention amdgpu_kernel
  ret void
}

; case: the address of an intrinsic
declare void @llvm.trap()
@g = global ptr @llvm.trap
; ^ error: @llvm.trap is an intrinsic, so it can only be called

; case: an intrinsic with a body
define void @llvm.mine() {
; ^ error: @llvm.mine is an intrinsic, so it cannot have a body
  ret void
}

; case: an intrinsic with the wrong signature
declare i8 @llvm.trap()
define void @f() {
  %a = call i8 @llvm.trap()
  ; ^ error: llvm.trap must have a type of the form void (), but is declared as i8 ()
  ret void
}

; case: a variable for an immediate argument
declare i8 @llvm.ctlz.i8(i8, i1 immarg)
define void @f(i1 %c) {
  %a = call i8 @llvm.ctlz.i8(i8 0, i1 %c)
  ; ^ error: argument 2, %c, must be a number, since the parameter is 'immarg'
  ret void
}

; case: invoking an intrinsic
declare void @llvm.trap()
define void @f() personality ptr null {
  invoke void @llvm.trap() to label %ok unwind label %bad
  ; ^ error: @llvm.trap cannot be invoked
ok:
  ret void
bad:
  %e = landingpad i8 cleanup
  ret void
}

; case: a speculatable call of an unknown function
define void @f(ptr %g) {
  call void %g() speculatable
  ; ^ error: a call may be 'speculatable' only if its callee is
  ret void
}

; case: a plain alloca passed inalloca
define void @f(ptr %g) {
  %a = alloca i8
  call void %g(ptr inalloca(i8) %a)
  ; ^ error: argument 1, %a, is passed 'inalloca', so its alloca must be marked inalloca
  ret void
}

; case: musttail before more work
define void @f() {
  musttail call void @f()
  ; ^ error: a musttail call must be followed by ret, with at most a bitcast of its result between
  unreachable
}

; case: musttail whose result is dropped
define i8 @f() {
  %a = musttail call i8 @f()
  ; ^ error: a musttail call must have its result returned
  ret i8 0
}

; case: musttail with other parameters
define void @f(ptr %g) {
  musttail call void %g()
  ; ^ error: a musttail call must have its caller's parameter types
  ret void
}

; case: musttail that passes an argument differently
define void @f(ptr inreg %g) {
  musttail call void %g(ptr %g)
  ; ^ error: a musttail call must pass argument 1 in the way that its caller receives it
  ret void
}

; case: musttail under tailcc may change its parameters
define tailcc void @f(ptr %g) {
  musttail call tailcc void %g(i8 1, i8 2)
  ret void
}

; case: two deopt bundles
define void @f(ptr %g) {
  call void %g() [ "deopt"(), "deopt"() ]
  ; ^ error: a call may have only one "deopt" bundle
  ret void
}

; case: a kcfi bundle of the wrong width
define void @f(ptr %g) {
  call void %g() [ "kcfi"(i64 1) ]
  ; ^ error: a "kcfi" bundle must hold one i32 constant
  ret void
}

; case: a ptrauth bundle on a direct call
define void @f() {
  call void @f() [ "ptrauth"(i32 0, i64 0) ]
  ; ^ error: a "ptrauth" bundle is for indirect calls
  ret void
}

; case: an attached call may name an intrinsic
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
define void @f(ptr %g) {
  %a = call ptr %g() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret void
}

; case: a malformed constraint
define void @f() {
  call void asm "", "~{memory"()
  ; ^ error: the constraint "~{memory" of this inline assembly is malformed
  ret void
}

; case: an input tied to no output
define void @f() {
  call void asm "", "0"(i8 0)
  ; ^ error: the constraint "0" of this inline assembly is malformed
  ret void
}

; case: an output after an input
define void @f() {
  %a = call i8 asm "", "r,=r"(i8 0)
  ; ^ error: the constraint "=r" is out of place: outputs come first and clobbers last
  ret void
}

; case: two outputs in one value
define void @f() {
  %a = call i8 asm "", "=r,=r"()
  ; ^ error: inline assembly with 2 outputs cannot return i8
  ret void
}

; case: an indirect operand without its type
define void @f(ptr %p) {
  call void asm "", "=*m"(ptr %p)
  ; ^ error: argument 1 has an indirect constraint, so it must be a pointer with 'elementtype'
  ret void
}

; case: a destination without a label constraint
define void @f() {
  callbr void asm "", ""() to label %a [label %a]
  ; ^ error: the constraints name 0 labels, but this callbr has 1 indirect destination
a:
  ret void
}

; case: constraints of every form
define void @f(ptr %p) {
  %a = call { i8, i8 } asm "", "=&r,=*m,={ax},%0,r|m,^Yz,@3abc,~{cc}"(ptr elementtype(i8) %p, i8 0, i8 0, i8 0, i8 0)
  ret void
}

; case: a convergent call without a token
declare token @llvm.experimental.convergence.anchor() convergent
define void @f(ptr %g) {
  %t = call token @llvm.experimental.convergence.anchor()
  call void %g() convergent
  ; ^ error: this function uses convergence tokens, so each 'convergent' call needs one
  ret void
}

; case: convergence regions that overlap
declare token @llvm.experimental.convergence.anchor() convergent
define void @f(ptr %g) {
  %a = call token @llvm.experimental.convergence.anchor()
  %b = call token @llvm.experimental.convergence.anchor()
  call void %g() convergent [ "convergencectrl"(token %a) ]
  call void %g() convergent [ "convergencectrl"(token %b) ]
  ; ^ error: the regions of convergence tokens must nest, but this token's has ended
  ret void
}

; case: a convergence token that enters a loop by the side
declare token @llvm.experimental.convergence.anchor() convergent
define void @f(ptr %g) {
  %a = call token @llvm.experimental.convergence.anchor()
  br label %loop
loop:
  call void %g() convergent [ "convergencectrl"(token %a) ]
  ; ^ error: a convergence token can enter only one loop, through @llvm.experimental.convergence.loop in its header
  br label %loop
}

; case: a convergence token that enters a loop by its header
declare token @llvm.experimental.convergence.anchor() convergent
declare token @llvm.experimental.convergence.loop() convergent
define void @f(ptr %g) {
  %a = call token @llvm.experimental.convergence.anchor()
  br label %loop
loop:
  %b = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %a) ]
  br label %body
body:
  call void %g() convergent [ "convergencectrl"(token %b) ]
  br label %loop
}

; case: an output with no code
define void @f() {
  call void asm "", "="(i8 0)
  ; ^ error: the constraint "=" of this inline assembly is malformed
  ret void
}

; case: a long code that does not state its length
define void @f() {
  call void asm "", "@cc"(i8 0)
  ; ^ error: the constraint "@cc" of this inline assembly is malformed
  ret void
}
