; The layout of LLVM 3.6: numbers and names are packed into a header string.
@count = global i32 0

define i32 @sum(i32* %items) {
entry:
  call void @llvm.dbg.value(metadata i32* %items, i64 0, metadata !20, metadata !25), !dbg !30
  call void @llvm.dbg.value(metadata i32 7, i64 0, metadata !21, metadata !25), !dbg !31
  %first = load i32* %items, !dbg !32
  ret i32 %first, !dbg !31
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!33}
!0 = !{!"0x11\0012\00cc\001\00\000\00\001", !1, !2, !3, !4, !6, !2}
!1 = !{!"sum.c", !"/src"}
!2 = !{}
!3 = !{!14}
!4 = !{!8, !9}
!6 = !{!18}
!7 = !{!"0x29", !1}
!8 = !{!"0x2e\00sum\00sum\00\005\000\001\000\000\00256\001\005", !1, !7, !10, null, i32 (i32*)* @sum, null, null, !2}
!9 = !{!"0x2e\00head\00head\00\002\001\001\000\000\00256\001\002", !1, !7, !10, null, null, null, null, !2}
!10 = !{!"0x15\00\000\000\000\000\000\000", null, null, null, !11, null, null, null}
!11 = !{!12, !13}
!12 = !{!"0x24\00int\000\0032\0032\000\000\005", null, null}
!13 = !{!"0xf\00\000\0064\0064\000\000", null, null, !"_ZTS4list"}
!14 = !{!"0x13\00list\001\00128\0064\000\000\000", !1, null, null, !15, null, null, !"_ZTS4list"}
!15 = !{!16, !17}
!16 = !{!"0xd\00cells\001\0064\0032\000\000", !1, !"_ZTS4list", !22}
!17 = !{!"0xd\00next\001\0064\0064\0064\000", !1, !"_ZTS4list", !13}
!18 = !{!"0x34\00count\00count\00\004\000\001", null, !7, !12, i32* @count, null}
!19 = !{!"0xb\005\0020\000", !1, !8}
!20 = !{!"0x101\00items\0016777221\000", !8, !7, !13}
!21 = !{!"0x100\00seven\006\000", !19, !7, !12}
!22 = !{!"0x1\00\000\0064\0032\000\000\000", null, null, !12, !23, null, null, null}
!23 = !{!24}
!24 = !{!"0x21\000\002"}
!25 = !{!"0x102"}
!30 = !MDLocation(line: 5, column: 9, scope: !8)
!31 = !MDLocation(line: 7, column: 3, scope: !19)
!32 = !MDLocation(line: 3, column: 1, scope: !9, inlinedAt: !31)
!33 = !{i32 2, !"Debug Info Version", i32 2}
