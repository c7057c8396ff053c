; Every kind of debug-info node and record, with a different value in each field.
@counter = global i32 0, !dbg !30

define i32 @first(i32 %a, ptr %p) !dbg !40 {
  %slot = alloca i32, align 4, !DIAssignID !60
    #dbg_assign(i32 %a, !41, !DIExpression(), !60, ptr %slot, !DIExpression(DW_OP_plus_uconst, 4), !50)
    #dbg_declare(ptr %p, !42, !DIExpression(DW_OP_deref), !50)
    #dbg_declare_value(ptr %p, !42, !DIExpression(), !50)
    #dbg_value(i32 %late, !41, !DIExpression(), !50)
    #dbg_value(i32 %sum, !41, !DIExpression(), !50)
    #dbg_value(i32 7, !41, !DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_plus, DW_OP_stack_value), !50)
    #dbg_value(!{}, !41, !DIExpression(), !50)
    #dbg_value(!DIArgList(i32 %a, i32 9, i32 %late), !41, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 2, DW_OP_plus), !50)
    #dbg_label(!43, !50)
    #dbg_label(!44, !50)
  %sum = add i32 %a, 1, !dbg !50
  %again = add i32 %sum, 1, !dbg !50
  %late = add i32 %again, 1, !dbg !51
  ret i32 %late, !dbg !52
}

; It shares the inlined subprogram with the first, so that must move to the module's block.
define void @second() !dbg !47 {
  ret void, !dbg !53
}

!llvm.dbg.cu = !{!1, !2}
!llvm.module.flags = !{!0}
!others = !{!10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !20, !21, !22, !23, !24, !25, !26, !27, !28, !29}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !3, producer: "producer", isOptimized: true, flags: "-flag", runtimeVersion: 2, splitDebugFilename: "split", emissionKind: FullDebug, globals: !{!30}, imports: !{!7}, macros: !{!5}, dwoId: 18446744073709551614, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: Apple, rangesBaseAddress: true, sysroot: "/root", sdk: "sdk")
!2 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 201112, file: !4, emissionKind: LineTablesOnly)
!3 = !DIFile(filename: "a.c", directory: "/src", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!4 = !DIFile(filename: "b.c", directory: "", source: "")
!5 = !DIMacroFile(line: 3, file: !3, nodes: !{!6})
!6 = !DIMacro(type: DW_MACINFO_define, line: 4, name: "NAME", value: "1")
!7 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "use", scope: !1, entity: !8, file: !3, line: 5, elements: !{})
!8 = !DIModule(scope: !9, name: "module", configMacros: "-DX", includePath: "/include", apinotes: "notes", file: !3, line: 6, isDecl: true)
!9 = !DINamespace(name: "space", scope: null, exportSymbols: true)
!10 = !DIBasicType(name: "int", size: 32, align: 16, dataSize: 31, encoding: DW_ATE_signed, num_extra_inhabitants: 7, flags: DIFlagBigEndian)
!11 = !DIFixedPointType(name: "fixed", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -9, denominator: -100000000000000000000000)
!12 = !DIFixedPointType(name: "binary", size: 16, align: 8, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)
!13 = !DIStringType(name: "string", stringLength: !31, stringLengthExpression: !DIExpression(DW_OP_deref), stringLocationExpression: !DIExpression(DW_OP_push_object_address), size: 80, align: 8, encoding: DW_ATE_UTF)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", scope: !9, file: !3, line: 7, baseType: !17, size: 64, align: 32, dwarfAddressSpace: 0, annotations: !{})
!15 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !14, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!16 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !17, baseType: !14, size: !31, offset: 18446744073709551608, flags: DIFlagBitField, extraData: i64 8)
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "struct", scope: !9, file: !3, line: 8, size: 128, align: 64, offset: 8, num_extra_inhabitants: 3, flags: DIFlagPublic, elements: !{!16}, runtimeLang: DW_LANG_Swift, vtableHolder: !17, templateParams: !{!24, !25}, identifier: "id", annotations: !{}, specification: !19)
!18 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !{!20, !21, !22}, dataLocation: !DIExpression(DW_OP_deref), associated: !31, allocated: !DIExpression(DW_OP_push_object_address), rank: 2, bitStride: i32 5)
!19 = !DICompositeType(tag: DW_TAG_enumeration_type, enumKind: DW_APPLE_ENUM_KIND_Closed, elements: !{!DIEnumerator(name: "least", value: -9223372036854775808), !DIEnumerator(name: "most", value: 18446744073709551615, isUnsigned: true), !DIEnumerator(name: "wide", value: -170141183460469231731687303715884105728), !DIEnumerator(name: "signed", value: 9223372036854775808), !DIEnumerator(name: "zero", value: 0)})
!20 = !DISubrange(count: 0, lowerBound: -1)
!21 = !DISubrange(upperBound: !31, stride: !DIExpression(DW_OP_deref))
!22 = !DIGenericSubrange(count: !31, lowerBound: -3, stride: 4)
!23 = !DISubrangeType(name: "range", scope: !9, file: !3, line: 9, size: 8, align: 16, flags: DIFlagArtificial, baseType: !10, lowerBound: i32 -7, upperBound: i64 23, stride: !31, bias: i8 1)
!24 = !DITemplateTypeParameter(name: "T", type: !10, defaulted: true)
!25 = !DITemplateValueParameter(name: "N", type: !10, defaulted: true, value: ptr @counter)
!26 = !DIObjCProperty(name: "property", file: !3, line: 10, setter: "set", getter: "get", attributes: 7, type: !10)
!27 = !DICommonBlock(scope: !9, declaration: !31, name: "common", file: !3, line: 11)
!28 = !GenericDINode(tag: DW_TAG_entry_point, header: "header", operands: {!3, null, !"text"})
!29 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_Swift, types: !{null, !10})
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "counter", linkageName: "_counter", scope: !1, file: !3, line: 12, type: !10, isLocal: true, isDefinition: true, templateParams: !{!24}, align: 32, annotations: !{})
!40 = distinct !DISubprogram(name: "first", linkageName: "_first", scope: !9, file: !3, line: 13, type: !29, scopeLine: 14, containingType: !17, virtualIndex: 4294967295, thisAdjustment: -8, flags: DIFlagPrototyped, spFlags: DISPFlagVirtual | DISPFlagDefinition, unit: !1, templateParams: !{!25}, retainedNodes: !{!41}, thrownTypes: !{!10}, annotations: !{}, targetFuncName: "target", keyInstructions: true)
!41 = !DILocalVariable(name: "a", arg: 1, scope: !40, file: !3, line: 15, type: !10, flags: DIFlagArtificial, align: 8, annotations: !{})
!42 = !DILocalVariable(name: "p", scope: !45, type: !14)
!43 = !DILabel(scope: !40, name: "plain", file: !3, line: 16)
!44 = !DILabel(scope: !40, name: "resume", file: !3, line: 17, column: 3, isArtificial: true, coroSuspendIdx: 0)
!45 = distinct !DILexicalBlock(scope: !40, file: !3, line: 18, column: 4)
!46 = !DILexicalBlockFile(scope: !45, file: !4, discriminator: 6)
!47 = distinct !DISubprogram(name: "second", type: !29, spFlags: DISPFlagDefinition, unit: !2)
!48 = distinct !DISubprogram(name: "inlined", type: !DISubroutineType(types: !{!DIBasicType(name: "shared")}), spFlags: DISPFlagDefinition, unit: !1)
!50 = !DILocation(line: 4294967295, column: 65535, scope: !40)
!51 = !DILocation(line: 19, scope: !46, isImplicitCode: true, atomGroup: 4294967295, atomRank: 3)
!52 = !DILocation(line: 20, column: 5, scope: !48, inlinedAt: !50)
!53 = !DILocation(line: 21, scope: !48, inlinedAt: !54)
!54 = distinct !DILocation(line: 22, scope: !47)
!60 = distinct !DIAssignID()
