; Each case is followed by this module: a unit !91, its file !92, a subprogram !93, a location !94 and a type !95.
!llvm.module.flags = !{!90}
!llvm.dbg.cu = !{!91}
!90 = !{i32 2, !"Debug Info Version", i32 3}
!91 = distinct !DICompileUnit(language: DW_LANG_C, file: !92)
!92 = !DIFile(filename: "a.c", directory: "/")
!93 = distinct !DISubprogram(name: "f", unit: !91, spFlags: DISPFlagDefinition)
!94 = !DILocation(line: 1, scope: !93)
!95 = !DIBasicType(name: "int", size: 32)

; case: a file as a base type
!kept = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !92)
; ^ debug info: 'baseType' of this DIDerivedType must be a type, not a DIFile

; case: a tag of another kind of node
!kept = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_array_type, baseType: !95)
; ^ debug info: 'tag' of this DIDerivedType must be one that suits its kind, not DW_TAG_array_type

; case: an address space on a typedef
!kept = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !95, dwarfAddressSpace: 1)
; ^ debug info: this DIDerivedType is a DW_TAG_typedef, and only a pointer or a reference may have 'dwarfAddressSpace'

; case: an array of nothing
!kept = !{!0}
!0 = !DICompositeType(tag: DW_TAG_array_type)
; ^ debug info: this DICompositeType is an array, so it needs a base type

; case: a struct with a rank
!kept = !{!0}
!0 = !DICompositeType(tag: DW_TAG_structure_type, rank: 1)
; ^ debug info: this DICompositeType is a DW_TAG_structure_type, and only an array may have 'rank'

; case: a file among parameter types
!kept = !{!0}
!0 = !DISubroutineType(types: !{null, !92})
; ^ debug info: 'types' of this DISubroutineType must be a tuple in which each element is a type

; case: a subrange with two ends
!kept = !{!0}
!0 = !DISubrange(count: 1, upperBound: 1)
; ^ debug info: this DISubrange cannot have both 'count' and 'upperBound'

; case: a short checksum
!kept = !{!0}
!0 = !DIFile(filename: "b", directory: "", checksumkind: CSK_MD5, checksum: "00")
; ^ debug info: this DIFile needs a checksum of 32 hexadecimal digits

; case: a unit that is not listed
!kept = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !92)
; ^ debug info: this compile unit is missing from !llvm.dbg.cu

; case: a definition without a unit
!kept = !{!0}
!0 = distinct !DISubprogram(name: "g", spFlags: DISPFlagDefinition)
; ^ debug info: this DISubprogram is a definition, so it needs a 'unit'

; case: a subprogram that retains another's variable
!kept = !{!0}
!0 = distinct !DISubprogram(name: "g", unit: !91, spFlags: DISPFlagDefinition, retainedNodes: !{!1})
; ^ debug info: this DISubprogram retains a DILocalVariable whose scope is not within it
!1 = !DILocalVariable(name: "x", scope: !93, type: !95)

; case: a location in a file
!kept = !{!0}
!0 = !DILocation(line: 1, scope: !92)
; ^ debug info: 'scope' of this DILocation must be a subprogram or a lexical block, not a DIFile

; case: a block with only a column
!kept = !{!0}
!0 = !DILexicalBlock(scope: !93, column: 1)
; ^ debug info: this DILexicalBlock has a column but no line

; case: an operation without its argument
!kept = !{!0}
!0 = !DIExpression(DW_OP_plus_uconst)
; ^ debug info: in this DIExpression, DW_OP_plus_uconst lacks an argument

; case: an early fragment
!kept = !{!0}
!0 = !DIExpression(DW_OP_LLVM_fragment, 0, 8, DW_OP_deref)
; ^ debug info: in this DIExpression, DW_OP_LLVM_fragment must come last

; case: sound records
define void @f(ptr %p) !dbg !93 {
  #dbg_declare(ptr %p, !0, !DIExpression(), !94)
  #dbg_value(!DIArgList(ptr %p, i8 1), !0, !DIExpression(DW_OP_LLVM_arg, 1, DW_OP_LLVM_fragment, 8, 8), !94)
  ret void, !dbg !94
}
!0 = !DILocalVariable(name: "x", scope: !93, type: !95)

; case: a location in another subprogram
define void @f(ptr %p) !dbg !93 {
  ret void, !dbg !0
  ; ^ debug info: this debug location is not within the subprogram of @f
}
!0 = !DILocation(line: 1, scope: !1)
!1 = distinct !DISubprogram(name: "g", unit: !91, spFlags: DISPFlagDefinition)

; case: a location inlined from another subprogram
define void @f(ptr %p) !dbg !93 {
  ret void, !dbg !0
}
!0 = !DILocation(line: 1, scope: !1, inlinedAt: !94)
!1 = distinct !DISubprogram(name: "g", unit: !91, spFlags: DISPFlagDefinition)

; case: a tuple as a location
define void @f(ptr %p) !dbg !93 {
  ret void, !dbg !0
  ; ^ debug info: a debug location must be a DILocation, not a tuple
}
!0 = !{}

; case: a location under another attachment
define void @f(ptr %p) !dbg !93 {
  ret void, !note !0
}
!0 = !{!94}
; ^ debug info: a DILocation can be reached only through !dbg or !llvm.loop

; case: a call that could be inlined without a location
define void @f(ptr %p) !dbg !93 {
  call void @f(ptr %p)
  ; ^ debug info: this call needs a !dbg location, since @f could be inlined here
  ret void
}

; case: a type as a function's subprogram
define void @f(ptr %p) !dbg !95 {
; ^ debug info: the !dbg of @f must be a DISubprogram, not a DIBasicType
  ret void
}

; case: a type as a variable
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !95, !DIExpression(), !94)
  ; ^ debug info: #dbg_value needs a DILocalVariable as operand 2, not a DIBasicType
  ret void
}

; case: a float as an address
define void @f(ptr %p) !dbg !93 {
  #dbg_declare(float 0.0, !0, !DIExpression(), !94)
  ; ^ debug info: #dbg_declare needs a pointer or an integer, not float
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !93, type: !95)

; case: a variable of another subprogram
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !0, !DIExpression(), !94)
  ; ^ debug info: #dbg_value has its variable in one subprogram and its location in another
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !1, type: !95)
!1 = distinct !DISubprogram(name: "g", unit: !91, spFlags: DISPFlagDefinition)

; case: a fragment beyond its variable
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !0, !DIExpression(DW_OP_LLVM_fragment, 24, 16), !94)
  ; ^ debug info: a fragment ends at bit 40 of a variable of 32 bits
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !93, type: !95)

; case: two variables for one parameter
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !0, !DIExpression(), !94)
  #dbg_value(ptr %p, !1, !DIExpression(), !94)
  ; ^ debug info: #dbg_value describes parameter 1, which another variable already does
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !93, type: !95, arg: 1)
!1 = !DILocalVariable(name: "y", scope: !93, type: !95, arg: 1)

; case: an entry value of an ordinary parameter
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !0, !DIExpression(DW_OP_LLVM_entry_value, 1), !94)
  ; ^ debug info: #dbg_value can use an entry value only of a 'swiftasync' parameter
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !93, type: !95)

; case: an assignment that is a load
define void @f(ptr %p) !dbg !93 {
  %a = load i8, ptr %p, !DIAssignID !0
  ; ^ debug info: !DIAssignID is for alloca, store or a call of an intrinsic, not for this load
  ret void
}
!0 = distinct !DIAssignID()

; case: a type as a variable's debug info
@g = global i8 0, !dbg !95
; ^ debug info: the !dbg of a variable must be a DIGlobalVariableExpression, not a DIBasicType

; case: a type passed in two ways
!kept = !{!0}
!0 = !DICompositeType(tag: DW_TAG_class_type, flags: DIFlagTypePassByValue | DIFlagTypePassByReference)
; ^ debug info: this DICompositeType cannot be passed both by value and by reference

; case: a record may be located in another subprogram
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !0, !DIExpression(), !DILocation(scope: !1))
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !1)
!1 = distinct !DISubprogram(name: "g", unit: !91, spFlags: DISPFlagDefinition)

; case: a record located at a tuple
define void @f(ptr %p) !dbg !93 {
  #dbg_value(ptr %p, !0, !DIExpression(), !{})
  ; ^ debug info: #dbg_value needs a DILocation, not a tuple
  ret void
}
!0 = !DILocalVariable(name: "x", scope: !93)
