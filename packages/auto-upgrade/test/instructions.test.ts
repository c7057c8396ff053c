import { testChange, testProgram } from "./upgrading.ts";

const unaligned = `
  target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
  target triple = "x86_64-unknown-linux-gnu"
  define void @f(i128* %p, i16* %q) {
    %slot = alloca { i8 }
    %n = load i128* %p
    store i16 0, i16* %q
    %old = atomicrmw add i128* %p, i128 1 monotonic
    ret void
  }`;

testChange("a missing alignment comes from the old layout", {
  rule: "explicit-alignments",
  before: unaligned,
  after: `
    %slot = alloca { i8 }, align 8
    %n = load i128, ptr %p, align 8
    store i16 0, ptr %q, align 2
    %old = atomicrmw add ptr %p, i128 1 monotonic, align 16`,
});

testChange("under likeLlvm it comes from the new one", {
  likeLlvm: true,
  before: unaligned,
  after: "%n = load i128, ptr %p, align 16",
});

testChange("cmpxchg gets a failure ordering and gives a pair", {
  rule: "cmpxchg-result-pair",
  before: `
    define i16 @f(i16* %p) {
      %a = cmpxchg volatile i16* %p, i16 0, i16 1 acq_rel
      %b = cmpxchg i16* %p, i16 %a, i16 2 singlethread release
      ret i16 %b
    }`,
  after: `
    %1 = cmpxchg volatile ptr %p, i16 0, i16 1 acq_rel acquire, align 2
    %a = extractvalue { i16, i1 } %1, 0
    %2 = cmpxchg ptr %p, i16 %a, i16 2 syncscope("singlethread") release monotonic, align 2
    %b = extractvalue { i16, i1 } %2, 0
    ret i16 %b`,
});

testProgram(
  "an old cmpxchg gives the value that it found",
  `@word = global i32 12
  define i32 @main() {
    %won = cmpxchg i32* @word, i32 12, i32 30 seq_cst
    %lost = cmpxchg i32* @word, i32 12, i32 0 acquire
    %sum = add i32 %won, %lost
    ret i32 %sum
  }`,
);

testChange("indirect operands of inline assembly get their element types", {
  rule: "asm-elementtype",
  before: `
    define i32 @f(i8** %out, i16* %plain, i64* %in) {
      %n = call i32 asm "", "=r,=*m,r,*m,~{memory}"(i8** %out, i16* %plain, i64* %in)
      ret i32 %n
    }`,
  after: `%n = call i32 asm "", "=r,=*m,r,*m,~{memory}"(ptr elementtype(ptr) %out, ptr %plain, ptr elementtype(i64) %in)`,
});

testChange("callbr takes its labels from constraints, in the order of the old arguments", {
  rule: "callbr-label-constraints",
  before: `
    define void @f(i32* %p) {
      callbr void asm "", "i,X,X,*m,~{flags}"(i8* blockaddress(@f, %a), i8* blockaddress(@f, %b), i8* blockaddress(@f, %a), i32* %p)
        to label %next [label %a, label %b]
    next:
      ret void
    a:
      ret void
    b:
      ret void
    }`,
  after: `
    callbr void asm "", "i,!X,!X,*m,~{flags}"(ptr blockaddress(@f, %a), ptr elementtype(i32) %p)
    to label %next [label %b, label %a]`,
});

testChange("the Objective-C marker gets a comment that assemblers accept", {
  rule: "objc-marker-comment",
  before: String.raw`
    define void @f() {
      call void asm sideeffect "mov\09fp, fp\09\09# marker for objc_retainAutoreleaseReturnValue", ""()
      ret void
    }`,
  after: String.raw`call void asm sideeffect "mov\09fp, fp\09\09; marker for objc_retainAutoreleaseReturnValue", ""()`,
});

testChange("an attached call with no operand is dropped", {
  rule: "empty-attached-call",
  before: `
    declare i8* @make()
    define void @f() {
      %p = call i8* @make() [ "clang.arc.attachedcall"(), "other"() ]
      ret void
    }`,
  after: '%p = call ptr @make() [ "other"() ]',
});
