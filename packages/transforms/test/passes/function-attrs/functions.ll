; RUN: wyrm opt -S -passes=function-attrs %s | FileCheck %s
@counter = global i32 0

; CHECK: define i32 @local({{.*}}) [[PURE:#[0-9]+]]
define i32 @local(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = call i32 @get(ptr %slot)
  ret i32 %v
}

; CHECK: define i32 @get({{.*}}) [[GET:#[0-9]+]]
define i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; The inner call turns a write to an argument into one to a global.
; CHECK: define void @recursive({{.*}}) [[RECURSIVE:#[0-9]+]]
define void @recursive(ptr %p, i1 %c) {
  store i32 0, ptr %p
  br i1 %c, label %again, label %done
again:
  call void @recursive(ptr @counter, i1 false)
  br label %done
done:
  ret void
}

; CHECK: define void @spins() [[SPINS:#[0-9]+]]
define void @spins() {
  br label %loop
loop:
  br label %loop
}

; CHECK: define void @publishes({{.*}}) [[PUBLISHES:#[0-9]+]]
define void @publishes(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

; CHECK: define linkonce_odr void @replaceable() {
define linkonce_odr void @replaceable() {
  ret void
}

; CHECK: define void @calls_replaceable() {
define void @calls_replaceable() {
  call void @replaceable()
  ret void
}

; CHECK: define void @ping() {
define void @ping() {
  call void @pong()
  ret void
}

define void @pong() noinline optnone {
  call void @ping()
  store i32 0, ptr @counter
  ret void
}

; CHECK: define void @catches() [[CATCHES:#[0-9]+]] personality
define void @catches() personality ptr @ping {
  invoke void @ping() to label %done unwind label %handler
handler:
  %pad = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK-DAG: [[PURE]] = { nofree norecurse nosync nounwind willreturn memory(none) }
; CHECK-DAG: [[GET]] = { nofree norecurse nosync nounwind willreturn memory(argmem: read) }
; CHECK-DAG: [[RECURSIVE]] = { nofree nosync nounwind memory(write, inaccessiblemem: none, target_mem0: none, target_mem1: none) }
; CHECK-DAG: [[SPINS]] = { nofree norecurse noreturn nosync nounwind memory(none) }
; CHECK-DAG: [[PUBLISHES]] = { nofree norecurse nounwind willreturn }
; CHECK-DAG: [[CATCHES]] = { nounwind }
