; case: a range of another type
define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !0
  ; ^ error: !range must hold integers of type i8, not i16 0
  ret void
}
!0 = !{i16 0, i16 1}

; case: an empty range
define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !0
  ; ^ error: !range has a range whose bounds are both 1
  ret void
}
!0 = !{i8 1, i8 1}

; case: ranges that touch
define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !0
  ; ^ error: !range has ranges that touch or overlap
  ret void
}
!0 = !{i8 0, i8 2, i8 2, i8 4}

; case: a last range that wraps into the first
define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !0
  ; ^ error: !range has ranges that touch or overlap
  ret void
}
!0 = !{i8 -100, i8 -90, i8 0, i8 2, i8 100, i8 -95}

; case: a last range that wraps
define void @f(ptr %p) {
  %a = load i8, ptr %p, !range !0
  ret void
}
!0 = !{i8 0, i8 2, i8 100, i8 -100}

; case: a range on a store
define void @f(ptr %p) {
  store i8 0, ptr %p, !range !0
  ; ^ error: !range is for load, call or invoke, not for store
  ret void
}
!0 = !{i8 0, i8 1}

; case: nonnull on an integer
define void @f(ptr %p) {
  %a = load i8, ptr %p, !nonnull !0
  ; ^ error: !nonnull is for a pointer, not for i8
  ret void
}
!0 = !{}

; case: an odd alignment
define void @f(ptr %p) {
  %a = load ptr, ptr %p, !align !0
  ; ^ error: !align must be a power of two up to 2^32, not 3
  ret void
}
!0 = !{i64 3}

; case: a narrow byte count
define void @f(ptr %p) {
  %a = load ptr, ptr %p, !dereferenceable !0
  ; ^ error: !dereferenceable must hold just one i64
  ret void
}
!0 = !{i32 4}

; case: a negative accuracy
define void @f(ptr %p) {
  %a = fadd float 1.0, 1.0, !fpmath !0
  ; ^ error: !fpmath must hold just one positive, finite float
  ret void
}
!0 = !{float -1.0}

; case: a weight too few
define void @f(ptr %p) {
  %a = select i1 true, i8 0, i8 1, !prof !0
  ; ^ error: !prof must have 2 weights for this select, not 1
  ret void
}
!0 = !{!"branch_weights", i32 1}

; case: weights with their origin
define void @f(ptr %p) {
  %a = select i1 true, i8 0, i8 1, !prof !0
  ret void
}
!0 = !{!"branch_weights", !"expected", i32 1, i32 9}

; case: a scope without a domain
define void @f(ptr %p) {
  %a = load i8, ptr %p, !noalias !0
  ; ^ error: !noalias must list scopes: each is itself or a name, a domain, and perhaps a string
  ret void
}
!0 = !{!1}
!1 = distinct !{!1}

; case: an access group with contents
define void @f(ptr %p) {
  %a = load i8, ptr %p, !llvm.access.group !0
  ; ^ error: !llvm.access.group must be an empty distinct node or a list of them
  ret void
}
!0 = !{i8 0}

; case: an empty annotation
define void @f(ptr %p) {
  %a = load i8, ptr %p, !annotation !0
  ; ^ error: !annotation must list strings or tuples of strings
  ret void
}
!0 = !{}

; case: an unknown capture
define void @f(ptr %p) {
  store ptr %p, ptr %p, !captures !0
  ; ^ error: !captures must list some of address_is_null, address, read_provenance, provenance
  ret void
}
!0 = !{!"everything"}

; case: a tag for the second field
define void @f(ptr %p) {
  %a = load i8, ptr %p, !tbaa !0
  ret void
}
!0 = !{!2, !1, i64 4}
!1 = !{!"char", !3, i64 0}
!2 = !{!"pair", !1, i64 0, !1, i64 4}
!3 = !{!"root"}

; case: a tag for the middle of a field
define void @f(ptr %p) {
  %a = load i8, ptr %p, !tbaa !0
  ; ^ error: !tbaa reaches a scalar at offset 1, not at 0
  ret void
}
!0 = !{!2, !1, i64 5}
!1 = !{!"char", !3, i64 0}
!2 = !{!"pair", !1, i64 0, !1, i64 4}
!3 = !{!"root"}

; case: a tag whose access type is a struct
define void @f(ptr %p) {
  %a = load i8, ptr %p, !tbaa !0
  ; ^ error: !tbaa must have a scalar type as its access type
  ret void
}
!0 = !{!2, !2, i64 0}
!1 = !{!"char", !3, i64 0}
!2 = !{!"pair", !1, i64 0, !1, i64 4}
!3 = !{!"root"}

; case: a tag whose type holds itself
define void @f(ptr %p) {
  %a = load i8, ptr %p, !tbaa !0
  ; ^ error: !tbaa has a type that holds itself
  ret void
}
!0 = !{!2, !1, i64 0}
!1 = !{!"char", !3, i64 0}
!2 = !{!"loop", !2, i64 0, !1, i64 4}
!3 = !{!"root"}

; case: a tag with sizes
define void @f(ptr %p) {
  %a = load i8, ptr %p, !tbaa !0
  ret void
}
!0 = !{!2, !1, i64 4, i64 1}
!1 = !{!3, i64 1, !"char"}
!2 = !{!3, i64 8, !"pair", !1, i64 0, i64 1, !1, i64 4, i64 1}
!3 = !{!"root"}

; case: a flag with an unknown behavior
!llvm.module.flags = !{!0}
!0 = !{i32 9, !"a", i32 0}
; ^ error: the behavior of a module flag must be an integer from 1 to 8, not i32 9

; case: a flag given twice
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 0}
!1 = !{i32 1, !"a", i32 1}
; ^ error: the module flag "a" is given twice

; case: a requirement that is not met
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 0}
!1 = !{i32 3, !"b", !{!"a", i32 1}}
; ^ error: the module flag "a" is required to be i32 1, but is i32 0

; case: the maximum of a string
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"a", !"b"}
; ^ error: the value of the module flag "a" must be an integer

; case: an identification that is a number
!llvm.ident = !{!0}
!0 = !{i32 1}
; ^ error: each entry of !llvm.ident must hold just one string

; case: an entry count that is not named
define void @f() !prof !0 {
; ^ error: the !prof of @f must be "function_entry_count" or "synthetic_function_entry_count", then a number
  ret void
}
!0 = !{!"count", i64 1}

; case: a debug-info node as a list of scopes
define void @f() {
  ret void, !noalias !DIFile(filename: "a", directory: "")
  ; ^ error: !noalias must be a tuple, not a DIFile
}
