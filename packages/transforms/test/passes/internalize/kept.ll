; RUN: wyrm opt -S -passes=internalize %s | FileCheck %s
; CHECK: $pair = comdat nodeduplicate
; CHECK: $main = comdat any
; CHECK-NOT: comdat any
$main = comdat any
$pair = comdat any
$alone = comdat any

; CHECK: @llvm.used = appending global
; CHECK: @listed = global
; CHECK: @plain = internal global i8 0{{$}}
; CHECK: @outside = external global
; CHECK: @loaded = externally_initialized global
; CHECK: @with_main = linkonce_odr global
; CHECK: @pair = internal global i8 0, comdat
; CHECK: @alone = internal global i8 0{{$}}
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@listed = global i8 0
@plain = hidden global i8 0
@outside = external global i8
@loaded = externally_initialized global i8 0
@with_main = linkonce_odr global i8 0, comdat($main)
@pair = linkonce_odr global i8 0, comdat
@alone = linkonce_odr global i8 0, comdat

; CHECK: define internal void @second() comdat($pair)
; CHECK: define available_externally void @elsewhere(
; CHECK: define void @main(
define linkonce_odr void @second() comdat($pair) { ret void }
define available_externally void @elsewhere() { ret void }
define void @main() comdat { ret void }
