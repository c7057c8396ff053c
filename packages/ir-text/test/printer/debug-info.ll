; Every kind of node, once with all its fields and once with few. Each field that holds a node gets a node of its own,
; so that the numbering shows the order of the walk.
%in.record = type { i3 }

@g = global i32 0, !dbg !10

define void @f(i32 %a, ptr %p) !dbg !20 {
  %slot = alloca i32, align 4, !DIAssignID !21
    #dbg_assign(i32 poison, !22, !DIExpression(), !21, ptr %slot, !DIExpression(DW_OP_deref), !23)
    #dbg_declare(ptr %p, !24, !DIExpression(DW_OP_plus_uconst, 18446744073709551615, DW_OP_LLVM_fragment, 0, 8), !23)
    #dbg_declare_value(ptr %p, !25, !DIExpression(DW_OP_LLVM_tag_offset, 1), !23)
    #dbg_value(!DIArgList(i32 %a, i32 1), !22, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_stack_value), !23)
    #dbg_value(!{}, !22, !DIExpression(DW_OP_constu, 6, DW_OP_consts, 6, DW_OP_deref_size, 6, DW_OP_bregx, 6, 6, DW_OP_LLVM_extract_bits_zext, 6, 6), !23)
    #dbg_value(%in.record zeroinitializer, !22, !DIExpression(), !23)
    #dbg_label(!26, !23)
  ret void, !dbg !DILocation(line: 0, column: 2, scope: !DILexicalBlockFile(scope: !27, file: !DIFile(filename: "block file", directory: ""), discriminator: 0), inlinedAt: !DILocation(line: 9, scope: !20), isImplicitCode: true)
}

!llvm.dbg.cu = !{!0, !3}
!llvm.module.flags = !{!1}
!types = !{!30, !31, !32, !33, !34, !35, !36, !37, !38, !39, !40, !41, !42, !43, !44, !45, !46}
!others = !{!50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !60, !61, !62, !63}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, producer: "p", isOptimized: true, flags: "-g", runtimeVersion: 2, splitDebugFilename: "a.dwo", emissionKind: FullDebug, enums: !{!DICompositeType(tag: DW_TAG_enumeration_type, name: "e", enumKind: DW_APPLE_ENUM_KIND_Closed)}, retainedTypes: !{!DIBasicType(name: "retained")}, globals: !{!10}, imports: !{!50}, macros: !{!51}, dwoId: 18446744073709551615, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: GNU, rangesBaseAddress: true, sysroot: "/", sdk: "s")
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.c", directory: "/d", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "")
!3 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_Rust, sourceLanguageVersion: 3, file: !DIFile(filename: "b.rs", directory: "", source: "text\0A"))
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)

!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !DINamespace(scope: null), file: !DIFile(filename: "global", directory: ""), line: 1, type: !DIBasicType(name: "global"), isLocal: true, isDefinition: false, declaration: !DIDerivedType(tag: DW_TAG_member, baseType: null), templateParams: !{!DITemplateTypeParameter(type: null)}, align: 8, annotations: !{!"global"})

!20 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !DINamespace(name: "n", scope: null, exportSymbols: true), file: !DIFile(filename: "function", directory: ""), line: 1, type: !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_nocall, types: !{null}), scopeLine: 2, containingType: !DIBasicType(name: "containing"), virtualIndex: 0, thisAdjustment: -8, flags: DIFlagPrototyped | DIFlagPublic, spFlags: DISPFlagDefinition | DISPFlagPureVirtual | DISPFlagOptimized, unit: !0, templateParams: !{!DITemplateTypeParameter(name: "T", type: !4, defaulted: true)}, declaration: !DISubprogram(scope: null, spFlags: 0), retainedNodes: !{!24}, thrownTypes: !{!DIBasicType(name: "thrown")}, annotations: !{!"function"}, targetFuncName: "t", keyInstructions: true)
!21 = distinct !DIAssignID()
!22 = !DILocalVariable(scope: !20)
!23 = !DILocation(line: 1, scope: !20, atomGroup: 7, atomRank: 2)
!24 = !DILocalVariable(name: "a", arg: 1, scope: !20, file: !DIFile(filename: "local", directory: ""), line: 1, type: !DIBasicType(name: "local"), flags: DIFlagArtificial, align: 8, annotations: !{!"local"})
!25 = !DILocalVariable(name: "b", scope: !20)
!26 = !DILabel(scope: !20, name: "l", file: !DIFile(filename: "label", directory: ""), line: 3, column: 4, isArtificial: true, coroSuspendIdx: 0)
!27 = distinct !DILexicalBlock(scope: !20, file: !DIFile(filename: "block", directory: ""), line: 1, column: 2)

!30 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "b", size: 18446744073709551615, align: 8, dataSize: 3, encoding: 200, num_extra_inhabitants: 1, flags: DIFlagBigEndian)
!31 = !DIFixedPointType(name: "binary", size: 8, align: 8, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!32 = !DIFixedPointType(name: "rational", encoding: DW_ATE_unsigned_fixed, kind: Rational, numerator: 0, denominator: 100000000000000000000)
!33 = !DIStringType(name: "s", stringLength: !DILocalVariable(name: "length", scope: !20), stringLengthExpression: !DIExpression(DW_OP_deref), stringLocationExpression: !DIExpression(), size: !DILocalVariable(name: "string size", scope: !20), align: 8, encoding: DW_ATE_ASCII)
!34 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !DINamespace(name: "member", scope: null), file: !DIFile(filename: "member", directory: ""), line: 1, baseType: !DIBasicType(name: "member"), size: !DILocalVariable(name: "size", scope: !20), align: 8, offset: !DILocalVariable(name: "offset", scope: !20), flags: DIFlagFwdDecl | DIFlagVirtual | DIFlagProtected | DIFlagMultipleInheritance | DIFlagBitField | 2097152, extraData: i64 0, annotations: !{!"member"})
!35 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, dwarfAddressSpace: 0)
!36 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !35, ptrAuthKey: 2, ptrAuthExtraDiscriminator: 9, ptrAuthIsaPointer: true)
!37 = !DISubrangeType(name: "r", scope: !DINamespace(name: "range", scope: null), file: !DIFile(filename: "range", directory: ""), line: 1, size: 8, align: 8, baseType: !DIBasicType(name: "range"), lowerBound: 0, upperBound: !DILocalVariable(name: "upper", scope: !20), stride: !DIExpression(), bias: i64 -1)
!38 = !DICompositeType(tag: DW_TAG_array_type, name: "a", scope: !DINamespace(name: "array", scope: null), file: !DIFile(filename: "array", directory: ""), line: 1, baseType: !DIBasicType(name: "element"), size: !DILocalVariable(name: "array size", scope: !20), align: 8, offset: !DILocalVariable(name: "array offset", scope: !20), num_extra_inhabitants: 2, flags: DIFlagFwdDecl, elements: !{!DISubrange(count: 0, lowerBound: 0)}, runtimeLang: DW_LANG_Swift, vtableHolder: !DIBasicType(name: "holder"), templateParams: !{!DITemplateValueParameter(value: i8 1)}, identifier: "id", dataLocation: !DILocalVariable(name: "data", scope: !20), associated: !DILocalVariable(name: "associated", scope: !20), allocated: !DILocalVariable(name: "allocated", scope: !20), rank: 0, annotations: !{!"array"}, specification: !DIBasicType(name: "specification"), bitStride: i32 4)
!39 = !DICompositeType(tag: DW_TAG_variant_part, discriminator: !DIDerivedType(tag: DW_TAG_member, name: "tag", baseType: !4))
!40 = !DISubrange(lowerBound: -5, upperBound: !DILocalVariable(name: "bound", scope: !20), stride: !DIExpression(DW_OP_consts, 2))
!41 = !DIGenericSubrange(count: 3, lowerBound: -2, stride: !DIExpression(DW_OP_constu, 2))
!42 = !DIEnumerator(name: "", value: -170141183460469231731687303715884105728)
!43 = !DIEnumerator(name: "most", value: 18446744073709551615, isUnsigned: true)
!44 = !DISubroutineType(types: null)
!45 = !DIBasicType()
!46 = !DIFixedPointType(encoding: DW_ATE_signed_fixed, kind: Decimal)

!50 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "i", scope: !0, entity: !DINamespace(name: "imported", scope: null), file: !DIFile(filename: "import", directory: ""), line: 1, elements: !{!"import"})
!51 = !DIMacroFile(line: 1, file: !DIFile(filename: "macros", directory: ""), nodes: !{!52})
!52 = !DIMacro(type: DW_MACINFO_define, line: 2, name: "M", value: "1")
!53 = !DIModule(scope: !DINamespace(name: "module", scope: null), name: "m", configMacros: "-D", includePath: "i", apinotes: "n", file: !DIFile(filename: "module", directory: ""), line: 1, isDecl: true)
!54 = !DICommonBlock(scope: !DINamespace(name: "common", scope: null), declaration: !DIGlobalVariable(name: "common", type: !4), name: "c", file: !DIFile(filename: "common", directory: ""), line: 1)
!55 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "V", type: !DIBasicType(name: "value"), defaulted: true, value: !"text")
!56 = !DIObjCProperty(name: "p", file: !DIFile(filename: "property", directory: ""), line: 1, setter: "same", getter: "same", attributes: 3, type: !DIBasicType(name: "property"))
!57 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!{!"generic"}, null, !"s"})
!58 = !GenericDINode(tag: 16500)
!59 = !DISubprogram(scope: null, virtualIndex: 3, spFlags: 0)
!60 = !DIMacro(type: DW_MACINFO_undef, name: "M")
!61 = !DIMacroFile(file: null)
!62 = !DICommonBlock(scope: null)
!63 = !DIObjCProperty()
