import { expect, test } from "vitest";
import { refusal, testChange, testProgram, upgrade } from "./upgrading.ts";

const runtime = `
  @_ZTIi = external constant i8
  @_ZTIl = external constant i8
  declare i8* @llvm.eh.exception()
  declare i32 @llvm.eh.selector(i8*, i8*, ...)
  declare void @llvm.eh.resume(i8*, i32)
  declare i32 @__gxx_personality_v0(...)
  declare void @work()
`;
const selector = (exception: string, items: string, personality = "i32 (...)* @__gxx_personality_v0") =>
  `call i32 (i8*, i8*, ...)* @llvm.eh.selector(i8* ${exception}, i8* bitcast (${personality} to i8*)${items})`;

testChange("a selector's catches, filters and cleanup become clauses", {
  rule: "landing-pads",
  before: `${runtime}
    @llvm.eh.catch.all.value = linkonce constant i8* null, section "llvm.metadata"
    define void @f() {
      invoke void @work() to label %done unwind label %failed
    done:
      ret void
    failed:
      %e = call i8* @llvm.eh.exception()
      %s = ${selector("%e", ", i8* @_ZTIi, i32 2, i8* @_ZTIl, i32 1, i8** @llvm.eh.catch.all.value, i32 0")}
      call void @llvm.eh.resume(i8* %e, i32 %s)
      unreachable
    }`,
  after: `
    define void @f() personality ptr @__gxx_personality_v0 {
    %1 = landingpad { ptr, i32 }
    cleanup
    catch ptr @_ZTIi
    filter [1 x ptr] [ptr @_ZTIl]
    filter [0 x ptr] zeroinitializer
    catch ptr null
    %e = extractvalue { ptr, i32 } %1, 0
    %s = extractvalue { ptr, i32 } %1, 1
    resume { ptr, i32 } %3`,
});

testChange("a block that is also branched to gets a pad in front, and its phis follow", {
  before: `${runtime}
    define i32 @f() {
    entry:
      invoke void @work() to label %both unwind label %both
    both:
      %n = phi i32 [ 1, %entry ], [ 1, %entry ]
      %e = call i8* @llvm.eh.exception()
      %s = ${selector("%e", "")}
      ret i32 %n
    }`,
  after: `
    to label %both unwind label %both.pad
    store { ptr, i32 } %0, ptr %exception.slot, align 8
    %n = phi i32 [ 1, %both.pad ], [ 1, %entry ]`,
});

testProgram(
  "a C++ exception passes a cleanup and is caught by a selector in a later block",
  `${runtime}
  @cleaned = global i32 0
  declare i8* @__cxa_allocate_exception(i64)
  declare void @__cxa_throw(i8*, i8*, i8*)
  declare i8* @__cxa_begin_catch(i8*)
  declare i32 @llvm.eh.typeid.for(i8*)
  define void @thrower() {
    %box = call i8* @__cxa_allocate_exception(i64 4)
    %cell = bitcast i8* %box to i32*
    store i32 40, i32* %cell
    invoke void @__cxa_throw(i8* %box, i8* @_ZTIi, i8* null) to label %never unwind label %cleanup
  never:
    ret void
  cleanup:
    %e = call i8* @llvm.eh.exception()
    %s = ${selector("%e", ", i32 0")}
    br label %leave
  leave:
    store i32 2, i32* @cleaned
    unwind
  }
  define i32 @main() {
    invoke void @thrower() to label %wrong unwind label %landed
  landed:
    br label %dispatch
  dispatch:
    %e = call i8* @llvm.eh.exception()
    %s = ${selector("%e", ", i8* @_ZTIl, i8* @_ZTIi")}
    %int = call i32 @llvm.eh.typeid.for(i8* @_ZTIi)
    %matches = icmp eq i32 %s, %int
    br i1 %matches, label %caught, label %wrong
  caught:
    %box = call i8* @__cxa_begin_catch(i8* %e)
    %cell = bitcast i8* %box to i32*
    %a = load i32* %cell
    %b = load i32* @cleaned
    %sum = add i32 %a, %b
    ret i32 %sum
  wrong:
    ret i32 1
  }`,
);

testProgram(
  "a bare unwind reaches the nearest bare invoke, which may pass it on",
  `@count = global i32 0
  define void @raise() {
    unwind
  }
  define void @relay(i1 %direct) {
    br i1 %direct, label %leave, label %try
  try:
    invoke void @raise() to label %never unwind label %seen
  never:
    ret void
  seen:
    store i32 42, i32* @count
    br label %leave
  leave:
    unwind
  }
  define i32 @main() {
    invoke void @relay(i1 true) to label %wrong unwind label %again
  again:
    invoke void @relay(i1 false) to label %wrong unwind label %caught
  caught:
    %n = load i32* @count
    ret i32 %n
  wrong:
    ret i32 1
  }`,
);

test.each([
  ["Itanium unwinder", 'target triple = "i686-pc-win32"\ndefine void @f() {\nunwind\n}'],
  [
    "two personalities",
    `${runtime}define void @f() {\n${selector("null", "")}\n${selector("null", "", "void ()* @work")}\nret void\n}`,
  ],
  ["filter needs 4 types", `${runtime}define void @f() {\n${selector("null", ", i32 5")}\nret void\n}`],
])("refuses with a reason: %s", (words, source) => {
  expect(refusal(source)).toMatchObject({ at: { line: expect.any(Number) }, problem: expect.stringContaining(words) });
});

test("an invoke without a pad in a later module is left to the verifier", () => {
  const { faults } = upgrade("define void @f(ptr %g) {\ninvoke void %g() to label %a unwind label %a\na:\nret void\n}");
  expect(faults).not.toEqual([]);
});
