@limit = global i32 3, align 4
@bound = alias i32, i32* @limit

define i32 @main() !dbg !4 {
  %n = load i32, i32* @bound, align 4, !dbg !11
  call void @llvm.dbg.value(metadata i32 %n, i64 0, metadata !9, metadata !DIExpression()), !dbg !11
  %status = sub i32 %n, 3, !dbg !11
  ret i32 %status, !dbg !11
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!12}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: 1, subprograms: !{!4}, globals: !{!10})
!1 = !DIFile(filename: "limit.c", directory: "/src")
!4 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 2, type: !5, isLocal: false, isDefinition: true, variables: !{!9})
!5 = !DISubroutineType(types: !{!7})
!7 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!9 = !DILocalVariable(name: "n", scope: !4, file: !1, line: 3, type: !7)
!10 = !DIGlobalVariable(name: "limit", scope: !0, file: !1, line: 1, type: !7, isLocal: false, isDefinition: true, variable: i32* @limit)
!11 = !DILocation(line: 3, column: 7, scope: !4)
!12 = !{i32 2, !"Debug Info Version", i32 3}
