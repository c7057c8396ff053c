import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { instantiate, run } from "../../../src/wasm32.ts";
import { compiled, linkAndRun } from "../../x86-64/native.ts";
import { doubleOf, headers, moduleOf, stringConstant } from "./support.ts";

const INPUTS = [
  0,
  -0,
  1,
  -1,
  0.5,
  -0.5,
  2.5,
  -3.5,
  0.49999999999999994,
  0.1,
  7,
  1e-7,
  65519.9,
  2 ** 52 + 1,
  1e30,
  5e-324,
];
const inputs = [...INPUTS, 1 / 0, -1 / 0, Number.NaN];

const unary = (name: string): string => `%r = call T @llvm.${name}(T %x)`;
const binary = (name: string): string => `%r = call T @llvm.${name}(T %x, T %y)`;
const integer = (instruction: string, type: string): string => `%i = ${instruction}\n %r = sitofp ${type} %i to T`;
const member = (call: string, type: string, index: number): string =>
  `%p = call ${type} ${call}\n %r = extractvalue ${type} %p, ${index}`;

const exact = [
  ...["fadd", "fsub", "fmul", "fdiv", "frem"].map((opcode) => `%r = ${opcode} T %x, %y`),
  ...["oeq", "olt", "ole", "ogt", "oge", "uno"].map((test) => integer(`fcmp ${test} T %x, %y`, "i1")),
  ...["sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"].map(unary),
  "%r = call T @llvm.fma(T %x, T %y, T %x)",
  ...[3, -1070, 2 ** 31 - 1].map((power) => `%r = call T @llvm.ldexp(T %x, i32 ${power})`),
  ...[5, -3].map((power) => `%r = call T @llvm.powi(T %x, i32 ${power})`),
  member("@llvm.frexp(T %x)", "{ T, i32 }", 0),
  `%p = call { T, i32 } @llvm.frexp(T %x)\n ${integer("extractvalue { T, i32 } %p, 1", "i32")}`,
  ...[0, 1].map((index) => member("@llvm.modf(T %x)", "{ T, T }", index)),
  ...["i64", "i128"].flatMap((type) => [
    integer(`call ${type} @llvm.fptosi.sat(T %x)`, type),
    `%i = call ${type} @llvm.fptoui.sat(T %x)\n %r = uitofp ${type} %i to T`,
  ]),
  ...["llround", "llrint"].map(
    (name) => `%small = frem T %x, ONE_K\n %nan = fcmp uno T %small, %small
    %in = select i1 %nan, T ONE_K, T %small\n ${integer(`call i64 @llvm.${name}(T %in)`, "i64")}`,
  ),
  "%h = fptrunc T %x to half\n %r = fpext half %h to T",
];
const approximate = [
  ..."sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10".split(" ").map(unary),
  ...["pow", "atan2"].map(binary),
];

/** Prints each operation on each input, or pair of them, as two doubles whose sum is the result. */
function program(type: "float" | "double" | "fp128", operations: readonly string[]): string {
  const [toType, toDouble] = {
    float: ["fptrunc", "fpext"],
    double: ["bitcast", "bitcast"],
    fp128: ["fpext", "fptrunc"],
  }[type];
  const thousand = type === "fp128" ? "0xL00000000000000004009000000000000" : "1024.0";
  const count = inputs.length;
  const functions = operations.map(
    (operation, i) => `define void @f${i}() {
    entry: br label %loop
    loop:
      %n = phi i32 [0, %entry], [%next, %loop]
      %ix = urem i32 %n, ${count}
      %iy = udiv i32 %n, ${count}
      %px = getelementptr double, ptr @inputs, i32 %ix
      %py = getelementptr double, ptr @inputs, i32 %iy
      %dx = load double, ptr %px
      %dy = load double, ptr %py
      %x = ${toType} double %dx to T
      %y = ${toType} double %dy to T
      ${operation}
      %high = ${toDouble} T %r to double
      %back = ${toType} double %high to T
      %rest = fsub T %r, %back
      %low = ${toDouble} T %rest to double
      call i32 (ptr, ...) @printf(ptr @format, i32 ${i}, double %dx, double %dy, double %high, double %low)
      %next = add i32 %n, 1
      %more = icmp ult i32 %next, ${operation.includes("%y") ? count * count : count}
      br i1 %more, label %loop, label %done
    done: ret void
    }\n`,
  );
  const mangled = (text: string): string =>
    text.replace(/call (\S+|\{.*?\}) @llvm\.([\w.]+)/g, (call, result: string, name: string) => {
      const own = `.f${{ float: 32, double: 64, fp128: 128 }[type]}`;
      return (
        call + (/^i/.test(result) ? `.${result}${own}` : /exp$|powi/.test(name) && name !== "exp" ? `${own}.i32` : own)
      );
    });
  const declarations = operations.flatMap((operation) => mangled(operation).match(/call .* @llvm.*/g) ?? []);
  const declared = new Set(
    declarations.map((call) => call.replace("call", "declare").replace(/ (?:%\w+|-?\d+)(?=[,)])/g, "")),
  );
  return `${headers.linux}${stringConstant("format", "%d %g %g %.17g %.17g\n")}
    @inputs = constant [${count} x double] [${inputs.map((value) => `double ${doubleOf(value)}`)}]
    ${[...declared, mangled(functions.join(""))].join("\n").replaceAll(/\bT\b/g, type).replaceAll("ONE_K", thousand)}
    declare i32 @printf(ptr, ...)
    define i32 @main() { ${operations.map((_, i) => `call void @f${i}()`).join("\n")} ret i32 0 }`;
}

/** The sign of a NaN is anyone's. */
async function bothWays(text: string): Promise<string[][]> {
  const outputs = [(await run(moduleOf(text))).output, linkAndRun(compiled(text, 0)).stdout.toString()];
  expect(outputs[1]).not.toBe("");
  return outputs.map((output) => output.replaceAll("-nan", "nan").split("\n"));
}

const testWithCc = testWithTools("cc");

testWithCc.each(["float", "double", "fp128"] as const)(
  "exact operations on %s agree with native code",
  async (type) => {
    const [ours, native] = await bothWays(program(type, exact));
    expect(ours).toEqual(native);
  },
);

testWithCc.each([
  ["float", 2 ** -22],
  ["double", 2 ** -51],
] as const)("other maths on %s is close to the C library's", async (type, tolerance) => {
  const [ours, native] = await bothWays(program(type, approximate));
  const resultIn = (line = ""): number => Number(line.split(" ")[3]);
  const isClose = (line: string, i: number): boolean =>
    line === ours![i] || Math.abs(resultIn(ours![i]) / resultIn(line) - 1) <= tolerance;
  expect(native!.filter((line, i) => !isClose(line, i))).toEqual([]);
});

test.each([
  ["sinpi", [-0, 1, -1, 0.5, 1.5, -2.5, 2 ** 60, 1 / 0], [-0, 0, -0, 1, -1, -1, 0, Number.NaN]],
  ["cospi", [0, 0.5, -1, 1.5, 2 ** 51 + 1, 1 / 0], [1, 0, -1, 0, -1, Number.NaN]],
  ["fmin", [-3, 4, Number.NaN], [-3, 2, 2]],
  ["fmax", [-3, 4, Number.NaN], [2, 4, 2]],
  ["rint", [-0.5, 1.5, 2.5, -3.5, 2.6], [-0, 2, 2, -4, 3]],
])("%s can be called by name", async (name, values, expected) => {
  const [parameters, second] = name.startsWith("fm") ? ["double, double", ", double 2.0"] : ["double", ""];
  const text = `declare double @${name}(${parameters})
    define double @f(double %x) { %r = call double @${name}(double %x${second})\n ret double %r }`;
  const { exports } = await instantiate(moduleOf(text));
  expect(values.map((value) => exports.f!(value))).toEqual(expected);
});
