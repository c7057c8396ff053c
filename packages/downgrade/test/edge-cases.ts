/** A program that runs operations on edge values, and prints for each a digest of what it gave. */
import { X86 } from "./downgrading.ts";

/** The result's type, the type of `%a`, `%b` and `%c`, and instructions that end in `%r`. `%m` is a mask. */
type Case = readonly [result: string, operand: string, body: string];

const words = (text: string): string[] => text.split(" ");
const each = (names: string, types: string[], make: (name: string, type: string) => Case): Case[] =>
  words(names).flatMap((name) => types.map((type) => make(name, type)));
const like = (type: string, scalar: string): string => type.replace(/\w+(?=>|$)/, scalar);
const constant = (type: string, value: number | string): string =>
  type[0] === "<" ? `splat (${/\w+(?=>)/.exec(type)} ${value})` : `${value}`;
const call = (result: string, name: string, type: string, operands: string, more = ""): string =>
  `call ${result} @llvm.${name}(${[...operands].map((each) => `${type} %${each}`).join(", ")}${more})`;
const plain =
  (operands: string, more = "", result = (type: string) => type) =>
  (name: string, type: string): Case => [result(type), type, `%r = ${call(result(type), name, type, operands, more)}`];
const pair = (types: [string, string], name: string, type: string, operands: string): Case[] =>
  types.map((field, i) => [
    field,
    type,
    `%p = ${call(`{${types}}`, name, type, operands)}\n%r = extractvalue {${types}} %p, ${i}`,
  ]);

const V = "<4 x i32>";
const W = "<8 x i32>";
const F = "<4 x float>";
const INTEGERS = ["i8", "i64", V];
const FLOATS = ["float", "double", "x86_fp80", F];
const MASK = ", <4 x i1> %m";
const ACTIVE = `${MASK}, i32 3`;

/** `%p` points at a copy of `%a`, and the result is what it holds afterwards. */
const inMemory = (type: string, body: string): Case => [
  type,
  type,
  `%p = alloca ${type}, align 16\nstore ${type} %a, ptr %p\n${body}\n%r = load ${type}, ptr %p`,
];

const cases: Case[] = [
  ...each("smax smin umax umin sadd.sat ssub.sat uadd.sat usub.sat clmul", INTEGERS, plain("ab")),
  ...each("abs", INTEGERS, plain("a", ", i1 false")),
  ...each(
    "scmp ucmp",
    INTEGERS,
    plain("ab", "", (type) => like(type, "i8")),
  ),
  ...each("fshl fshr", [...INTEGERS, "i24"], plain("abc")),
  ...each("sshl.sat ushl.sat", INTEGERS, (name, t) => [
    t,
    t,
    `%n = and ${t} %b, ${constant(t, 7)}\n%r = ${call(t, name, t, "an")}`,
  ]),
  ...each("smul.fix umul.fix smul.fix.sat umul.fix.sat", INTEGERS, plain("ab", ", i32 3")),
  ...each("sdiv.fix.sat udiv.fix.sat", ["i8", "i32"], (name, t) => [
    t,
    t,
    `%n = or ${t} %b, 1\n%r = ${call(t, name, t, "an", ", i32 3")}`,
  ]),
  ...words("sadd ssub smul uadd usub umul").flatMap((name) => pair([V, "<4 x i1>"], `${name}.with.overflow`, V, "ab")),
  ...pair(["i128", "i1"], "smul.with.overflow", "i128", "ab"),

  ...each("maximum minimum maximumnum minimumnum", ["float", "double", F], plain("ab")),
  ...each("roundeven tan acos asin atan cosh sinh tanh exp10 arithmetic.fence canonicalize", ["double", F], plain("a")),
  ...each("tan", ["x86_fp80"], plain("a")),
  ...each("atan2", FLOATS, plain("ab")),
  ...["i1", "i8", "i32", "i64"].flatMap((to) =>
    each(
      "fptosi.sat fptoui.sat",
      FLOATS,
      plain("a", "", (type) => like(type, to)),
    ),
  ),
  ...each("lrint llround", ["double"], (name, t) => [
    "i64",
    t,
    `%n = ${call(t, "fabs", t, "a")}\n%k = fcmp olt ${t} %n, 1.0e18\n%s = select i1 %k, ${t} %a, ${t} 0.0\n%r = ${call("i64", name, t, "s")}`,
  ]),
  ...[1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 504, 516, 519, 1022].flatMap((mask) =>
    each(
      "is.fpclass",
      ["float", "x86_fp80"],
      plain("a", `, i32 ${mask}`, () => "i1"),
    ),
  ),
  ...each("ldexp", ["float", "double"], plain("a", ", i32 -130")),
  ...["double", F].flatMap((t) => [...pair([t, like(t, "i32")], "frexp", t, "a"), ...pair([t, t], "modf", t, "a")]),
  ...pair(["double", "double"], "sincos", "double", "a"),
  ...each("fneg", ["float", "double"], (_, t) => {
    const bits = t === "float" ? "i32" : "i64";
    return [bits, t, `%n = fneg ${t} %a\n%r = bitcast ${t} %n to ${bits}`];
  }),
  ...each("freeze", ["i8", F], (_, t) => [t, t, `%r = freeze ${t} %a`]),

  ...words("add and mul or smax smin umax umin xor").flatMap((name): Case[] => [
    plain("a", "", () => "i32")(`vector.reduce.${name}`, V),
    ["i32", V, `%r = call i32 @llvm.vp.reduce.${name}(i32 5, ${V} %a${ACTIVE})`],
  ]),
  ...each(
    "vector.reduce.fmaximum vector.reduce.fminimum",
    [F],
    plain("a", "", () => "float"),
  ),
  ...each("fadd fmul", [F], (name, t) => [
    "float",
    t,
    `%r = call float @llvm.vector.reduce.${name}(float 1.5, ${t} %a)`,
  ]),
  plain("a")("vector.reverse", V),
  ...each("vector.splice.left vector.splice.right", [V], plain("ab", ", i32 1")),
  plain("ab", "", () => W)("vector.interleave2", V),
  ...pair([V, V], "vector.deinterleave2", W, "a"),
  [
    W,
    W,
    `%h = call ${V} @llvm.vector.extract(${W} %b, i64 4)\n%r = call ${W} @llvm.vector.insert(${W} %a, ${V} %h, i64 0)`,
  ],
  [
    "i32",
    W,
    `%p = call ${V} @llvm.vector.partial.reduce.add(${V} splat (i32 1), ${W} %a)\n%r = ${call("i32", "vector.reduce.add", V, "p")}`,
  ],
  [V, V, `%r = call ${V} @llvm.stepvector()`],
  [
    "<4 x i1>",
    "i32",
    `%x = and i32 %a, 7\n%y = and i32 %b, 7\n%r = ${call("<4 x i1>", "get.active.lane.mask", "i32", "xy")}`,
  ],
  ["i32", V, "%r = call i32 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 false)"],
  plain("a", `${MASK}, i32 9`, () => "i32")("experimental.vector.extract.last.active", V),
  plain("ab", MASK, () => "<4 x i1>")("experimental.vector.match", V),
  plain("a", `${MASK}, ${V} %c`)("experimental.vector.compress", V),
  [V, V, `%r = call ${V} @llvm.vp.merge(<4 x i1> %m, ${V} %a, ${V} %b, i32 3)`],
  [
    V,
    V,
    `%k = icmp ne ${V} %b, zeroinitializer\n%q = ${call(V, "vp.udiv", V, "ab", ", <4 x i1> %k, i32 4")}\n%r = select <4 x i1> %k, ${V} %q, ${V} %c`,
  ],

  [
    "i64",
    "i64",
    "%p = inttoptr i64 %a to ptr\n%q = call ptr @llvm.ptrmask(ptr %p, i64 %b)\n%r = ptrtoaddr ptr %q to i64",
  ],
  inMemory(V, `call void @llvm.vp.store(${V} %b, ptr %p${ACTIVE})`),
  inMemory(V, `call void @llvm.masked.store(${V} %b, ptr align 4 %p${MASK})`),
  inMemory(V, `call void @llvm.masked.compressstore(${V} %b, ptr %p${MASK})`),
  inMemory(V, `%v = call ${V} @llvm.masked.expandload(ptr %p${MASK}, ${V} %b)\nstore ${V} %v, ptr %p`),
  inMemory("i64", "%n = and i64 %b, 7\ncall void @llvm.memset.inline(ptr %p, i8 9, i64 %n, i1 false)"),
  inMemory("i64", "%n = and i64 %b, 7\ncall void @llvm.memcpy.inline(ptr %p, ptr @i64, i64 %n, i1 false)"),
  inMemory("i64", "%n = and i64 %b, 3\ncall void @llvm.experimental.memset.pattern(ptr %p, i16 258, i64 %n, i1 false)"),
  ...each("uinc_wrap udec_wrap usub_cond usub_sat", ["i32"], (name, t) =>
    inMemory(t, `%o = atomicrmw ${name} ptr %p, ${t} %b seq_cst\n%q = atomicrmw xor ptr %p, ${t} %o monotonic`),
  ),
  ...each("fadd fsub fmaximum fminimum xchg", ["float"], (name, t) =>
    inMemory(t, `%o = atomicrmw ${name} ptr %p, ${t} %b acq_rel`),
  ),
  inMemory("<2 x float>", "%o = atomicrmw fadd ptr %p, <2 x float> %b release"),
  inMemory("i64", "%v = inttoptr i64 %b to ptr\n%o = atomicrmw xchg ptr %p, ptr %v seq_cst"),
];

const COUNT = 16;

function integerEdges(bits: number): string[] {
  const half = 1n << BigInt(bits - 1);
  const mixed = BigInt.asIntN(bits, 0x9e3779b97f4a7c15f39cc0605cedc835n);
  const small = [0n, 1n, -1n, 2n, -2n, 3n, 7n, 12n, BigInt(bits), -100n];
  return [...small, half - 1n, -half, 1n - half, half / 2n, mixed, ~mixed].map(
    (value) => `${BigInt.asIntN(bits, value)}`,
  );
}

/** Zeros, infinities, quiet and signalling NaNs, subnormals, ties, and the limits of integers. */
const floatEdges = {
  float: `0 80000000 7f800000 ff800000 7fc00001 ffa00000 1 807fffff 3f800000 bfc00000 40200000 3f000000 4f000000
    cf000000 5f800000 c3010000`,
  double: `0 8000000000000000 7ff0000000000000 fff0000000000000 7ff8000000000001 fff4000000000000 1 800fffffffffffff
    3ff0000000000000 bff8000000000000 4004000000000000 3fe0000000000000 41dfffffffe00000 c1e0000000100000
    43e0000000000000 406ff00000000000`,
  x86_fp80: `0 80000000000000000000 7fff8000000000000000 ffff8000000000000000 7fffc000000000000001 ffffa000000000000000
    1 80007fffffffffffffff 3fff8000000000000000 bfffc000000000000000 18000000000000000 3ffe8000000000000000
    403dffffffffffffffff c03e8000000000000000 403f8000000000000000 4006ff80000000000000`,
};
const storage = { float: 32, double: 64, x86_fp80: 128 };

function table(name: string, bits: number, values: string[]): string {
  // A vector is read from any place, so the start comes again.
  const members = [...values, ...values.slice(0, 8)].map((value) => `i${bits} ${value}`);
  return `@${name} = constant [${members.length} x i${bits}] [${members.join(", ")}]`;
}

function caseText([result, operand, body]: Case, index: number): string {
  const scalar = /\w+(?=>|$)/.exec(operand)![0];
  const load = (name: string, at: string): string =>
    `%at.${name} = getelementptr ${scalar}, ptr @${scalar}, i32 %${at}\n%${name} = load ${operand}, ptr %at.${name}, align 1`;
  // Which NaN an operation gives is not defined.
  const kept = /float|double|fp80/.test(result)
    ? `%nan = fcmp uno ${result} %r, %r\n%kept = select ${like(result, "i1")} %nan, ${result} ${constant(result, result === "x86_fp80" ? "0xK4000C000000000000001" : "12345.0")}, ${result} %r`
    : `%kept = ${/\bi1\b/.test(result) ? `zext ${result} %r to ${like(result, "i8")}` : `bitcast ${result} %r to ${result}`}`;
  return `define void @case${index}(i32 %i, i32 %j, i32 %l, ptr %out) {
    ${load("a", "i")}\n${load("b", "j")}\n${load("c", "l")}
    %bits = trunc i32 %j to i4
    %m = bitcast i4 %bits to <4 x i1>
    ${body}\n${kept}
    store ${result.replace(/\bi1\b/, "i8")} %kept, ptr %out, align 1
    ret void\n}`;
}

/** What each line of the program's output is about. */
export const caseNames = cases.map(
  ([result, operand, body]) => `${operand} to ${result}: ${body.replaceAll("\n", "; ")}`,
);

export const edgeProgram = `${X86}
${[8, 24, 32, 64, 128].map((bits) => table(`i${bits}`, bits, integerEdges(bits))).join("\n")}
${Object.entries(floatEdges)
  .map(([name, edges]) =>
    table(
      name,
      storage[name],
      edges.split(/\s+/).map((hex) => `u0x${hex}`),
    ),
  )
  .join("\n")}
@format = constant [6 x i8] c"%llx\\0A\\00"
declare i32 @printf(ptr, ...)
${cases.map(caseText).join("\n")}

define void @run(ptr %case) {
entry:
  %out = alloca [6 x i64]
  store [6 x i64] zeroinitializer, ptr %out
  br label %loop
loop:
  %n = phi i32 [0, %entry], [%next, %loop]
  %digest0 = phi i64 [0, %entry], [%digest6, %loop]
  %i = udiv i32 %n, ${COUNT}
  %j = urem i32 %n, ${COUNT}
  %sum = add i32 %i, %j
  %l = urem i32 %sum, ${COUNT}
  call void %case(i32 %i, i32 %j, i32 %l, ptr %out)
  ${[0, 1, 2, 3, 4, 5]
    .map(
      (k) => `%at${k} = getelementptr i64, ptr %out, i32 ${k}
  %word${k} = load i64, ptr %at${k}
  %mixed${k} = xor i64 %digest${k}, %word${k}
  %spread${k} = mul i64 %mixed${k}, 7046029254386353131
  %high${k} = lshr i64 %spread${k}, 29
  %digest${k + 1} = xor i64 %spread${k}, %high${k}`,
    )
    .join("\n")}
  %next = add i32 %n, 1
  %done = icmp eq i32 %next, ${COUNT * COUNT}
  br i1 %done, label %exit, label %loop
exit:
  call i32 (ptr, ...) @printf(ptr @format, i64 %digest6)
  ret void
}

define i32 @main() {
  ${cases.map((_, i) => `call void @run(ptr @case${i})`).join("\n")}
  ret i32 0
}`;
