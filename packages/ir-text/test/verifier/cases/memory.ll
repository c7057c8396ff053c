; case: loading through an integer
define void @f(i64 %p) {
  %a = load i8, i64 %p
  ; ^ error: load needs a pointer, not i64
  ret void
}

; case: allocating what has no size
define void @f() {
  %a = alloca { i8, <vscale x 1 x i8> }
  ; ^ error: alloca needs a type with a size, not { i8, <vscale x 1 x i8> }
  ret void
}

; case: allocating a target type that cannot be local
define void @f() {
  %a = alloca target("amdgcn.named.barrier", 0)
  ; ^ error: the target does not allow target("amdgcn.named.barrier", 0) on the stack
  ret void
}

; case: a generic alloca on AMDGPU
target triple = "amdgcn-amd-amdhsa"
define void @f() {
  %a = alloca i8
  ; ^ error: on AMDGPU an alloca must be in addrspace(5)
  ret void
}

; case: a load that releases
define void @f(ptr %p) {
  %a = load atomic i8, ptr %p release, align 1
  ; ^ error: load cannot be release
  ret void
}

; case: an atomic store of three bytes
define void @f(ptr %p) {
  store atomic i24 0, ptr %p seq_cst, align 4
  ; ^ error: an atomic store needs a power-of-two number of bytes, but i24 has 24 bits
  ret void
}

; case: an atomic load of a struct
define void @f(ptr %p) {
  %a = load atomic { i8 }, ptr %p acquire, align 1
  ; ^ error: an atomic load needs an integer, a pointer or a floating-point value, not { i8 }
  ret void
}

; case: a monotonic fence
define void @f() {
  fence monotonic
  ; ^ error: fence cannot be monotonic
  ret void
}

; case: a failed exchange that releases
define void @f(ptr %p) {
  %a = cmpxchg ptr %p, i8 0, i8 1 seq_cst acq_rel
  ; ^ error: a cmpxchg that fails cannot be acq_rel
  ret void
}

; case: exchanging floats
define void @f(ptr %p) {
  %a = cmpxchg ptr %p, float 0.0, float 1.0 seq_cst seq_cst
  ; ^ error: cmpxchg needs an integer or a pointer, not float
  ret void
}

; case: adding floats as integers
define void @f(ptr %p) {
  %a = atomicrmw add ptr %p, float 1.0 monotonic
  ; ^ error: atomicrmw add needs an integer, not float
  ret void
}

; case: atomics on vectors
define void @f(ptr %p) {
  %a = atomicrmw fmax ptr %p, <2 x half> zeroinitializer monotonic
  %b = load atomic <2 x i32>, ptr %p unordered, align 8
  ret void
}

; case: a swifterror slot that escapes
define void @f(ptr swifterror %e, ptr %p) {
  store ptr %e, ptr %p
  ; ^ error: %e is swifterror, so it can only be loaded from, stored to or passed as swifterror
  ret void
}

; case: a plain slot passed as swifterror
define void @f(ptr %g) {
  %e = alloca ptr
  call void %g(ptr swifterror %e)
  ; ^ error: argument 1, %e, must be a swifterror alloca or parameter
  ret void
}
