@lanes = global <4 x i32> splat (i32 3), align 16

define range(i32 0, 13) i32 @total(ptr readonly captures(none) %p) memory(argmem: read) !dbg !3 {
  %v = load <4 x i32>, ptr %p, align 16
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %v), !dbg !6
    #dbg_value(i32 %sum, !5, !DIExpression(DW_OP_stack_value), !6)
  ret i32 %sum
}

define i32 @main() {
  %p = getelementptr inbounds nuw i8, ptr @lanes, i64 0
  %sum = call i32 @total(ptr %p) [ "note"(i32 1) ]
  %wrong = icmp samesign ne i32 %sum, 12 /* a block comment */
  %status = zext nneg i1 %wrong to i32
  %wide = ptrtoaddr ptr %p to i64
  ret i32 %status
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "total.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "total", scope: !1, file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "sum", scope: !3, file: !1, line: 2)
!6 = !DILocation(line: 2, column: 3, scope: !3)
