; Computed gotos, decided branches, tail calls, the stack and empty inline assembly.
@labels = constant [3 x ptr] [ptr blockaddress(@machine, %double), ptr blockaddress(@machine, %bump), ptr blockaddress(@machine, %stop)]
@offsets = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@machine, %stop) to i64), i64 ptrtoint (ptr blockaddress(@machine, %bump) to i64)) to i32)]
@script = constant [5 x i8] c"\00\01\00\00\02"
@counter = thread_local global [2 x i64] [i64 5, i64 6]
@relative = constant [2 x i32] [i32 0, i32 trunc (i64 sub (i64 ptrtoint (ptr @script to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]

define i64 @machine(i64 %start) {
entry:
  br label %next
next:
  %pc = phi i64 [0, %entry], [%after, %double], [%after, %bump]
  %x = phi i64 [%start, %entry], [%doubled, %double], [%bumped, %bump]
  %after = add i64 %pc, 1
  %at = getelementptr i8, ptr @script, i64 %pc
  %code = load i8, ptr %at
  %slot = getelementptr ptr, ptr @labels, i8 %code
  %to = load ptr, ptr %slot
  indirectbr ptr %to, [label %double, label %bump, label %stop]
double:
  %doubled = shl i64 %x, 1
  br label %next
bump:
  %bumped = add i64 %x, 1
  %offset = load i32, ptr @offsets
  %far = getelementptr i8, ptr blockaddress(@machine, %bump), i32 %offset
  %large = icmp ugt i64 %x, 100
  br i1 %large, label %leave, label %next
leave:
  indirectbr ptr %far, [label %stop, label %never]
never:
  ret i64 -2
stop:
  %r = phi i64 [%x, %next], [-1, %leave]
  ret i64 %r
}

declare void @nowhere()

define i64 @decided(i64 %x) {
  %known = call i1 @llvm.is.constant.i64(i64 %x)
  br i1 %known, label %missing, label %plain
missing:
  call void @nowhere()
  br label %plain
plain:
  %r = phi i64 [1, %missing], [%x, %0]
  ret i64 %r
}

; Too many results for registers, handed on from call to call.
define [6 x i64] @count(i64 %n, i64 %sum) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i64 %n, 1
  %next = add i64 %sum, %n
  %r = tail call [6 x i64] @count(i64 %m, i64 %next)
  ret [6 x i64] %r
end:
  %all = insertvalue [6 x i64] zeroinitializer, i64 %sum, 5
  ret [6 x i64] %all
}

define signext i8 @deep(i32 %n, i8 signext %x) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i32 %n, 1
  %y = add i8 %x, 3
  %r = musttail call signext i8 @deep(i32 %m, i8 signext %y)
  ret i8 %r
end:
  ret i8 %x
}

define i64 @growing(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%j, %loop]
  %bad = phi i64 [0, %entry], [%worse, %loop]
  %mark = call ptr @llvm.stacksave()
  %p = alloca [100 x i8], i32 %i, align 64
  store volatile i8 1, ptr %p
  %bits = ptrtoint ptr %p to i64
  %low = and i64 %bits, 63
  %worse = or i64 %bad, %low
  call void @llvm.stackrestore(ptr %mark)
  %j = add i32 %i, 1
  %again = icmp ult i32 %j, %n
  br i1 %again, label %loop, label %end
end:
  ret i64 %worse
}

define i1 @returns_here() noinline {
  %slot = call ptr @llvm.addressofreturnaddress()
  %stored = load ptr, ptr %slot
  %asked = call ptr @llvm.returnaddress(i32 0)
  %same = icmp eq ptr %stored, %asked
  ret i1 %same
}

define void @test() {
  %a = call i64 @machine(i64 3)
  call void (...) @show(i64 %a)
  %b = call i64 @machine(i64 300)
  call void (...) @show(i64 %b)
  %c = call i64 @decided(i64 9)
  call void (...) @show(i64 %c)
  %all = call [6 x i64] @count(i64 100, i64 0)
  %d = extractvalue [6 x i64] %all, 5
  call void (...) @show(i64 %d)
  %e = call signext i8 @deep(i32 3000001, i8 signext 0)
  call void (...) @show(i8 %e)
  %f = call i64 @growing(i32 2000)
  call void (...) @show(i64 %f)
  %g = call i1 @returns_here()
  call void (...) @show(i1 %g)

  %own = call ptr @llvm.threadlocal.address(ptr @counter)
  %h = load [2 x i64], ptr %own
  %h1 = extractvalue [2 x i64] %h, 0
  call void (...) @show(i64 %h1)
  %i = load i64, ptr getelementptr (i8, ptr @counter, i64 8)
  call void (...) @show(i64 %i)
  %script = call ptr @llvm.load.relative.i32(ptr @relative, i32 4)
  %j = load i40, ptr %script, align 1
  call void (...) @show(i40 %j)
  %masked = call ptr @llvm.ptrmask(ptr inttoptr (i64 4660 to ptr), i64 -16)
  %k = ptrtoint ptr %masked to i64
  call void (...) @show(i64 %k)

  %pair = call {i64, double} asm sideeffect "", "=r,=x,0,1,~{memory}"(i64 %a, double 2.5)
  %l = extractvalue {i64, double} %pair, 0
  %m = extractvalue {i64, double} %pair, 1
  call void (...) @show(i64 %l)
  call void (...) @show(double %m)
  %table = alloca [200 x i8]
  %entry = getelementptr i8, ptr %table, i64 99
  store volatile i16 -1, ptr %entry, align 1
  store [100 x i8] zeroinitializer, ptr %table
  %edge = load i16, ptr %entry, align 1
  call void (...) @show(i16 %edge)
  %cell = alloca i64
  call void asm sideeffect "/* kept */", "=*r,0"(ptr elementtype(i64) %cell, i64 77)
  %n = load i64, ptr %cell
  call void (...) @show(i64 %n)
  ret void
}
