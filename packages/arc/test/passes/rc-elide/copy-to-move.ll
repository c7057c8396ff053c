; RUN: wyrm opt -S -passes=rc-verify,rc-elide %s | FileCheck %s
; E4. The copy is still held at the destroy.
; CHECK-LABEL: define {{.*}} @held(
; CHECK-NOT:     @rc.
; CHECK:         ret ptr %x
define "rc.owned" ptr @held(ptr "rc.owned" %x) {
  %c = call ptr @rc.copy(ptr %x)
  fence seq_cst
  call void @rc.destroy(ptr %x)
  ret ptr %c
}

define internal void @spend(ptr "rc.owned" %object) nounwind optnone noinline {
  call void @rc.destroy(ptr %object)
  call i32 (ptr, ...) @printf(ptr @format, i64 0)
  ret void
}

; The drop prints, so it may not come before the rest of @spend.
; CHECK-LABEL: define {{.*}} @loud(
; CHECK-NEXT:    nonshared_acquire(ptr %x)
define internal void @loud(ptr "rc.owned" %x) nounwind {
  %c = call ptr @rc.copy(ptr %x)
  call void @spend(ptr "rc.owned" %c)
  call void @rc.destroy(ptr %x)
  ret void
}

define internal void @spendQuiet(ptr "rc.owned" %object) nounwind optnone noinline {
  call void @rc.destroy(ptr %object)
  ret void
}

; The other path gets a destroy of its own.
; CHECK-LABEL: define {{.*}} @quiet(
; CHECK-NOT:     @rc.
; CHECK:         br i1
; CHECK-NEXT:    {{^$}}
; CHECK-NEXT:    spend:
; CHECK-NEXT:    @spendQuiet(ptr %x)
; CHECK:         nonshared_release(ptr %x)
; CHECK-NEXT:    br label %end
; CHECK:         end:
; CHECK-NEXT:    ret void
define internal void @quiet(ptr "rc.owned" %x, i1 %spends) nounwind {
entry:
  br i1 %spends, label %spend, label %end
spend:
  %c = call ptr @rc.copy(ptr %x)
  call void @spendQuiet(ptr "rc.owned" %c)
  br label %end
end:
  call void @rc.destroy(ptr %x)
  ret void
}

; An unowned pointer that was read from it is used later.
; CHECK-LABEL: define {{.*}} @quietButRead(
; CHECK:         nonshared_acquire(ptr %x)
define internal void @quietButRead(ptr "rc.owned" %x) nounwind {
  %slot = getelementptr i8, ptr %x, i64 24
  %next = load ptr, ptr %slot
  %c = call ptr @rc.copy(ptr %x)
  call void @spendQuiet(ptr "rc.owned" %c)
  call void @show(ptr %next)
  call void @rc.destroy(ptr %x)
  ret void
}

define internal void @showThrough(ptr %cell) nounwind {
  %object = load ptr, ptr %cell
  call void @show(ptr %object)
  ret void
}

; So is one that a callee finds in memory.
; CHECK-LABEL: define {{.*}} @quietButKnown(
; CHECK:         nonshared_acquire(ptr %x)
define internal void @quietButKnown(ptr "rc.owned" %x) nounwind {
  %cell = alloca [2 x ptr]
  store volatile ptr %x, ptr %cell
  %c = call ptr @rc.copy(ptr %x)
  call void @spendQuiet(ptr "rc.owned" %c)
  call void @showThrough(ptr %cell)
  call void @rc.destroy(ptr %x)
  ret void
}

define i32 @main() {
  %a = call "rc.owned" ptr @newLoud(i64 1, ptr "rc.owned" null)
  call void @loud(ptr "rc.owned" %a)
  %b = call "rc.owned" ptr @newQuiet(i64 2, ptr "rc.owned" null)
  call void @quiet(ptr "rc.owned" %b, i1 true)
  %c = call "rc.owned" ptr @newQuiet(i64 3, ptr "rc.owned" null)
  call void @quiet(ptr "rc.owned" %c, i1 false)
  %d = call "rc.owned" ptr @newQuiet(i64 4, ptr "rc.owned" null)
  %e = call "rc.owned" ptr @newQuiet(i64 5, ptr "rc.owned" %d)
  call void @quietButRead(ptr "rc.owned" %e)
  %f = call "rc.owned" ptr @newQuiet(i64 6, ptr "rc.owned" null)
  call void @quietButKnown(ptr "rc.owned" %f)
  ret i32 0
}

define internal "rc.owned" ptr @newQuiet(i64 %number, ptr "rc.owned" %next) nounwind {
  %storage = call ptr @rc.alloc(ptr @Quiet, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %object = call ptr @rc.adopt(ptr %fresh)
  %at = getelementptr i8, ptr %object, i64 16
  store i64 %number, ptr %at
  %slot = getelementptr i8, ptr %object, i64 24
  call void @rc.store(ptr %object, ptr %slot, ptr %next)
  ret ptr %object
}

define internal "rc.owned" ptr @newLoud(i64 %number, ptr "rc.owned" %next) nounwind {
  %storage = call ptr @rc.alloc(ptr @Loud, i64 32)
  %fresh = call ptr @rc.cast_untyped_to_nonshared(ptr %storage)
  %object = call ptr @rc.adopt(ptr %fresh)
  %at = getelementptr i8, ptr %object, i64 16
  store i64 %number, ptr %at
  %slot = getelementptr i8, ptr %object, i64 24
  call void @rc.store(ptr %object, ptr %slot, ptr %next)
  ret ptr %object
}

@Quiet = internal constant { ptr, ptr, ptr, i64 } { ptr @dropQuiet, ptr null, ptr null, i64 1 }

define internal void @dropQuiet(ptr %object) nounwind {
  %slot = getelementptr i8, ptr %object, i64 24
  %field = call ptr @rc.take(ptr %slot)
  call void @rc.destroy(ptr %field)
  ret void
}

@Loud = internal constant { ptr, ptr, ptr, i64 } { ptr @dropLoud, ptr null, ptr null, i64 0 }

define internal void @dropLoud(ptr %object) nounwind {
  call void @show(ptr %object)
  %slot = getelementptr i8, ptr %object, i64 24
  %field = call ptr @rc.take(ptr %slot)
  call void @rc.destroy(ptr %field)
  ret void
}

@format = private constant [5 x i8] c"%ld\0A\00"

define internal void @show(ptr %object) nounwind {
  %at = getelementptr i8, ptr %object, i64 16
  %number = load i64, ptr %at
  call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  ret void
}

declare ptr @rc.alloc(ptr, i64) nounwind
declare ptr @rc.cast_untyped_to_nonshared(ptr) nounwind
declare ptr @rc.copy(ptr) nounwind
declare ptr @rc.take(ptr) nounwind
declare ptr @rc.adopt(ptr) nounwind
declare void @rc.store(ptr, ptr, ptr) nounwind
declare void @rc.destroy(ptr) nounwind
declare i32 @printf(ptr, ...) nounwind
