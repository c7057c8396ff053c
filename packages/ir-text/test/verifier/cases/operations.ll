; case: integer arithmetic on floats
define void @f(float %x) {
  %a = add float %x, %x
  ; ^ error: add needs integers, not float
  ret void
}

; case: float arithmetic on integers
define void @f(i32 %x) {
  %a = fneg i32 %x
  ; ^ error: fneg needs floating-point values, not i32
  ret void
}

; case: icmp of floats
define void @f(float %x) {
  %a = icmp eq float %x, %x
  ; ^ error: icmp needs integers or pointers, not float
  ret void
}

; case: trunc that widens
define void @f(i8 %x) {
  %a = trunc i8 %x to i16
  ; ^ error: trunc cannot turn i8 into i16: the result must be narrower
  ret void
}

; case: fpext between formats of one width
define void @f(half %x) {
  %a = fpext half %x to bfloat
  ; ^ error: fpext cannot turn half into bfloat: the result must be wider
  ret void
}

; case: cast that changes the lane count
define void @f(<2 x i8> %x) {
  %a = zext <2 x i8> %x to <4 x i16>
  ; ^ error: zext cannot turn <2 x i8> into <4 x i16>: the number of elements must stay the same
  ret void
}

; case: bitcast to another size
define void @f(i32 %x) {
  %a = bitcast i32 %x to double
  ; ^ error: bitcast cannot turn i32 into double: they differ in size
  ret void
}

; case: bitcast of a pointer to an integer
define void @f(ptr %x) {
  %a = bitcast ptr %x to i64
  ; ^ error: bitcast cannot turn ptr into i64: only one of them is a pointer
  ret void
}

; case: addrspacecast within one space
define void @f(ptr %x) {
  %a = addrspacecast ptr %x to ptr
  ; ^ error: addrspacecast cannot turn ptr into ptr: the address space must change
  ret void
}

; case: ptrtoaddr to the wrong width
define void @f(ptr %x) {
  %a = ptrtoaddr ptr %x to i32
  ; ^ error: ptrtoaddr must give i64, the width of an address, not i32
  ret void
}

; case: casts at the edge of what is allowed
define void @f(<1 x ptr> %p, <vscale x 2 x i32> %v, <8 x i1> %b) {
  %a = bitcast <1 x ptr> %p to ptr
  %c = bitcast <vscale x 2 x i32> %v to <vscale x 1 x double>
  %d = bitcast <8 x i1> %b to i8
  ret void
}

; case: select on a wide condition
define void @f(i8 %c) {
  %a = select i8 %c, i32 1, i32 2
  ; ^ error: the condition of select must be i1 or a vector of i1, not i8
  ret void
}

; case: select of scalars by a vector
define void @f(<2 x i1> %c) {
  %a = select <2 x i1> %c, i32 1, i32 2
  ; ^ error: a condition of type <2 x i1> selects from vectors of its length, not i32
  ret void
}

; case: fast-math flags on integers
define void @f(i1 %c) {
  %a = select nnan i1 %c, i32 1, i32 2
  ; ^ error: fast-math flags are for a floating-point result, not i32
  ret void
}

; case: shuffle mask out of range
define void @f(<2 x i8> %v) {
  %a = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0, i32 4>
  ; ^ error: the mask of shufflevector must hold constants from 0 to 3, not i32 4
  ret void
}

; case: scalable shuffle that is no splat
define void @f(<vscale x 2 x i8> %v) {
  %a = shufflevector <vscale x 2 x i8> %v, <vscale x 2 x i8> %v, <vscale x 2 x i32> splat (i32 1)
  ; ^ error: the mask of a scalable shufflevector must be zeroinitializer, undef or poison
  ret void
}

; case: inserting the wrong element
define void @f(<2 x i8> %v) {
  %a = insertelement <2 x i8> %v, i16 0, i32 0
  ; ^ error: insertelement needs a value of type i8 here, not i16
  ret void
}

; case: inserting the wrong member
define void @f({ i8, ptr } %s) {
  %a = insertvalue { i8, ptr } %s, i8 0, 1
  ; ^ error: insertvalue needs a value of type ptr here, not i8
  ret void
}

; case: stepping over an opaque struct
%T = type opaque
define void @f(ptr %p) {
  %a = getelementptr %T, ptr %p, i64 1
  ; ^ error: getelementptr cannot step over %T: it has no size
  ret void
}

; case: stepping over a struct of scalable vectors
define void @f(ptr %p) {
  %a = getelementptr { <vscale x 1 x i8>, <vscale x 1 x i8> }, ptr %p, i64 1
  ; ^ error: getelementptr cannot step over { <vscale x 1 x i8>, <vscale x 1 x i8> }: it holds a scalable vector
  ret void
}

; case: a struct that holds itself
%T = type { i8, [2 x %T] }
; ^ error: %T holds a struct that holds itself, so it has no end

; case: a target type with parameters that it does not take
declare void @f(target("aarch64.svcount", 1))
; ^ error: the target type "aarch64.svcount" takes 0 types and 0 integers

; case: zero of a target type that has none
@g = global target("spirv.Image") zeroinitializer
; ^ error: target("spirv.Image") has no zeroinitializer

; case: an opaque struct as a parameter
%T = type opaque
declare void @f(%T)
; ^ error: a parameter cannot have type %T

; case: an ill-typed constant expression
@g = global i64 trunc (i32 ptrtoint (ptr @g to i32) to i64)
; ^ error: trunc cannot turn i32 into i64: the result must be narrower

; case: the address of an entry block
@g = global ptr blockaddress(@f, %start)
; ^ error: the entry block of @f cannot have its address taken
define void @f() {
start:
  ret void
}

; case: a signed pointer with a wide key
@g = global ptr ptrauth (ptr @g, i64 0)
; ^ error: the key of ptrauth must be an i32 constant

; case: a data layout that misaligns bytes
target datalayout = "e-i8:16"
; ^ error: in the data layout, "i8:16" must align i8 to 8 bits

; case: a data layout whose index is wider than its pointer
target datalayout = "p:32:32:32:64"
; ^ error: in the data layout, "p:32:32:32:64" has an index wider than its pointer
