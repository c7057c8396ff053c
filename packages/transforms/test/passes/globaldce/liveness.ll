; RUN: wyrm opt -S -passes=globaldce %s | FileCheck %s --implicit-check-not=dead
$group = comdat any
$dead_group = comdat any

; CHECK: @llvm.used =
; CHECK: @listed =
; CHECK: @partner =
; CHECK: @anchor =
; CHECK: @tied =
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@listed = internal global i8 0
@partner = linkonce_odr global i8 0, comdat($group)
@anchor = internal global i8 0
@tied = global i8 0, !associated !0
@dead_table = internal global ptr @dead_a
@dead_member = linkonce_odr global i8 0, comdat($dead_group)

; CHECK: @exported = alias
@exported = alias void (), ptr @aliased
@dead_alias = internal alias void (), ptr @aliased

; CHECK: define internal void @aliased(
define internal void @aliased() {
  call void @group()
  ret void
}
; CHECK: define linkonce_odr void @group(
define linkonce_odr void @group() comdat { ret void }
; CHECK: define weak_odr void @weak(
define weak_odr void @weak() { ret void }

define internal void @dead_a() {
  call void @dead_b()
  ret void
}
define available_externally void @dead_b() {
  call void @dead_a()
  call void @dead_declaration()
  ret void
}
declare void @dead_declaration()

; CHECK: !{null, ptr @weak}
!notes = !{!1}
!0 = !{ptr @anchor}
!1 = !{ptr @dead_a, ptr @weak}
