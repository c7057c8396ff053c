; Type names are aliases, which may come late and be recursive.
target datalayout = "e-p:64:64:64-i64:64:64-f80:128:128-s0:64:64-n8:16:32:64"
deplibs = [ "c" ]

%link = type { %count, \2* }
%pair = type { i32, i32 }
%point = type { i32, i32 }
%count = type i32

@last = internal global %link { i32 5, %link* null }
@first = linker_private global %link { i32 2, %link* @last }

define internal i32 @sum(%pair %p) nounwind readnone {
  %a = extractvalue %point %p, 0
  %b = extractvalue %pair %p, 1
  %c = add nsw i32 %a, %b
  ret i32 %c
}

define i32 @main() nounwind {
entry:
  %slot = getelementptr inbounds %link* @first, i32 0, i32 1
  %next = volatile load %link** %slot, align 8
  %at = getelementptr %link* %next, i32 0, i32 0
  %n = load %count* %at, !tbaa !0
  %p = insertvalue %point { i32 1, i32 undef }, i32 %n, 1
  %total = call i32 @sum(%point %p)
  %bits = call i32 @llvm.ctlz.i32(i32 %total)
  %wrong = icmp ne i32 %bits, 29
  br i1 %wrong, label %"1", label %"2"
1:
  ret i32 1
2:
  ret i32 0
}

declare i32 @llvm.ctlz.i32(i32) nounwind readnone

!0 = metadata !{metadata !"int", metadata !1}
!1 = metadata !{metadata !"root", null}
