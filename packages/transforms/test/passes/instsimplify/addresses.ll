; RUN: wyrm opt -S -passes=instsimplify %s | FileCheck %s
@a = global [2 x i32] zeroinitializer
@b = global i32 0
@absent = extern_weak global i32

declare void @use(...)

; CHECK-LABEL: define void @folded(
; CHECK:         @use(i1 false, i1 true, i1 false, i1 true, i64 8, i1 true, i64 0)
define void @folded(ptr %p, ptr nonnull %q) {
  %slot = alloca i32, align 8
  %globals = icmp eq ptr getelementptr (i8, ptr @a, i64 4), @b
  %local = icmp ne ptr %slot, @b
  %null = icmp eq ptr null, %q
  %end = getelementptr inbounds i32, ptr %p, i64 2
  %order = icmp ult ptr %p, %end
  %to = ptrtoint ptr %end to i64
  %from = ptrtoint ptr %p to i64
  %distance = sub i64 %to, %from
  %around = getelementptr i32, ptr %p, i64 u0x4000000000000000
  %wrapped = icmp eq ptr %around, %p
  %address = ptrtoint ptr %slot to i64
  %low = and i64 %address, 7
  call void (...) @use(i1 %globals, i1 %local, i1 %null, i1 %order, i64 %distance, i1 %wrapped, i64 %low)
  ret void
}

; CHECK-LABEL: define void @kept(
; CHECK:         @use(i1 %adjacent, i1 %weak, i1 %order, i1 %null, ptr %either, ptr %back)
define void @kept(ptr %p, ptr %q) null_pointer_is_valid {
  %slot = alloca i32
  %adjacent = icmp eq ptr getelementptr (i8, ptr @a, i64 8), @b
  %weak = icmp eq ptr @absent, null
  %end = getelementptr i32, ptr %p, i64 2
  %order = icmp ult ptr %p, %end
  %null = icmp eq ptr %slot, null
  %same = icmp eq ptr %p, %q
  %either = select i1 %same, ptr %p, ptr %q
  %address = ptrtoint ptr %p to i64
  %back = inttoptr i64 %address to ptr
  call void (...) @use(i1 %adjacent, i1 %weak, i1 %order, i1 %null, ptr %either, ptr %back)
  ret void
}
