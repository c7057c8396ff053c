; The build runs the command on this, to learn which functions belong in its code cache. It is clang 14's output.
source_filename = "sample.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.node = type { %struct.node*, double, [8 x i8] }

@root = dso_local global %struct.node { %struct.node* @root, double 5.000000e-01, [8 x i8] c"root\00\00\00\00" }, align 8, !dbg !0
@second_letter = dso_local local_unnamed_addr global i8* getelementptr inbounds (%struct.node, %struct.node* @root, i64 0, i32 2, i64 1), align 8, !dbg !5
@.str = private unnamed_addr constant [3 x i8] c"%f\00", align 1

define dso_local double @total(%struct.node* nocapture noundef readonly byval(%struct.node) align 8 %0, i32 noundef %1) local_unnamed_addr #0 !dbg !25 {
  call void @llvm.dbg.declare(metadata %struct.node* %0, metadata !30, metadata !DIExpression()), !dbg !35
  call void @llvm.dbg.value(metadata i32 %1, metadata !31, metadata !DIExpression()), !dbg !36
  call void @llvm.dbg.value(metadata double 0.000000e+00, metadata !32, metadata !DIExpression()), !dbg !36
  call void @llvm.dbg.value(metadata %struct.node* %0, metadata !33, metadata !DIExpression()), !dbg !37
  call void @llvm.dbg.value(metadata i32 %1, metadata !31, metadata !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value)), !dbg !36
  %3 = icmp sgt i32 %1, 0, !dbg !38
  br i1 %3, label %7, label %4, !dbg !40

4:                                                ; preds = %7, %2
  %5 = phi double [ 0.000000e+00, %2 ], [ %14, %7 ], !dbg !36
  %6 = call i32 (i8*, ...) @report(i8* noundef getelementptr inbounds ([3 x i8], [3 x i8]* @.str, i64 0, i64 0), double noundef %5) #4, !dbg !41
  ret double %5, !dbg !42

7:                                                ; preds = %2, %7
  %8 = phi %struct.node* [ %16, %7 ], [ %0, %2 ]
  %9 = phi double [ %14, %7 ], [ 0.000000e+00, %2 ]
  %10 = phi i32 [ %11, %7 ], [ %1, %2 ]
  call void @llvm.dbg.value(metadata %struct.node* %8, metadata !33, metadata !DIExpression()), !dbg !37
  call void @llvm.dbg.value(metadata double %9, metadata !32, metadata !DIExpression()), !dbg !36
  call void @llvm.dbg.value(metadata i32 %10, metadata !31, metadata !DIExpression()), !dbg !36
  %11 = add nsw i32 %10, -1, !dbg !43
  call void @llvm.dbg.value(metadata i32 %11, metadata !31, metadata !DIExpression()), !dbg !36
  %12 = getelementptr inbounds %struct.node, %struct.node* %8, i64 0, i32 1, !dbg !44
  %13 = load double, double* %12, align 8, !dbg !44, !tbaa !45
  %14 = fadd double %9, %13, !dbg !51
  call void @llvm.dbg.value(metadata double %14, metadata !32, metadata !DIExpression()), !dbg !36
  %15 = getelementptr inbounds %struct.node, %struct.node* %8, i64 0, i32 0, !dbg !52
  %16 = load %struct.node*, %struct.node** %15, align 8, !dbg !52, !tbaa !53
  call void @llvm.dbg.value(metadata %struct.node* %16, metadata !33, metadata !DIExpression()), !dbg !37
  call void @llvm.dbg.value(metadata i32 %11, metadata !31, metadata !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value)), !dbg !36
  %17 = icmp sgt i32 %10, 1, !dbg !38
  br i1 %17, label %7, label %4, !dbg !40, !llvm.loop !54
}

declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

declare !dbg !58 i32 @report(i8* noundef, ...) local_unnamed_addr #2

declare void @llvm.dbg.value(metadata, metadata, metadata) #3

attributes #0 = { nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!19, !20, !21, !22, !23, !24}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "root", scope: !2, file: !3, line: 7, type: !9, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "sample.c", directory: ".", checksumkind: CSK_MD5, checksum: "b08074c15ca8030e291635ea1471b926")
!4 = !{!0, !5}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "second_letter", scope: !2, file: !3, line: 8, type: !7, isLocal: false, isDefinition: true)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!9 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !3, line: 1, size: 192, elements: !10)
!10 = !{!11, !13, !15}
!11 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !9, file: !3, line: 2, baseType: !12, size: 64)
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!13 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !9, file: !3, line: 3, baseType: !14, size: 64, offset: 64)
!14 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!15 = !DIDerivedType(tag: DW_TAG_member, name: "name", scope: !9, file: !3, line: 4, baseType: !16, size: 64, offset: 128)
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 64, elements: !17)
!17 = !{!18}
!18 = !DISubrange(count: 8)
!19 = !{i32 7, !"Dwarf Version", i32 5}
!20 = !{i32 2, !"Debug Info Version", i32 3}
!21 = !{i32 1, !"wchar_size", i32 4}
!22 = !{i32 7, !"PIC Level", i32 2}
!23 = !{i32 7, !"PIE Level", i32 2}
!24 = !{i32 7, !"uwtable", i32 1}
!25 = distinct !DISubprogram(name: "total", scope: !3, file: !3, line: 11, type: !26, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !29)
!26 = !DISubroutineType(types: !27)
!27 = !{!14, !9, !28}
!28 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!29 = !{!30, !31, !32, !33}
!30 = !DILocalVariable(name: "first", arg: 1, scope: !25, file: !3, line: 11, type: !9)
!31 = !DILocalVariable(name: "count", arg: 2, scope: !25, file: !3, line: 11, type: !28)
!32 = !DILocalVariable(name: "sum", scope: !25, file: !3, line: 12, type: !14)
!33 = !DILocalVariable(name: "at", scope: !34, file: !3, line: 13, type: !12)
!34 = distinct !DILexicalBlock(scope: !25, file: !3, line: 13, column: 3)
!35 = !DILocation(line: 11, column: 26, scope: !25)
!36 = !DILocation(line: 0, scope: !25)
!37 = !DILocation(line: 0, scope: !34)
!38 = !DILocation(line: 13, column: 42, scope: !39)
!39 = distinct !DILexicalBlock(scope: !34, file: !3, line: 13, column: 3)
!40 = !DILocation(line: 13, column: 3, scope: !34)
!41 = !DILocation(line: 14, column: 3, scope: !25)
!42 = !DILocation(line: 15, column: 3, scope: !25)
!43 = !DILocation(line: 13, column: 39, scope: !39)
!44 = !DILocation(line: 13, column: 73, scope: !39)
!45 = !{!46, !50, i64 8}
!46 = !{!"node", !47, i64 0, !50, i64 8, !48, i64 16}
!47 = !{!"any pointer", !48, i64 0}
!48 = !{!"omnipotent char", !49, i64 0}
!49 = !{!"Simple C/C++ TBAA"}
!50 = !{!"double", !48, i64 0}
!51 = !DILocation(line: 13, column: 66, scope: !39)
!52 = !DILocation(line: 13, column: 56, scope: !39)
!53 = !{!46, !47, i64 0}
!54 = distinct !{!54, !40, !55, !56, !57}
!55 = !DILocation(line: 13, column: 73, scope: !34)
!56 = !{!"llvm.loop.mustprogress"}
!57 = !{!"llvm.loop.unroll.disable"}
!58 = !DISubprogram(name: "report", scope: !3, file: !3, line: 9, type: !59, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !63)
!59 = !DISubroutineType(types: !60)
!60 = !{!28, !61, null}
!61 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !62, size: 64)
!62 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!63 = !{}
