; case: a pointer attribute on an integer
declare void @f(i8 nonnull)
; ^ error: 'nonnull' is for a pointer, not for i8

; case: an extension of a vector
declare zeroext <2 x i8> @f()
; ^ error: 'zeroext' is for an integer, not for <2 x i8>

; case: a range of another width
declare void @f(i8 range(i16 0, 4))
; ^ error: 'range' is for i16, not for i8

; case: a parameter attribute on a result
declare returned ptr @f()
; ^ error: 'returned' is not an attribute of a result

; case: two ways to pass one argument
declare void @f(ptr byval(i8) inreg)
; ^ error: 'byval' and 'inreg' exclude each other

; case: sret may be in a register
declare void @f(ptr sret(i8) inreg)

; case: copying what has no size
%T = type opaque
declare void @f(ptr byval(%T))
; ^ error: 'byval' needs a type with a size, not %T

; case: copying four gibibytes
declare void @f(ptr byval([4294967296 x i8]))
; ^ error: 'byval' needs a type smaller than 4 GiB, not [4294967296 x i8]

; case: two nest parameters
declare void @f(ptr nest, ptr nest)
; ^ error: only one parameter may be 'nest'

; case: a late sret
declare void @f(i8, i8, ptr sret(i8))
; ^ error: only the first or second parameter may be 'sret'

; case: sret and a result
declare i8 @f(ptr sret(i8))
; ^ error: @f has an 'sret' parameter, so it must return void, not i8

; case: an early inalloca
declare void @f(ptr inalloca(i8), i8)
; ^ error: only the last parameter may be 'inalloca'

; case: returning a parameter of another type
declare i8 @f(i16 returned)
; ^ error: a 'returned' parameter must have the result's type, i8, not i16

; case: immarg outside an intrinsic
declare void @f(i8 immarg)
; ^ error: only an intrinsic may have an 'immarg' parameter

; case: optnone alone
declare void @f() optnone
; ^ error: 'optnone' needs 'noinline' beside it

; case: inlining always and never
declare void @f() alwaysinline noinline
; ^ error: 'noinline' and 'alwaysinline' exclude each other

; case: a writable parameter of a function that only reads
declare void @f(ptr writable) memory(read)
; ^ error: a 'writable' parameter needs a 'memory' attribute that lets arguments be written

; case: a size in a pointer
declare ptr @f(ptr) allocsize(0)
; ^ error: 'allocsize' needs an integer parameter at index 0

; case: an allocator of no kind
declare ptr @f() allockind("zeroed")
; ^ error: 'allockind' needs just one of alloc, realloc and free

; case: a vscale that is no power of two
declare void @f() vscale_range(3,4)
; ^ error: the bounds of 'vscale_range' must be powers of two, not 3 and 4

; case: a jump table entry with an address
declare void @f() jumptable
; ^ error: 'jumptable' needs unnamed_addr

; case: an unknown frame pointer policy
declare void @f() "frame-pointer"="some"
; ^ error: "frame-pointer" must be "all", "non-leaf", "non-leaf-no-reserve", "reserved" or "none", not "some"

; case: a feature without a sign
declare void @f() "target-features"="+sse,avx"
; ^ error: "target-features" must be a list of features that each start with + or -, not "+sse,avx"

; case: a boolean that is neither
declare void @f() "no-jump-tables"="yes"
; ^ error: "no-jump-tables" must be "", "true" or "false", not "yes"

; case: a vector variant with too many parameters
declare void @f(i8) "vector-function-abi-variant"="_ZGV_LLVM_N2vv_f(g)"
; ^ error: "_ZGV_LLVM_N2vv_f(g)" is not the mangled name of a vector variant of this function

; case: two states of one matrix register
declare void @f() "aarch64_in_za" "aarch64_out_za"
; ^ error: "aarch64_in_za" and "aarch64_out_za" exclude each other

; case: a naked function that reads a parameter
define i8 @f(i8 %x) naked {
  ret i8 %x
  ; ^ error: a naked function cannot use %x
}

; case: a variadic fastcc function
declare fastcc void @f(...)
; ^ error: @f is fastcc, so it cannot be variadic

; case: a kernel with a result
declare spir_kernel i8 @f()
; ^ error: @f is spir_kernel, so it must return void

; case: an interrupt handler without a frame
declare x86_intrcc void @f(ptr)
; ^ error: @f is x86_intrcc, so it must take its first parameter 'byval'
