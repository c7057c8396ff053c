; RUN: wyrm opt -S -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: define i32 @constants_gather(
; CHECK-NEXT:    %b = add nsw i32 %x, -2
; CHECK-NEXT:    ret i32 %b
define i32 @constants_gather(i32 %x) {
  %a = add nsw i32 3, %x
  %b = sub nsw i32 %a, 5
  ret i32 %b
}

; The sum of the constants wraps, so nsw goes.
; CHECK-LABEL: define i8 @flag_goes(
; CHECK-NEXT:    %b = add i8 %x, -56
define i8 @flag_goes(i8 %x) {
  %a = add nsw i8 %x, 100
  %b = add nsw i8 %a, 100
  ret i8 %b
}

; A signed division rounds towards zero, so it stays unless it is exact.
; CHECK-LABEL: define i32 @strength(
; CHECK-NEXT:    %a = shl nuw i32 %x, 3
; CHECK-NEXT:    %b = and i32 %y, 15
; CHECK-NEXT:    %c = ashr exact i32 %z, 2
; CHECK-NEXT:    %d = sdiv i32 %z, 4
define i32 @strength(i32 %x, i32 %y, i32 %z) {
  %a = mul nuw i32 %x, 8
  %b = urem i32 %y, 16
  %c = sdiv exact i32 %z, 4
  %d = sdiv i32 %z, 4
  %r = call i32 (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret i32 %r
}

; CHECK-LABEL: define i8 @promoted(
; CHECK-NEXT:    [[SUM:%.*]] = add i8 %x, %y
; CHECK-NEXT:    %r = mul i8 [[SUM]], 3
; CHECK-NEXT:    ret i8 %r
define i8 @promoted(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = sext i8 %y to i32
  %c = add nsw i32 %a, %b
  %d = mul nsw i32 %c, 3
  %r = trunc i32 %d to i8
  ret i8 %r
}

; The carry is shifted in, so the sum stays wide.
; CHECK-LABEL: define i8 @average(
; CHECK:         add i32
; CHECK-NEXT:    lshr i32
define i8 @average(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %c = add i32 %a, %b
  %d = lshr i32 %c, 1
  %r = trunc i32 %d to i8
  ret i8 %r
}

; CHECK-LABEL: define i32 @rotate(
; CHECK-NEXT:    %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 7)
define i32 @rotate(i32 %x) {
  %a = shl i32 %x, 7
  %b = lshr i32 %x, 25
  %r = or i32 %b, %a
  ret i32 %r
}

; CHECK-LABEL: define i32 @swap(
; CHECK-NEXT:    %r = call i32 @llvm.bswap.i32(i32 %x)
define i32 @swap(i32 %x) {
  %b0 = shl i32 %x, 24
  %m1 = and i32 %x, 65280
  %b1 = shl i32 %m1, 8
  %s2 = lshr i32 %x, 8
  %b2 = and i32 %s2, 65280
  %b3 = lshr i32 %x, 24
  %o1 = or i32 %b0, %b1
  %o2 = or i32 %o1, %b2
  %r = or i32 %o2, %b3
  ret i32 %r
}

; CHECK-LABEL: define i32 @swap_ends_only(
; CHECK-NOT:     bswap
; CHECK:         ret i32
define i32 @swap_ends_only(i32 %x) {
  %b0 = shl i32 %x, 24
  %middle = and i32 %x, 16776960
  %b3 = lshr i32 %x, 24
  %o = or i32 %b0, %middle
  %r = or i32 %o, %b3
  ret i32 %r
}

; CHECK-LABEL: define i1 @overflow_alone(
; CHECK-NEXT:    %o = icmp ugt i64 %n, 2305843009213693951
define i1 @overflow_alone(i64 %n) {
  %p = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 8, i64 %n)
  %o = extractvalue { i64, i1 } %p, 1
  ret i1 %o
}

; CHECK-LABEL: define i32 @overflow_and_result(
; CHECK-NEXT:    @llvm.sadd.with.overflow.i32(
define i32 @overflow_and_result(i32 %x, i32 %y) {
  %p = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %s = extractvalue { i32, i1 } %p, 0
  %o = extractvalue { i32, i1 } %p, 1
  %r = call i32 (...) @use(i32 %s, i1 %o)
  ret i32 %r
}

declare i32 @use(...)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64) nounwind willreturn memory(none)
