import { AnalysisCache } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { describe, expect, test } from "vitest";
import { addAliasRule, aliases, locationOf, mayBeCaptured, memorySsa } from "../src/index.ts";

const PRELUDE = `
@g = global i32 0
@h = global [4 x i32] zeroinitializer
@same = alias i32, ptr @g
@fixed = constant i32 1
declare void @unknown(...)
declare void @keeps_none(ptr captures(none))
declare void @reads(ptr captures(none) readonly)
declare void @through(ptr) memory(argmem: readwrite)
declare void @llvm.memset.p0.i64(ptr captures(none) writeonly, i8, i64, i1) memory(argmem: write)
declare void @llvm.memcpy.p0.p0.i64(ptr captures(none) writeonly, ptr captures(none) readonly, i64, i1)
  memory(argmem: readwrite)
declare i32 @setjmp() returns_twice
declare noalias ptr @malloc()
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"int", !{!"another root"}, i64 0}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = distinct !{!12, !10}
`;

function analyse(body) {
  const parameters = "ptr %p, ptr %q, ptr noalias %r, i64 %i, i64 %j, i32 %n, i8 %b, i1 %c";
  const module = parseModule(`${PRELUDE} define void @f(${parameters}) { entry: ${body}\n ret void }`);
  const fn = [...module.functions].find(({ name }) => name === "f");
  const instructions = fn.blocks.flatMap((block) => [...block]);
  const named = (name) => instructions.find((each) => each.name === name);
  const analyses = new AnalysisCache();
  const at = (name) => locationOf(named(name), module.dataLayout);
  return { fn, instructions, named, at, get: (analysis) => analyses.get(analysis, fn) };
}

/** How four bytes at `%x` and four at `%y` alias. The answer must not depend on their order. */
function aliasOf(body, { first = "", second = "", isAcross = false } = {}) {
  const { fn, at, get } = analyse(`${body}\n %lx = load i32, ptr %x ${first}\n %ly = load i32, ptr %y ${second}`);
  const across = isAcross ? fn.entry : null;
  const result = get(aliases).alias(at("lx"), at("ly"), across);
  expect(get(aliases).alias(at("ly"), at("lx"), across)).toBe(result);
  return result;
}

const gep = (name, rest) => `%${name} = getelementptr ${rest}\n`;
const copy = (name, pointer) => gep(name, `i8, ptr ${pointer}, i64 0`);
const pair = (x, y) => gep("x", x) + gep("y", y);

describe("offsets", () => {
  const next = (flags, cast) =>
    `%m = add ${flags} i32 %n, 1\n %w = ${cast} i32 %m to i64\n %v = ${cast} i32 %n to i64\n`;
  const neighbours = pair("i32, ptr %p, i64 %v", "i32, ptr %p, i64 %w");
  const fields = (flag) => pair(`${flag} [3 x i32], ptr %p, i64 %i, i64 0`, `${flag} [3 x i32], ptr %p, i64 %j, i64 1`);
  test.each([
    ["a field and its bytes", pair("{i32, i32}, ptr %p, i64 0, i32 1", "i8, ptr %p, i64 4"), "must"],
    ["adjacent", pair("i8, ptr %p, i64 0", "i8, ptr %p, i64 4"), "no"],
    ["overlapping", pair("i8, ptr %p, i64 1", "i8, ptr %p, i64 4"), "partial"],
    ["an offset that wraps to zero", pair("i32, ptr %p, i64 4611686018427387904", "i8, ptr %p, i64 0"), "may"],
    ["a sum that cannot wrap", next("nsw", "sext") + neighbours, "no"],
    ["a sum that may wrap", next("nuw", "sext") + neighbours, "may"],
    ["an unsigned sum", next("nuw", "zext") + neighbours, "no"],
    ["strides of twelve, in bounds", fields("inbounds"), "no"],
    ["strides of twelve that may wrap", fields(""), "may"],
    ["strides of eight", pair("[2 x i32], ptr %p, i64 %i, i64 0", "[2 x i32], ptr %p, i64 %j, i64 1"), "no"],
    ["an unsigned index", `%v = zext i8 %b to i64\n${pair("i32, ptr %p, i64 %v", "i32, ptr %p, i64 -1")}`, "no"],
    ["a signed index", pair("i32, ptr %p, i8 %b", "i32, ptr %p, i64 -1"), "may"],
    ["scalable", pair("<vscale x 1 x i32>, ptr %p, i64 1", "i32, ptr %p, i64 2"), "may"],
    [
      "a select",
      `${pair("i32, ptr %p, i64 1", "i32, ptr %p, i64 2").replace("%x", "%s")} %x = select i1 %c, ptr %s, ptr %p`,
      "no",
    ],
  ])("%s", (_, body, expected) => {
    expect(aliasOf(body)).toBe(expected);
  });

  test("agree with arithmetic on 8-bit addresses", () => {
    let seed = 1;
    const pick = (list) => {
      seed = (seed * 48271) % 2147483647;
      return list[seed % list.length];
    };
    const operations = { add: (a, b) => a + b, sub: (a, b) => a - b, mul: (a, b) => a * b };
    const signed = (value, bits) => (value << (32 - bits)) >> (32 - bits);
    const forms = Array.from({ length: 120 }, () => ({
      opcode: pick(Object.keys(operations)),
      flag: pick(["", "nsw", "nuw"]),
      cast: pick(["sext", "zext"]),
      constant: pick([-3, 1, 2, 5, 7]),
      stride: pick([1, 3, 4, 12, 32]),
      offset: pick([0, 1, 2, 4, 100, -128]),
    }));
    const addressAt = ({ opcode, flag, cast, constant, stride, offset }, n) => {
      const read = (value, isSigned) => (isSigned ? signed(value, 4) : value & 15);
      const exact = operations[opcode](read(n, flag === "nsw"), read(constant, flag === "nsw"));
      if (flag !== "" && exact !== read(exact, flag === "nsw")) return null;
      return (read(exact, cast === "sext") * stride + offset) & 255;
    };
    const body = forms.map(
      (form, k) => `%a${k} = ${form.opcode} ${form.flag} i4 %n, ${form.constant}
        %b${k} = ${form.cast} i4 %a${k} to i8
        %c${k} = getelementptr [${form.stride} x i8], ptr %p, i8 %b${k}, i8 ${form.offset}
        %d${k} = load i16, ptr %c${k}`,
    );
    const module = parseModule(
      `target datalayout = "p:8:8" define void @f(ptr %p, i4 %n) { ${body.join("\n")} ret void }`,
    );
    const [fn] = module.functions;
    const locations = [...fn.entry].map((each) => locationOf(each, module.dataLayout)).filter(Boolean);
    const analysis = new AnalysisCache().get(aliases, fn);
    const holds = { no: (gap) => Math.abs(gap) >= 2, must: (gap) => gap === 0, partial: (gap) => Math.abs(gap) === 1 };
    const wrong = [];
    let answered = 0;
    for (const [i, a] of forms.entries()) {
      for (const [j, b] of forms.entries()) {
        const result = analysis.alias(locations[i], locations[j]);
        if (result === "may") continue;
        answered++;
        for (let n = 0; n < 16; n++) {
          const [x, y] = [addressAt(a, n), addressAt(b, n)];
          if (x !== null && y !== null && !holds[result](signed(x - y, 8))) wrong.push({ a, b, n, result });
        }
      }
    }
    expect(wrong.slice(0, 3)).toEqual([]);
    expect(answered).toBeGreaterThan(1000);
  });
});

describe("objects", () => {
  test.each([
    ["two arguments", copy("x", "%p") + copy("y", "%q"), "may"],
    ["a noalias argument", copy("x", "%p") + copy("y", "%r"), "no"],
    ["two globals", copy("x", "@g") + copy("y", "@h"), "no"],
    ["a global and its alias", copy("x", "@g") + copy("y", "@same"), "may"],
    ["an allocation", `%x = call ptr @malloc()\n${copy("y", "%p")}`, "no"],
    ["a pointer loaded before the escape", "%x = alloca i32\n %y = load ptr, ptr %p\n store ptr %x, ptr %q", "no"],
    ["a pointer loaded after it", "%x = alloca i32\n store ptr %x, ptr %q\n %y = load ptr, ptr %p", "may"],
    ["a frozen copy", "%x = alloca i32\n %y = freeze ptr %x", "may"],
    ["a choice of other objects", "%x = alloca i32\n %y = select i1 %c, ptr %p, ptr @g", "no"],
    ["a choice that includes it", "%x = alloca i32\n %y = select i1 %c, ptr %p, ptr %x", "may"],
  ])("%s", (_, body, expected) => {
    expect(aliasOf(body)).toBe(expected);
  });

  test("an escape later in a loop comes before the next iteration", () => {
    const loop = "%y = load ptr, ptr %p\n store ptr %x, ptr %q\n br i1 %c, label %loop, label %exit";
    expect(aliasOf(`%x = alloca i32\n br label %loop\n loop: ${loop}\n exit:`)).toBe("may");
  });

  test("a load is not of an object smaller than itself", () => {
    const { at, get } = analyse("%wide = load i64, ptr %p\n %narrow = load i32, ptr %p\n %own = load i32, ptr @g");
    expect(["wide", "narrow"].map((name) => get(aliases).alias(at(name), at("own")))).toEqual(["no", "may"]);
  });
});

describe("metadata", () => {
  const unrelated = copy("x", "%p") + copy("y", "%q");
  test.each([
    ["!2, !2, i64 0", "!3, !3, i64 0", "no"],
    ["!2, !2, i64 0", "!1, !1, i64 0", "may"],
    ["!4, !2, i64 0", "!4, !2, i64 4", "no"],
    ["!4, !2, i64 4", "!2, !2, i64 0", "may"],
    ["!5, !2, i64 8", "!4, !2, i64 4", "may"],
    ["!5, !2, i64 8", "!4, !2, i64 0", "no"],
    ["!3, !3, i64 0", "!6, !6, i64 0", "may"],
  ])("tbaa %s and %s", (a, b, expected) => {
    expect(aliasOf(unrelated, { first: `, !tbaa !{${a}}`, second: `, !tbaa !{${b}}` })).toBe(expected);
  });

  test.each([
    ["i32", "partial"],
    ["i64", "no"],
  ])("differing tags on four bytes of an %s and on an unknown part of it", (type, expected) => {
    const body = `%x = alloca ${type}\n %y = getelementptr i8, ptr %x, i64 %i`;
    expect(aliasOf(body, { first: ", !tbaa !{!2, !2, i64 0}", second: ", !tbaa !{!3, !3, i64 0}" })).toBe(expected);
  });

  test("all the scopes of a domain must be avoided", () => {
    const second = ", !noalias !{!11}";
    expect(aliasOf(unrelated, { first: ", !alias.scope !{!11}", second })).toBe("no");
    expect(aliasOf(unrelated, { first: ", !alias.scope !{!11, !12}", second })).toBe("may");
  });

  test("a scope declared in a loop lasts one iteration", () => {
    const declare = "call void @llvm.experimental.noalias.scope.decl(metadata !{!11})\n";
    const loop = (inside) => `br label %loop\n loop: ${inside} br i1 %c, label %loop, label %exit\n exit: ${unrelated}`;
    const options = { first: ", !alias.scope !{!11}", second: ", !noalias !{!11}", isAcross: true };
    expect(aliasOf(declare + loop(""), options)).toBe("no");
    expect(aliasOf(loop(declare), options)).toBe("may");
  });
});

describe("what an instruction does to a location", () => {
  test.each([
    ["call void (...) @unknown()", "%p", "read write"],
    ["call void (...) @unknown()", "%a", ""],
    ["call void (...) @unknown()", "@fixed", "read"],
    ["call void (...) @unknown(ptr %a)", "%a", "read write"],
    ['call void (...) @unknown() [ "deopt"(ptr %a) ]', "%a", "read write"],
    ["call void @reads(ptr %a)", "%a", "read"],
    ["call void @through(ptr @h)", "@g", ""],
    ["call void @llvm.memcpy.p0.p0.i64(ptr @h, ptr @g, i64 4, i1 false)", "@g", "read"],
    ["call void @llvm.memset.p0.i64(ptr @h, i8 0, i64 4, i1 false)", "getelementptr (i8, ptr @h, i64 4)", ""],
    ["call i32 @setjmp()", "%a", "read write"],
    ["store atomic i32 0, ptr @h release, align 4", "@g", "read write"],
    ["fence seq_cst", "%a", ""],
  ])("%s, to %s", (instruction, pointer, expected) => {
    const { instructions, at, get } = analyse(`%a = alloca i32\n ${instruction}\n %l = load i32, ptr ${pointer}`);
    const reads = get(aliases).mayRead(instructions[1], at("l"));
    const writes = get(aliases).mayModify(instructions[1], at("l"));
    expect(`${reads ? "read" : ""} ${writes ? "write" : ""}`.trim()).toBe(expected);
  });

  test("an added rule is asked, in its own context only", () => {
    const body = "call void (...) @unknown()\n %l = load i32, ptr %p";
    const [extended, plain] = [analyse(body), analyse(body)];
    addAliasRule(extended.fn.type.context, { compute: () => ({ mayModify: ({ opcode }) => opcode !== "call" }) });
    const ask = ({ instructions, at, get }) => get(aliases).mayModify(instructions[0], at("l"));
    expect([ask(extended), ask(plain)]).toEqual([false, true]);
  });
});

test.each([
  ["store i32 0, ptr %a", {}, false],
  ["store volatile i32 0, ptr %a", {}, true],
  ["%s = select i1 %c, ptr %a, ptr %p\n store ptr %s, ptr %q", {}, true],
  ["call void @keeps_none(ptr %a)", {}, false],
  ["%v = ptrtoint ptr %a to i64", { addressCaptures: false }, true],
  ["%v = icmp eq ptr %a, %p", {}, true],
  ["%v = icmp eq ptr %a, %p", { addressCaptures: false }, false],
])("capture by %s %o", (use, options, expected) => {
  expect(mayBeCaptured(analyse(`%a = alloca i32\n ${use}`).named("a"), options)).toBe(expected);
});

describe("memory SSA", () => {
  function clobberOf(body) {
    const { named, at, get } = analyse(body);
    const { kind, block } = get(memorySsa).clobberOf(get(memorySsa).accessOf(named("l")), at("l"));
    return `${kind} in ${block.name}`;
  }

  test("passes a branch that writes elsewhere", () => {
    const body = (target) => `store i32 0, ptr @g\n br i1 %c, label %side, label %join
      side: store i32 1, ptr ${target}\n br label %join\n join: %l = load i32, ptr @g`;
    expect(clobberOf(body("@h"))).toBe("def in entry");
    expect(clobberOf(body("%p"))).toBe("phi in join");
  });

  test("an index is the same across iterations only if it is computed before the loop", () => {
    const body = (index) => `br label %loop\n loop: %k = phi i64 [0, %entry], [%next, %loop]
      ${pair(`i32, ptr %p, i64 ${index}`, "i32, ptr %x, i64 1")} store i32 0, ptr %y\n %l = load i32, ptr %x
      %next = add i64 %k, 1\n br i1 %c, label %loop, label %exit\n exit:`;
    expect(clobberOf(body("%i"))).toBe("entry in entry");
    expect(clobberOf(body("%k"))).toBe("phi in loop");
  });

  test("gives up on a long walk", () => {
    expect(clobberOf(`${"store i32 0, ptr @h\n".repeat(500)} %l = load i32, ptr @g`)).toBe("def in entry");
  });
});
