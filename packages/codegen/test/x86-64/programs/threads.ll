; Four threads count together in every atomic way, and each alone in every thread-local model.

@general = thread_local global i32 1
@initial = thread_local(initialexec) global i32 2
@local = internal thread_local global i32 3
@added = global i64 0
@swapped = global i16 0
@flipped = global i8 5
@lock = global i32 0
@guarded = global i64 0
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
declare i32 @sched_yield()

define internal i32 @increment(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret i32 %new
}

define internal ptr @work(ptr) {
entry:
  br label %loop
loop:
  atomicrmw add ptr @added, i64 3 monotonic
  atomicrmw xor ptr @flipped, i8 -1 seq_cst
  fence seq_cst
  br label %retry
retry:
  %seen = load atomic i16, ptr @swapped acquire, align 2
  %next = add i16 %seen, 1
  %pair = cmpxchg ptr @swapped, i16 %seen, i16 %next seq_cst monotonic
  %won = extractvalue {i16, i1} %pair, 1
  br i1 %won, label %acquire, label %retry
wait:
  call i32 @sched_yield()
  br label %acquire
acquire:
  %held = atomicrmw xchg ptr @lock, i32 1 acquire
  %isFree = icmp eq i32 %held, 0
  br i1 %isFree, label %inside, label %wait
inside:
  call i32 @increment(ptr @guarded)
  store atomic i32 0, ptr @lock seq_cst, align 4
  %a = call i32 @increment(ptr @general)
  %b = call i32 @increment(ptr @initial)
  %p = call ptr @llvm.threadlocal.address(ptr @local)
  %c = call i32 @increment(ptr %p)
  %done = icmp eq i32 %a, 10001
  br i1 %done, label %end, label %loop
end:
  %sum = add i32 %b, %c
  %wide = zext i32 %sum to i64
  atomicrmw sub ptr @added, i64 %wide monotonic
  ret ptr null
}

define internal void @spawn(i32 %n) {
  %handle = alloca i64
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  call i32 @pthread_create(ptr %handle, ptr null, ptr @work, ptr null)
  %rest = sub i32 %n, 1
  call void @spawn(i32 %rest)
  %thread = load i64, ptr %handle
  call i32 @pthread_join(i64 %thread, ptr null)
  br label %end
end:
  ret void
}

define i32 @main() {
  call void @spawn(i32 4)
  %added = atomicrmw add ptr @added, i64 1 monotonic
  %swapped = load i16, ptr @swapped
  %flipped = load i8, ptr @flipped
  %guarded = load i64, ptr @guarded
  %own = load i32, ptr @general
  %bad1 = icmp ne i64 %added, 39980
  %bad2 = icmp ne i16 %swapped, 40000
  %bad3 = icmp ne i8 %flipped, 5
  %bad4 = icmp ne i64 %guarded, 40000
  %bad5 = icmp ne i32 %own, 1
  %bad12 = or i1 %bad1, %bad2
  %bad34 = or i1 %bad3, %bad4
  %bad14 = or i1 %bad12, %bad34
  %bad = or i1 %bad14, %bad5
  %status = zext i1 %bad to i32
  ret i32 %status
}
