; Every kind of debug-info node and debug record, with each field set.
source_filename = "debug.c"

@g = global i32 0, !dbg !10

define i32 @f(i32 %x) !dbg !20 {
  %slot = alloca i32, align 4, !DIAssignID !40
    #dbg_assign(i32 %x, !30, !DIExpression(), !40, ptr %slot, !DIExpression(DW_OP_deref), !41)
    #dbg_declare(ptr %slot, !31, !DIExpression(), !41)
    #dbg_declare_value(i32 %x, !31, !DIExpression(), !41)
    #dbg_value(i32 %y, !31, !DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_plus, DW_OP_stack_value), !41)
    #dbg_value(!DIArgList(i32 %y, i32 7), !31, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !41)
    #dbg_value(!{}, !31, !DIExpression(), !41)
    #dbg_label(!32, !41)
  %y = add i32 %x, 1, !dbg !41
    #dbg_value(i32 %y, !31, !DIExpression(), !41)
    #dbg_value(i32 5, !31, !DIExpression(), !41)
  %z = add i32 %y, 1, !dbg !41
  ret i32 %z, !dbg !42
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!nodes = !{!50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !60, !61, !62, !63, !64, !65, !66, !67, !68, !69, !70, !71, !72}

!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 201112, file: !2, producer: "p", isOptimized: true, flags: "-O", runtimeVersion: 2, splitDebugFilename: "s.dwo", emissionKind: FullDebug, globals: !{!10}, macros: !{!67}, dwoId: 18446744073709551614, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: GNU, rangesBaseAddress: true, sysroot: "/", sdk: "k")
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "debug.c", directory: "/d", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "int g;")
!3 = !DIBasicType(name: "int", size: 32, align: 8, dataSize: 24, encoding: DW_ATE_signed, num_extra_inhabitants: 3, flags: DIFlagBigEndian)
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "g", linkageName: "_g", scope: !0, file: !2, line: 1, type: !3, isLocal: true, isDefinition: true, align: 32, annotations: !{})
!20 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !2, file: !2, line: 2, type: !21, scopeLine: 3, virtualIndex: 4, thisAdjustment: -8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagVirtual, unit: !0, retainedNodes: !{!30}, thrownTypes: !{!3}, targetFuncName: "t", keyInstructions: true)
!21 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_BORLAND_stdcall, types: !{null, !3})
!22 = distinct !DILexicalBlock(scope: !20, file: !2, line: 4, column: 5)
!23 = !DILexicalBlockFile(scope: !22, file: !2, discriminator: 6)
!30 = !DILocalVariable(name: "x", arg: 1, scope: !20, file: !2, line: 2, type: !3, flags: DIFlagArtificial, align: 32)
!31 = !DILocalVariable(name: "y", scope: !20)
!32 = !DILabel(scope: !20, name: "l", file: !2, line: 5, column: 6, isArtificial: true, coroSuspendIdx: 0)
!40 = distinct !DIAssignID()
!41 = !DILocation(line: 7, column: 8, scope: !20, atomGroup: 9, atomRank: 2)
!42 = !DILocation(line: 4294967295, column: 65535, scope: !23, inlinedAt: !41, isImplicitCode: true)
!50 = !DISubrange(count: 4, lowerBound: -9223372036854775808, stride: !DIExpression(DW_OP_constu, 2))
!51 = !DIGenericSubrange(lowerBound: -1, upperBound: !11, stride: 4)
!52 = !DIEnumerator(name: "low", value: -170141183460469231731687303715884105728)
!53 = !DIEnumerator(name: "high", value: 18446744073709551615, isUnsigned: true)
!54 = !DIFixedPointType(name: "q", size: 16, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -3, denominator: 36893488147419103232)
!55 = !DIFixedPointType(name: "b", size: 16, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)
!56 = !DIStringType(name: "s", stringLength: !11, stringLengthExpression: !DIExpression(), stringLocationExpression: !DIExpression(DW_OP_deref), size: 8, align: 8, encoding: DW_ATE_ASCII)
!57 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "p", baseType: !3, size: 18446744073709551615, offset: !11, dwarfAddressSpace: 0, annotations: !{})
!58 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !57, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 65535, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!59 = !DISubrangeType(name: "r", file: !2, line: 1, size: 8, baseType: !3, lowerBound: i32 -1, upperBound: i64 7, bias: i8 1)
!60 = !DICompositeType(tag: DW_TAG_array_type, name: "a", baseType: !3, size: 128, elements: !{!50}, runtimeLang: DW_LANG_Swift, identifier: "id", dataLocation: !DIExpression(), associated: !11, allocated: !11, rank: 2, specification: !61, bitStride: i64 3)
!61 = !DICompositeType(tag: DW_TAG_enumeration_type, scope: !61, vtableHolder: !61, templateParams: !{!68}, enumKind: DW_APPLE_ENUM_KIND_Closed)
!62 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!63 = !DICommonBlock(scope: !20, declaration: !11, name: "c", file: !2, line: 3)
!64 = !DIModule(scope: null, name: "m", configMacros: "-D", includePath: "/i", apinotes: "a", file: !2, line: 4, isDecl: true)
!65 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "i", scope: !0, entity: !64, file: !2, line: 5, elements: !{})
!66 = !DIMacro(type: DW_MACINFO_define, line: 6, name: "M", value: "1")
!67 = !DIMacroFile(line: 7, file: !2, nodes: !{!66})
!68 = !DITemplateTypeParameter(name: "T", type: !3, defaulted: true)
!69 = !DITemplateValueParameter(name: "N", type: !3, defaulted: true, value: i32 3)
!70 = !DIObjCProperty(name: "o", file: !2, line: 8, setter: "set", getter: "get", attributes: 9, type: !3)
!71 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!3, null})
!72 = !DIFile(filename: "", directory: "")
