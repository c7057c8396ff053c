import { parseModule } from "@wyrm/ir-text";
import { describe, expect, test } from "vitest";
import { verifyOwnership } from "../src/ownership/verify.ts";

const declarations = `
declare ptr @rc.copy(ptr)
declare ptr @rc.move(ptr)
declare void @rc.destroy(ptr)
declare ptr @rc.borrow(ptr)
declare void @rc.end_borrow(ptr)
declare ptr @rc.load_borrow(ptr, ptr)
declare void @rc.store(ptr, ptr, ptr)
declare ptr @rc.take(ptr)
declare ptr @rc.forget(ptr)
declare ptr @rc.cast_to_shared_irreversible(ptr)
declare "rc.owned" ptr @make() nounwind
declare void @look(ptr "rc.borrowed") nounwind
declare void @both(ptr "rc.owned", ptr "rc.borrowed") nounwind
declare "rc.borrowed"="0" ptr @field(ptr "rc.borrowed") nounwind
declare "rc.owned" ptr @same(ptr returned "rc.owned") nounwind
declare void @eat(ptr "rc.owned")
declare i64 @llvm.expect.i64(i64, i64) nounwind
declare void @unwinds()
declare void @abort() nounwind
declare i32 @personality(...)
@static = global [16 x i8] zeroinitializer`;

/** `copy %x` stands for a call of that operation. `%x` and `%y` are owned, `%b` is borrowed and `%u` is unowned. */
function faultsOf(body: string, result = "void") {
  const text = body
    .replace(/= (copy|move|borrow|take|forget|cast_\w+) (\S+)/g, "= call ptr @rc.$1(ptr $2)")
    .replace(/= load_borrow (\S+)/g, "= call ptr @rc.load_borrow(ptr $1, ptr $1)")
    .replace(/= make/g, '= call "rc.owned" ptr @make()')
    .replace(/^( *)look (\S+)/gm, '$1call void @look(ptr "rc.borrowed" $2)')
    .replace(/^( *)(destroy|end_borrow) (\S+)/gm, "$1call void @rc.$2(ptr $3)");
  const parameters = 'ptr "rc.owned" %x, ptr "rc.borrowed" %b, ptr %u, i1 %c';
  const source = `define ${result} @f(${parameters}) personality ptr @personality { entry:${text}\n}${declarations}`;
  return verifyOwnership(parseModule(source, { fileName: "f.ll" })).map(({ at, problem }) => `${at.line}: ${problem}`);
}

describe("accepts", () => {
  const valid = {
    "copies, moves, stores and scopes": `
      %y = copy %b
      %z = move %y
      %s = load_borrow %x
      %t = borrow %s
      look %t
      end_borrow %t
      end_borrow %s
      call void @rc.store(ptr %x, ptr %x, ptr %z)
      %old = take %x
      %plain = forget %old
      destroy %x
      ret void`,
    "null for any convention, and a static object as a lender": `
      destroy null
      end_borrow null
      look null
      look @static
      call void @eat(ptr "rc.owned" %x)
      ret void`,
    "no consumer where a value is null": `
      %y = make
      %xIsNull = icmp eq ptr %x, null
      %yIsNull = icmp eq ptr null, %y
      %bothAre = select i1 %xIsNull, i1 %yIsNull, i1 false
      br i1 %bothAre, label %end, label %some
    some:
      destroy %y
      br i1 %xIsNull, label %end, label %last
    last:
      destroy %x
      br label %end
    end:
      ret void`,
    "a null test as C spells it": `
      %isSet = icmp ne ptr %x, null
      %not = xor i1 %isSet, true
      %wide = zext i1 %not to i64
      %hint = call i64 @llvm.expect.i64(i64 %wide, i64 0)
      %isNull = icmp ne i64 %hint, 0
      br i1 %isNull, label %end, label %some
    some:
      destroy %x
      br label %end
    end:
      ret void`,
    "an owned phi in a loop, with an address and a scope that follow it": `
      %first = getelementptr i8, ptr %x, i64 16
      %s0 = load_borrow %x
      br label %loop
    loop:
      %p = phi ptr [ %x, %entry ], [ %next, %loop ]
      %at = phi ptr [ %first, %entry ], [ %nextAt, %loop ]
      %s = phi ptr [ %s0, %entry ], [ %s1, %loop ]
      store i64 0, ptr %at
      %next = copy %s
      end_borrow %s
      destroy %p
      %nextAt = getelementptr i8, ptr %next, i64 16
      %s1 = load_borrow %next
      br i1 %c, label %loop, label %end
    end:
      end_borrow %s1
      destroy %next
      ret void`,
    "a borrowed phi": `
      br i1 %c, label %other, label %end
    other:
      br label %end
    end:
      %p = phi ptr [ %x, %entry ], [ %b, %other ]
      look %p
      destroy %x
      ret void`,
    "leaks on paths that end in unreachable": `
      br i1 %c, label %left, label %right
    left:
      %y = make
      br label %end
    right:
      %z = make
      destroy %x
      br label %end
    end:
      %p = phi ptr [ %y, %left ], [ %z, %right ]
      look %p
      call void @abort()
      unreachable`,
    "an argument that is consumed when the callee unwinds": `
      %y = make
      invoke void @eat(ptr "rc.owned" %x) to label %normal unwind label %pad
    normal:
      destroy %y
      ret void
    pad:
      %thrown = landingpad { ptr, i32 } cleanup
      destroy %y
      resume { ptr, i32 } %thrown`,
    "selects on one condition": `
      %y = make
      %first = select i1 %c, ptr %x, ptr %y
      destroy %first
      %not = xor i1 %c, true
      %second = select i1 %not, ptr %x, ptr %y
      destroy %second
      ret void`,
    "a select and a branch on one condition": `
      %first = select i1 %c, ptr %x, ptr null
      destroy %first
      br i1 %c, label %end, label %other
    other:
      destroy %x
      br label %end
    end:
      ret void`,
    "a select of what is not null": `
      %isNull = icmp eq ptr %x, null
      %p = select i1 %isNull, ptr null, ptr %x
      destroy %p
      ret void`,
    "a returned argument and a shared cast as the same value": `
      %same = call "rc.owned" ptr @same(ptr "rc.owned" %x)
      %shared = cast_to_shared_irreversible %x
      look %same
      destroy %shared
      ret void`,
    "arithmetic on the address of a consumed value": `
      destroy %x
      %at = getelementptr i8, ptr %x, i64 16
      %isSame = icmp eq ptr %x, %b
      ret void`,
  };
  test.each(Object.entries(valid))("%s", (_, body) => expect(faultsOf(body)).toEqual([]));

  test("a parameter and a result that an optimiser has found to be null", () => {
    const sourceWith = (value: string) => `
      define internal "rc.owned" ptr @local(ptr "rc.owned" %unused) nounwind {
        ret ptr null
      }
      define void @caller(ptr "rc.owned" %x) {
        %unused = call "rc.owned" ptr @local(ptr "rc.owned" ${value})
        call void @eat(ptr "rc.owned" ${value === "null" ? "%x" : "null"})
        ret void
      }${declarations}`;
    expect(verifyOwnership(parseModule(sourceWith("null")))).toEqual([]);
    expect(verifyOwnership(parseModule(sourceWith("%x")))[0].problem).toContain("in @local: %unused leaks");
  });

  test("a result that its parameter lends", () => {
    const body = `
      destroy %x
      %s = call "rc.borrowed"="0" ptr @field(ptr "rc.borrowed" %b)
      ret ptr %s`;
    expect(faultsOf(body, '"rc.borrowed"="1" ptr')).toEqual([]);
  });
});

describe("refuses", () => {
  const diamond = (left: string, right: string, end: string): string =>
    `\nbr i1 %c, label %left, label %right\nleft:\n${left}\nbr label %end\nright:\n${right}\nbr label %end\nend:\n${end}\nret void`;
  const invalid = [
    ["\nret void", "2: in @f: %x leaks: it is still held at the ret, on the path %entry"],
    [
      diamond("destroy %x", "", ""),
      "8: in @f: %x leaks: it is still held on entering %end, on the path %entry -> %right -> %end",
    ],
    [
      diamond("", "destroy %x", "destroy %x"),
      "10: in @f: %x is consumed twice: it was consumed by the call of @rc.destroy at line 7, on the path %entry -> %right -> %end",
    ],
    [
      diamond("destroy %x", "destroy %x", "look %x"),
      "10: in @f: %x is used after it was consumed by the call of @rc.destroy at line 4, on the path %entry -> %left -> %end",
    ],
    [
      "\n%at = getelementptr i8, ptr %x, i64 16\n%y = move %x\nstore i8 0, ptr %at\nret void",
      "4: in @f: %at is used after %x, on which it depends, was consumed by the call of @rc.move at line 3, on the path %entry",
    ],
    [
      diamond("", "", "%p = phi ptr [ %x, %left ], [ %b, %right ]\ndestroy %x\nlook %p"),
      "12: in @f: %p is used after %x, on which it depends, was consumed",
    ],
    ["\ndestroy %x\n%1 = make\nret void", "the result of the call of @make at line 3 leaks"],
    [
      "\nbr label %loop\nloop:\ndestroy %x\nbr i1 %c, label %loop, label %end\nend:\nret void",
      "5: in @f: %x is needed again in %loop after it was consumed by the call of @rc.destroy at line 4",
    ],
    [
      "\nbr label %loop\nloop:\n%y = make\nbr label %loop",
      "5: in @f: %y leaks: it is still held on going back to %loop",
    ],
    [
      diamond("%y = make", "%z = make", "%p = phi ptr [ %y, %left ], [ %z, %right ]\nlook %p\ndestroy %x"),
      "13: in @f: %p leaks",
    ],
    [diamond("", "", "%p = phi ptr [ %x, %left ], [ %b, %right ]\ndestroy %p"), "8: in @f: %b is borrowed, and only"],
    ["\ndestroy %u\nret void", "2: in @f: %u is unowned, and only an owned value can be consumed"],
    ["\n%s = borrow %x\ndestroy %s\nret void", "3: in @f: %s is a scope, and only an owned value can be consumed"],
    ["\nend_borrow %x\nret void", "2: in @f: %x is owned, and only a scope can be closed"],
    ["\nlook %u\nret void", "2: in @f: %u is unowned, so it cannot be lent"],
    ["\n%s = borrow %b\ndestroy %x\nret void", "4: in @f: %s is never closed: it is still open at the ret"],
    ["\n%s = borrow %b\nend_borrow %s\nend_borrow %s\nret void", "4: in @f: %s is closed twice"],
    ["\n%s = load_borrow %x\nend_borrow %s\nlook %s\nret void", "4: in @f: %s is used after it was closed"],
    [
      "\n%s = load_borrow %x\ndestroy %x\nend_borrow %s\nret void",
      "4: in @f: %s is closed after %x, on which it depends, was consumed",
    ],
    [
      '\n%s = borrow %x\ncall void @both(ptr "rc.owned" %x, ptr "rc.borrowed" %s)\nret void',
      "3: in @f: the call consumes %x, which must stay alive for its borrowed argument %s",
    ],
    [
      "\ncall void @unwinds()\nunreachable",
      "2: in @f: %x leaks: it is still held if the call of @unwinds at line 2 unwinds",
    ],
    [
      "\ninvoke void @unwinds() to label %ok unwind label %pad\nok:\ndestroy %x\nret void\npad:\n%e = landingpad i32 cleanup\nresume i32 %e",
      "8: in @f: %x leaks: it is still held at the resume, on the path %entry -> %pad",
    ],
    ["\ncall void @eat(ptr %x)\nret void", "2: in @f: argument 0 is unowned at this call, but owned in @eat"],
    ["\n%y = call ptr @make()\nret void", "2: in @f: the result is unowned at this call, but owned in @make"],
    ["\n%p = select i1 %c, ptr %x, ptr null\ndestroy %p\nret void", "4: in @f: %x leaks"],
    [
      "\n%p = select i1 %c, ptr %x, ptr null\ndestroy %p\ndestroy %x\nret void",
      "4: in @f: %x is consumed twice if an earlier select chose it",
    ],
    [
      "\n%isNull = icmp eq ptr %x, null\nbr i1 %isNull, label %a, label %z\na:\ndestroy %x\nbr label %z\nz:\nret void",
      "%x leaks",
    ],
  ];
  test.each(invalid.map(([body, message]) => [message, body]))("%s", (message, body) => {
    expect(faultsOf(body)).toEqual([expect.stringContaining(message)]);
  });

  test("a result that is not what the convention says", () => {
    expect(faultsOf("\ndestroy %x\nret ptr %b", '"rc.owned" ptr')[0]).toContain("%b is borrowed");
    expect(faultsOf("\n%s = borrow %x\nret ptr %s", '"rc.borrowed"="1" ptr')[0]).toContain("parameter 1 must lend it");
  });
});
