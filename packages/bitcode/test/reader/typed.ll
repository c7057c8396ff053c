; What LLVM 14 writes differently: typed pointers, removed expressions and attributes, and debug intrinsics.
source_filename = "typed.c"

%list = type { %list*, %holder* }
%holder = type { %list, void (%holder*)* }

@head = global %list { %list* @head, %holder* null }
@table = constant { [2 x i8*] } zeroinitializer
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@shared = addrspace(1) global i32 0
@quotient = global i64 udiv exact (i64 ptrtoint (%list* @head to i64), i64 8)
@choice = global i32 select (i1 icmp ult (i64 ptrtoint (%list* @head to i64), i64 99), i32 1, i32 2)
@negated = global double fneg (double sitofp (i64 ptrtoint (%list* @head to i64) to double))
@lane = global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (%list* @head to i64) to <2 x i32>), i64 1)
@bytes = alias i8, bitcast (%list* @head to i8*)

declare void @take(%list* nocapture byval(%list), x86_mmx) argmemonly readonly uwtable
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i8* @walk(%list* %node, i32 addrspace(1)* %counter) !dbg !3 {
  call void @llvm.dbg.value(metadata %list* %next, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata !DIArgList(%list* %next, i32 1), metadata !4, metadata !DIExpression()), !dbg !5
  %local = alloca %holder, align 8
  %field = getelementptr inbounds %list, %list* %node, i64 0, i32 0
  %next = load %list*, %list** %field, align 8
  %old = atomicrmw add i32 addrspace(1)* %counter, i32 1 seq_cst, align 4
  %raw = bitcast %list* %next to i8*
  call void asm "", "r"(i8* %raw)
  ret i8* %raw
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!nodes = !{!6, !7}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "typed.c", directory: "/d")
!3 = distinct !DISubprogram(name: "walk", scope: !2, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "n", scope: !3)
!5 = !DILocation(line: 1, column: 2, scope: !3)
!6 = !DIDerivedType(tag: DW_TAG_member, baseType: null, size: 8589934592, offset: 8, annotations: !{})
!7 = !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{!6})
