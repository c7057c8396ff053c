; LLVM 3.7: specialised nodes, whose links run from a unit to its subprograms and from those to their functions.
@count = global i32 0

define i32 @sum(i32* %items) {
entry:
  call void @llvm.dbg.value(metadata i32* %items, i64 0, metadata !20, metadata !DIExpression()), !dbg !30
  call void @llvm.dbg.value(metadata i32 7, i64 0, metadata !21, metadata !DIExpression()), !dbg !31
  %first = load i32, i32* %items, !dbg !32
  ret i32 %first, !dbg !31
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!33}
!0 = !DICompileUnit(language: DW_LANG_C99, file: !7, producer: "cc", isOptimized: true, emissionKind: 1, retainedTypes: !{!14}, subprograms: !{!8, !9}, globals: !{!18})
!7 = !DIFile(filename: "sum.c", directory: "/src")
!8 = !DISubprogram(name: "sum", scope: !7, file: !7, line: 5, type: !10, isDefinition: true, scopeLine: 5, flags: DIFlagPrototyped, isOptimized: true, function: i32 (i32*)* @sum, variables: !{})
!9 = !DISubprogram(name: "head", scope: !7, file: !7, line: 2, type: !10, isLocal: true, isDefinition: true, scopeLine: 2, flags: DIFlagPrototyped, isOptimized: true, variables: !{})
!10 = !DISubroutineType(types: !{!12, !13})
!12 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !"_ZTS4list", size: 64, align: 64)
!14 = !DICompositeType(tag: DW_TAG_structure_type, name: "list", file: !7, line: 1, size: 128, align: 64, elements: !{!16, !17}, identifier: "_ZTS4list")
!16 = !DIDerivedType(tag: DW_TAG_member, name: "cells", scope: !"_ZTS4list", file: !7, line: 1, baseType: !22, size: 64, align: 32)
!17 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !"_ZTS4list", file: !7, line: 1, baseType: !13, size: 64, align: 64, offset: 64)
!18 = !DIGlobalVariable(name: "count", scope: null, file: !7, line: 4, type: !12, isLocal: false, isDefinition: true, variable: i32* @count)
!19 = distinct !DILexicalBlock(scope: !8, file: !7, line: 5, column: 20)
!20 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "items", arg: 1, scope: !8, file: !7, line: 5, type: !13)
!21 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "seven", scope: !19, file: !7, line: 6, type: !12)
!22 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 64, align: 32, elements: !{!DISubrange(count: 2)})
!30 = !DILocation(line: 5, column: 9, scope: !8)
!31 = !DILocation(line: 7, column: 3, scope: !19)
!32 = !DILocation(line: 3, column: 1, scope: !9, inlinedAt: !31)
!33 = !{i32 2, !"Debug Info Version", i32 3}
