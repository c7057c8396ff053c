; case: a hidden internal variable
@g = internal hidden global i8 0
; ^ error: @g cannot be both internal and hidden

; case: a parameter's attribute on a variable
@g = global i8 0 nonnull
; ^ error: a variable cannot have the attribute 'nonnull'

; case: an imported definition
@g = weak dllimport global i8 0
; ^ error: @g cannot be both defined here and dllimport

; case: a common variable with a value
@g = common global i8 1
; ^ error: @g cannot have common linkage: its initializer is not zero

; case: an appending scalar
@g = appending global i8 0
; ^ error: @g cannot have appending linkage: that is for array variables

; case: an internal declaration
declare internal void @f()
; ^ error: @f cannot have internal linkage: it is only declared

; case: a scalable variable
@g = external global <vscale x 1 x i8>
; ^ error: @g cannot have type <vscale x 1 x i8>: its size is not fixed

; case: a declaration in a comdat
$g = comdat any
@g = external global i8, comdat
; ^ error: @g is not emitted by this module, so it cannot be in a comdat

; case: a private comdat leader on Windows
target triple = "x86_64-pc-windows-msvc"
$g = comdat any
@g = private global i8 0, comdat
; ^ error: @g gives its name to a comdat, so for COFF it cannot be private

; case: a variable associated with itself
@g = global i8 0, !associated !0
; ^ error: the !associated of @g cannot name the global itself
!0 = !{ptr @g}

; case: an absolute symbol may be anywhere
@g = external global i8, !absolute_symbol !0
!0 = !{i64 -1, i64 -1}

; case: null in the list of used globals
@llvm.used = appending global [1 x ptr] [ptr null]
; ^ error: @llvm.used must list at least one global, and nothing else

; case: constructors of the wrong type
@llvm.global_ctors = appending global [0 x { i64, ptr, ptr }] zeroinitializer
; ^ error: the elements of @llvm.global_ctors must have type { i32, ptr, ptr }, not { i64, ptr, ptr }

; case: a use of the list of constructors
@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer
@g = global ptr @llvm.global_ctors
; ^ error: @llvm.global_ctors is for the linker, and cannot be used

; case: an alias of a declaration
@g = external global i8
@a = alias i8, getelementptr (i8, ptr @g, i64 1)
; ^ error: an alias needs a definition to point to, and this module does not emit @g

; case: an alias of a weak alias
@g = global i8 0
@w = weak alias i8, ptr @g
@a = alias i8, ptr @w
; ^ error: an alias cannot point to @w, an alias that the linker may replace

; case: aliases of each other
@a = alias i8, ptr @b
@b = alias i8, ptr @a
; ^ error: @b is an alias of itself

; case: an ifunc resolved by a variable
@g = global i8 0
@i = ifunc void (), ptr @g
; ^ error: the resolver of @i must be a function, not @g

; case: an ifunc resolved through an alias
@a = alias ptr (), ptr @f
@i = ifunc void (), ptr @a
define ptr @f() {
  ret ptr null
}

; case: a declaration with a personality
declare void @f() personality ptr @f
; ^ error: @f is only declared, so it cannot have a personality

; case: a function that returns a token
declare token @f()
; ^ error: @f is not an intrinsic, so it cannot return token
