; A toy runtime for loop.ll, compiled apart from it as a real one is. The program's argument is the number of cells.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@nursery_top = global ptr null
@nursery_limit = global ptr null
@halves = global [2 x [8192 x i8]] zeroinitializer, align 16
@half = global i64 0
@cards = global [256 x i8] zeroinitializer
@format = constant [5 x i8] c"%ld\0A\00"

declare void @fill(ptr, ptr, i64)
declare i64 @report(ptr, i64)
declare i32 @printf(ptr, ...)
declare i64 @atol(ptr)

; Only the latest cell is ever alive, so the other half is free.
define ptr @allocate_slow(i64 %size) {
  %old = load i64, ptr @half
  %new = xor i64 %old, 1
  store i64 %new, ptr @half
  %start = getelementptr [8192 x i8], ptr @halves, i64 %new
  %top = getelementptr i8, ptr %start, i64 %size
  %limit = getelementptr i8, ptr %start, i64 8192
  store ptr %top, ptr @nursery_top
  store ptr %limit, ptr @nursery_limit
  ret ptr %start
}

define void @write_barrier(ptr %object) {
  %address = ptrtoint ptr %object to i64
  %page = lshr i64 %address, 9
  %index = and i64 %page, 255
  %card = getelementptr i8, ptr @cards, i64 %index
  store i8 1, ptr %card
  ret void
}

define void @print_total(ptr %box) {
  %field = getelementptr i8, ptr %box, i64 8
  %total = load i64, ptr %field
  call i32 (ptr, ...) @printf(ptr @format, i64 %total)
  ret void
}

define i32 @main(i32 %count, ptr %arguments) {
  %box = alloca { ptr, i64 }
  %scale = alloca { i64, i64 }
  store { ptr, i64 } zeroinitializer, ptr %box
  store { i64, i64 } { i64 1000000000007, i64 13 }, ptr %scale
  %slot = getelementptr ptr, ptr %arguments, i64 1
  %argument = load ptr, ptr %slot
  %n = call i64 @atol(ptr %argument)
  call void @fill(ptr %box, ptr %scale, i64 %n)
  %field = getelementptr i8, ptr %box, i64 8
  %total = load i64, ptr %field
  %printed = call i64 @report(ptr %box, i64 %total)
  %isWrong = icmp ne i64 %printed, %total
  %status = zext i1 %isWrong to i32
  ret i32 %status
}
