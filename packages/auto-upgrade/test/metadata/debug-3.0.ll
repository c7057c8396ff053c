; The layout of LLVM 3.0: files follow names, and the lists of a unit are wrapped in one more tuple.
@count = global i32 0

define i32 @sum(i32* %items) {
entry:
  call void @llvm.dbg.value(metadata !{i32* %items}, i64 0, metadata !20), !dbg !30
  call void @llvm.dbg.value(metadata !{i32 7}, i64 0, metadata !21), !dbg !31
  %first = load i32* %items, !dbg !32
  ret i32 %first, !dbg !31
}

declare void @llvm.dbg.value(metadata, i64, metadata)

!llvm.dbg.cu = !{!0}
!0 = metadata !{i32 720913, i32 0, i32 12, metadata !"sum.c", metadata !"/src", metadata !"cc", i1 true, i1 true, metadata !"", i32 0, metadata !1, metadata !1, metadata !3, metadata !5}
!1 = metadata !{metadata !2}
!2 = metadata !{i32 0}
!3 = metadata !{metadata !4}
!4 = metadata !{metadata !8, metadata !9}
!5 = metadata !{metadata !6}
!6 = metadata !{metadata !18}
!7 = metadata !{i32 720937, metadata !"sum.c", metadata !"/src", null}
!8 = metadata !{i32 720942, i32 0, metadata !7, metadata !"sum", metadata !"sum", metadata !"", metadata !7, i32 5, metadata !10, i1 false, i1 true, i32 0, i32 0, i32 0, i32 256, i1 true, i32 (i32*)* @sum, null, null, metadata !1}
!9 = metadata !{i32 720942, i32 0, metadata !7, metadata !"head", metadata !"head", metadata !"", metadata !7, i32 2, metadata !10, i1 true, i1 true, i32 0, i32 0, i32 0, i32 256, i1 true, null, null, null, metadata !1}
!10 = metadata !{i32 720917, i32 0, metadata !"", i32 0, i32 0, i64 0, i64 0, i32 0, i32 0, i32 0, metadata !11, i32 0, i32 0}
!11 = metadata !{metadata !12, metadata !13}
!12 = metadata !{i32 720932, null, metadata !"int", null, i32 0, i64 32, i64 32, i64 0, i32 0, i32 5}
!13 = metadata !{i32 720911, null, metadata !"", null, i32 0, i64 64, i64 64, i64 0, i32 0, metadata !14}
!14 = metadata !{i32 720915, null, metadata !"list", metadata !7, i32 1, i64 128, i64 64, i32 0, i32 0, null, metadata !15, i32 0, i32 0}
!15 = metadata !{metadata !16, metadata !17}
!16 = metadata !{i32 720909, metadata !14, metadata !"cells", metadata !7, i32 1, i64 64, i64 32, i64 0, i32 0, metadata !22}
!17 = metadata !{i32 720909, metadata !14, metadata !"next", metadata !7, i32 1, i64 64, i64 64, i64 64, i32 0, metadata !13}
!18 = metadata !{i32 720948, i32 0, null, metadata !"count", metadata !"count", metadata !"", metadata !7, i32 4, metadata !12, i32 0, i32 1, i32* @count}
!19 = metadata !{i32 720907, metadata !8, i32 5, i32 20, metadata !7, i32 0}
!20 = metadata !{i32 721153, metadata !8, metadata !"items", metadata !7, i32 16777221, metadata !13, i32 0, i32 0}
!21 = metadata !{i32 721152, metadata !19, metadata !"seven", metadata !7, i32 6, metadata !12, i32 0, i32 0}
!22 = metadata !{i32 720897, null, metadata !"", null, i32 0, i64 64, i64 32, i32 0, i32 0, metadata !12, metadata !23, i32 0, i32 0}
!23 = metadata !{metadata !24}
!24 = metadata !{i32 720929, i64 0, i64 1}
!30 = metadata !{i32 5, i32 9, metadata !8, null}
!31 = metadata !{i32 7, i32 3, metadata !19, null}
!32 = metadata !{i32 3, i32 1, metadata !9, metadata !31}
