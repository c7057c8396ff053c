; What LLVM 7 to 22 have. Text between guillemets opens with the releases that have it: "9" for 9 and later, or "7-14".
; The others must refuse it, unless a tilde marks it as a mere spelling. From 15 on, the test makes the pointers opaque.
target datalayout = "e-i64:64«9 -Fn32»«12 -G0»"

%node = type { %node*, void (%node)*, %other* }
%other = type { %node, [2 x %node] }
%hidden = type opaque

$one = comdat «~7-12 noduplicates»«~13 nodeduplicate»

@one = global i32 1, comdat«9 , partition "part"»«18 , code_model "large"»«15 , sanitize_memtag», !dbg !30
@list = global %node { %node* @list, void (%node)* null, %other* null }«14 , align 1073741824»
@outside = external addrspace(1) global %hidden
@table = constant [2 x i32] [i32 1, i32 2]
@second = global i32* getelementptr inbounds («~7-14 [2 x i32], [2 x i32]* @table, i32 0, i32 1»«~15 i8, ptr @table, i64 4»)
«7-18 @ranged = global i32* getelementptr ([2 x i32], [2 x i32]* @table, i32 1, inrange i32 1)»
«19 @bounded = global i32* getelementptr inrange(-4, 4) (i32, i32* @one, i64 1)»
«19 @unsigned = global i32* getelementptr nuw (i32, i32* @one, i64 1)»
«7-14 @quotient = global i64 udiv exact (i64 ptrtoint (i32* @one to i64), i64 3)»
«7-14 @sum = global double fadd (double bitcast (i64 ptrtoint (i32* @one to i64) to double), double 1.0)»
«8-15 @negative = global double fneg (double bitcast (i64 ptrtoint (i32* @one to i64) to double))»
«7-16 @chosen = global i8 select (i1 ptrtoint (i32* @one to i1), i8 1, i8 2)»
«7-17 @widened = global i64 sext (i8 ptrtoint (i32* @one to i8) to i64)»
«7-18 @compared = global i1 icmp slt (i64 ptrtoint (i32* @one to i64), i64 77)»
«7-20 @product = global i64 mul (i64 ptrtoint (i32* @one to i64), i64 3)»
«12 @nothing = global i32 poison»
«14 @bare = global void ()* no_cfi @plain»
«19 @signed = global i32* ptrauth (i32* @one, i32 2, i64 5)»
«11 @brain = global bfloat 0xR3F80»
@lanes = global <4 x i16> <i16 -3, i16 -3, i16 -3, i16 -3>
@bits = global <2 x i1> <i1 true, i1 true>
@halves = global <2 x double> <double 0.5, double 0.5>
@label = global i8* blockaddress(@jump, %target)
@alias = hidden alias i32, i32* @one«9 , partition "other"»

declare void @plain()
declare void @copied(%node* byval«~9 (%node)»)
declare void @returned(%node* sret«~12 (%node)»)
declare void @placed(%node* inalloca«~13 (%node)»)
declare void @marked(i8* «7-20 nocapture» «10 nofree» «11 noundef» «13 alignstack(8)» «21 captures(address)», float «17 nofpclass(nan)», i8 «19 range(i8 1, 9)»)
declare void @reads() «7-15 readonly» «7-15 argmemonly» «16 memory(read, argmem: readwrite, inaccessiblemem: none)» uwtable «9 willreturn» «13 vscale_range(1,4)»
«15 declare void @unwinds() uwtable(sync)»
«21 declare void @fails() memory(errnomem: write)»
«22 declare void @tiles() memory(target_mem1: write)»
«8 declare void @far() addrspace(2)»
«10 declare tailcc void @tail()»
«9 declare void @scaled(<vscale x 2 x i32>)»
«16 declare void @handle(target("image", i8, 1))»
«7-19 declare void @old(x86_mmx)»

define i8* @jump() {
  br label %target
target:
  ret i8* null
}

define i8* @user() {
  ret i8* blockaddress(@jump, %target)
}

define i32 @body(i32«~10  %0», float %x, i32* %p, %node* %n, <2 x i8> %v) {
  %2 = add nsw i32 %0, 1
  br label %3
«~9 3:»
  %f = phi «10 fast» float [ %x, %1 ], [ %g, %3 ]
  %c = icmp «20 samesign» ult i32 %2, 4
  %g = select «9 nnan» i1 %c, float %f, float 1.0
  br i1 %c, label %3, label %end
end:
  %slot = alloca i32«~15 , addrspace(3)»
  %field = getelementptr inbounds %node, %node* %n, i32 0, i32 2
  %wide = zext «18 nneg» i32 %0 to i64
  %mixed = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 1, i32 undef>
  «8 %minus = fneg float %x»
  «10 %frozen = freeze i32 %0»
  «22 %address = ptrtoaddr i32* %p to i64»
  «~13 %many = add <vscale x 2 x i8> undef, shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 1, i64 0), <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer)»
  %pair = cmpxchg weak i32* %p, i32 0, i32 %2 acq_rel acquire«13 , align 2»
  %was = atomicrmw volatile max i32* %p, i32 %2 syncscope("agent") monotonic«~13 , align 4»
  «16 %count = atomicrmw uinc_wrap i32* %p, i32 1 seq_cst, align 4»
  call void @copied(%node* byval«~9 (%node)» %n) [ "tag"(i32 %0) ]
  %out = call i32 asm sideeffect «13 unwind» "nop", "=r,r"(i32 %0)
  «~13 call void dso_local_equivalent @plain()»
  ret i32 %out
}

define void @described(i32 %a) !dbg !40 {
  «~7-18 call void @llvm.dbg.value(metadata i32 %a, metadata !41, metadata !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value)), !dbg !50»
  «~13-18 call void @llvm.dbg.value(metadata !DIArgList(i32 %a, i32 9), metadata !41, metadata !DIExpression(DW_OP_LLVM_arg, 1)), !dbg !50»
  «19 #dbg_value(i32 %a, !41, !DIExpression(), !50)»
  call void @plain(), !dbg !50
  ret void, !dbg !51
}
«~7-18 declare void @llvm.dbg.value(metadata, metadata, metadata)»

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!others = !{!4, !10, !14, !17, !18, !19, !28, !29, !42, !43, !44}
«9 !common = !{!66} !66 = !DICommonBlock(scope: !9, declaration: !31, name: "common", file: !3, line: 11)»
«12 !generic = !{!67} !67 = !DIGenericSubrange(count: !31, lowerBound: -3, stride: 4)»
«~12 !string = !{!13}»
«~12 !13 = !DIStringType(name: "string", stringLength: !31, size: 80, align: 8, encoding: DW_ATE_UTF»«14 , stringLocationExpression: !DIExpression(DW_OP_deref)»«~12 )»
«9 !converted = !{!DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed)}»
«10 !register = !{!DIExpression(DW_OP_breg3, 8)}»
«21 !fixed = !{!65} !65 = !DIFixedPointType(name: "fixed", size: 16, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)»

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: 44, file: !3, producer: "producer", isOptimized: true, runtimeVersion: 2, emissionKind: FullDebug, globals: !{!30}, imports: !{!7}, macros: !{!5}, dwoId: 77, splitDebugInlining: false, debugInfoForProfiling: true, «~7-7 gnuPubnames: true»«~8 nameTableKind: GNU»«11 , rangesBaseAddress: true»«11 , sysroot: "/root", sdk: "sdk"»)
!3 = !DIFile(filename: "a.c", directory: "/src", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!4 = !DIFile(filename: "b.c", directory: "", source: "text")
!5 = !DIMacroFile(line: 3, file: !3, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 4, name: "NAME", value: "1")})
!7 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "use", scope: !1, entity: !8, file: !3, line: 5«14 , elements: !{}»)
!8 = !DIModule(scope: !9, name: "module", configMacros: "-DX", includePath: "/include"«7-9 , isysroot: "/"»«11 , apinotes: "notes", file: !3, line: 6»«12 , isDecl: true»)
!9 = !DINamespace(name: "space", scope: null, exportSymbols: true)
!10 = !DIBasicType(name: "int", size: 32, align: 16, encoding: DW_ATE_signed«8 , flags: DIFlagBigEndian»«20 , num_extra_inhabitants: 7»«22 , dataSize: 31»)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", scope: !9, file: !3, line: 7, baseType: !17, size: 64, align: 32, dwarfAddressSpace: 1«14 , annotations: !{}»)
!16 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !17, baseType: !14, offset: 4294967296, extraData: i64 8«21 , size: !31»)
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "struct", scope: !9, file: !3, line: 8, size: 128, align: 64, flags: DIFlagPublic«9  | DIFlagNonTrivial», elements: !{!16}, vtableHolder: !17, templateParams: !{!24, !25}, identifier: "id"«14 , annotations: !{}»«20 , specification: !19»)
!18 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !{!20, !21«11 , !DISubrange(upperBound: !31, stride: 2)»}«11 , dataLocation: !DIExpression(DW_OP_deref)»«12 , associated: !31»«12 , rank: 2»)
!19 = !DICompositeType(tag: DW_TAG_enumeration_type, flags: «~7-7 DIFlagFixedEnum»«~8 DIFlagEnumClass», elements: !{!22, !23«11 , !DIEnumerator(name: "wide", value: -36893488147419103232)»}«21 , enumKind: DW_APPLE_ENUM_KIND_Open»)
!20 = !DISubrange(count: 5, lowerBound: -1)
!21 = !DISubrange(count: !31, lowerBound: 2)
!22 = !DIEnumerator(name: "least", value: -9223372036854775808)
!23 = !DIEnumerator(name: "most", value: 18446744073709551615, isUnsigned: true)
!24 = !DITemplateTypeParameter(name: "T", type: !10«11 , defaulted: true»)
!25 = !DITemplateValueParameter(name: "N", type: !10«11 , defaulted: true», value: i32* @one)
!28 = !GenericDINode(tag: 17152, header: "header", operands: {!3, null, !"text"})
!29 = !DISubroutineType(flags: DIFlagLValueReference, cc: 205, types: !{null, !10})
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "one", linkageName: "_one", scope: !1, file: !3, line: 12, type: !10, isLocal: true, isDefinition: true, align: 32«8 , templateParams: !{!24}»«14 , annotations: !{}»)
!40 = distinct !DISubprogram(name: "described", linkageName: "_described", scope: !9, file: !3, line: 13, type: !29, scopeLine: 14, containingType: !17, virtualIndex: 3, thisAdjustment: -8, flags: DIFlagPrototyped«~7-8  | DIFlagMainSubprogram», «~7-7 isOptimized: true, virtuality: DW_VIRTUALITY_pure_virtual»«~8 spFlags: DISPFlagPureVirtual | DISPFlagDefinition | DISPFlagOptimized»«~9  | DISPFlagMainSubprogram»«10  | DISPFlagDeleted», unit: !1, templateParams: !{!25}, retainedNodes: !{!41}, thrownTypes: !{!10}«14 , annotations: !{}»«15 , targetFuncName: "target"»«21 , keyInstructions: true»)
!41 = !DILocalVariable(name: "a", arg: 1, scope: !40, file: !3, line: 15, type: !10, flags: DIFlagArtificial, align: 8«14 , annotations: !{}»)
!42 = !DISubprogram(name: "declared", «~7-7 isLocal: true, isDefinition: false»«~8 spFlags: DISPFlagLocalToUnit»)
!43 = !DILabel(scope: !40, name: "again", file: !3, line: 16«21 , column: 3, isArtificial: true, coroSuspendIdx: 0»)
!44 = distinct !DILocation(line: 22, scope: !40«8 , isImplicitCode: true»)
!45 = distinct !DILexicalBlock(scope: !40, file: !3, line: 18, column: 4)
!50 = !DILocation(line: 19, column: 2, scope: !DILexicalBlockFile(scope: !45, file: !3, discriminator: 6))
!51 = !DILocation(line: 20, scope: !40, inlinedAt: !44«8 , isImplicitCode: true»«21 , atomGroup: 5, atomRank: 3»)
