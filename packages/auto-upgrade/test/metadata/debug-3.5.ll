; The layout of LLVM 3.3 to 3.5: a pair of strings for the file comes first, and types may be named by identifier.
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
!llvm.module.flags = !{!33}
!0 = metadata !{i32 786449, metadata !1, i32 12, metadata !"cc", i1 true, metadata !"", i32 0, metadata !2, metadata !3, metadata !4, metadata !6, metadata !2, metadata !"", i32 1}
!1 = metadata !{metadata !"sum.c", metadata !"/src"}
!2 = metadata !{}
!3 = metadata !{metadata !14}
!4 = metadata !{metadata !8, metadata !9}
!6 = metadata !{metadata !18}
!7 = metadata !{i32 786473, metadata !1}
!8 = metadata !{i32 786478, metadata !1, metadata !7, metadata !"sum", metadata !"sum", metadata !"", i32 5, metadata !10, i1 false, i1 true, i32 0, i32 0, null, i32 256, i1 true, i32 (i32*)* @sum, null, null, metadata !2, i32 5}
!9 = metadata !{i32 786478, metadata !1, metadata !7, metadata !"head", metadata !"head", metadata !"", i32 2, metadata !10, i1 true, i1 true, i32 0, i32 0, null, i32 256, i1 true, null, null, null, metadata !2, i32 2}
!10 = metadata !{i32 786453, i32 0, null, metadata !"", i32 0, i64 0, i64 0, i64 0, i32 0, null, metadata !11, i32 0, null, null, null}
!11 = metadata !{metadata !12, metadata !13}
!12 = metadata !{i32 786468, null, null, metadata !"int", i32 0, i64 32, i64 32, i64 0, i32 0, i32 5}
!13 = metadata !{i32 786447, null, null, metadata !"", i32 0, i64 64, i64 64, i64 0, i32 0, metadata !"_ZTS4list"}
!14 = metadata !{i32 786451, metadata !1, null, metadata !"list", i32 1, i64 128, i64 64, i32 0, i32 0, null, metadata !15, i32 0, null, null, metadata !"_ZTS4list"}
!15 = metadata !{metadata !16, metadata !17}
!16 = metadata !{i32 786445, metadata !1, metadata !"_ZTS4list", metadata !"cells", i32 1, i64 64, i64 32, i64 0, i32 0, metadata !22}
!17 = metadata !{i32 786445, metadata !1, metadata !"_ZTS4list", metadata !"next", i32 1, i64 64, i64 64, i64 64, i32 0, metadata !13}
!18 = metadata !{i32 786484, i32 0, null, metadata !"count", metadata !"count", metadata !"", metadata !7, i32 4, metadata !12, i32 0, i32 1, i32* @count, null}
!19 = metadata !{i32 786443, metadata !1, metadata !8, i32 5, i32 20, i32 0, i32 0}
!20 = metadata !{i32 786689, metadata !8, metadata !"items", metadata !7, i32 16777221, metadata !13, i32 0, i32 0}
!21 = metadata !{i32 786688, metadata !19, metadata !"seven", metadata !7, i32 6, metadata !12, i32 0, i32 0}
!22 = metadata !{i32 786433, null, null, metadata !"", i32 0, i64 64, i64 32, i32 0, i32 0, metadata !12, metadata !23, i32 0, null, null, null}
!23 = metadata !{metadata !24}
!24 = metadata !{i32 786465, i64 0, i64 2}
!30 = metadata !{i32 5, i32 9, metadata !8, null}
!31 = metadata !{i32 7, i32 3, metadata !19, null}
!32 = metadata !{i32 3, i32 1, metadata !9, metadata !31}
!33 = metadata !{i32 2, metadata !"Debug Info Version", i32 1}
