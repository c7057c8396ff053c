/** Two modules, of which one calls the other with random signatures. Each prints the number of a call that goes wrong. */
import { Dice } from "./native.ts";

const SCALARS = "i1 i8 i16 i24 i32 i64 i64 i64 i96 i128 i128 i256 half float double double x86_fp80 fp128".split(" ");
const VECTORS = "2 x float,4 x float,2 x double,3 x i32,16 x i8,4 x i8,8 x i32,1 x i64,4 x i1,3 x double".split(",");
/** Results of these compete for the same few registers. */
const FLOATS = "half half float double x86_fp80 fp128".split(" ");
const CONVENTIONS = "ccc ccc ccc fastcc tailcc preserve_mostcc preserve_allcc coldcc".split(" ");

/** A constant, with the scalars and vectors in it by their `extractvalue` paths. */
interface Sample {
  readonly type: string;
  readonly text: string;
  readonly leaves: readonly { type: string; text: string; path: string }[];
}

const BYTE: Sample = { type: "i8", text: "5", leaves: [{ type: "i8", text: "5", path: "" }] };

function scalarText(dice: Dice, type: string): string {
  const digits = (count: number) => Array.from({ length: count }, () => dice.below(16).toString(16)).join("");
  if (type === "x86_fp80") return `0xK40018${digits(15)}`;
  if (type === "fp128") return `0xL${digits(16)}4001${digits(12)}`;
  return type[0] === "i"
    ? `${BigInt.asIntN(Number(type.slice(1)), BigInt(`0x${digits(64)}`))}`
    : `${dice.below(500)}.5`;
}

function leaf(dice: Dice, scalars: readonly string[]): Sample {
  let type = dice.pick(scalars);
  let text = scalarText(dice, type);
  if (dice.below(5) === 0) {
    const [count, lane] = dice.pick(VECTORS).split(" x ") as [string, string];
    type = `<${count} x ${lane}>`;
    text = `<${Array.from({ length: Number(count) }, () => `${lane} ${scalarText(dice, lane)}`)}>`;
  }
  return { type, text, leaves: [{ type, text, path: "" }] };
}

function sample(dice: Dice): Sample {
  if (dice.below(3) > 0) return leaf(dice, SCALARS);
  const scalars = dice.pick([SCALARS, FLOATS]);
  const fields = Array.from({ length: 1 + dice.below(5) }, () => leaf(dice, scalars));
  return {
    type: `{${fields.map(({ type }) => type)}}`,
    text: `{${fields.map(({ type, text }) => `${type} ${text}`)}}`,
    leaves: fields.map(({ type, text }, i) => ({ type, text, path: `, ${i}` })),
  };
}

function check(name: string, { type, leaves }: Sample, call: number): string[] {
  return leaves.flatMap((part, i) => {
    const value = part.path === "" ? name : `${name}.${i}`;
    const compare = /[ <]?\bi\d/.test(part.type) ? "icmp eq" : "fcmp oeq";
    const count = /^<(\d+)/.exec(part.type)?.[1];
    return [
      part.path === "" ? "" : `${value} = extractvalue ${type} ${name}${part.path}`,
      `${value}.same = ${compare} ${part.type} ${value}, ${part.text}`,
      count ? `${value}.all = call i1 @llvm.vector.reduce.and(<${count} x i1> ${value}.same)` : "",
      `call void @check(i1 ${value}.${count ? "all" : "same"}, i32 ${call})`,
    ];
  });
}

const SUPPORT = `
@number = private constant [4 x i8] c"%d\\0A\\00"
@done = private constant [5 x i8] c"done\\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
define internal void @check(i1 %ok, i32 %call) {
  br i1 %ok, label %end, label %report
report:
  call i32 (ptr, ...) @printf(ptr @number, i32 %call)
  br label %end
end:
  ret void
}`;

export function randomSignatures(seed: number, count: number): { callers: string; callees: string } {
  const dice = new Dice(seed);
  const [callers, callees, calls] = [[SUPPORT], [SUPPORT], [] as string[]];
  for (let n = 0; n < count; n++) {
    const convention = dice.pick(CONVENTIONS);
    // LLVM's coldcc restores the registers of its results, other than rax.
    const result = convention === "coldcc" ? BYTE : sample(dice);
    const parameters = Array.from({ length: dice.below(14) }, () => {
      const value = sample(dice);
      const byValue = dice.below(8) === 0 ? `ptr byval(${value.type}) align ${dice.pick([1, 8, 16])}` : null;
      return { value, byValue, type: byValue ?? value.type };
    });
    callees.push(
      `define ${convention} ${result.type} @f${n}(${parameters.map(({ type }, i) => `${type} %p${i}`)}) {`,
      ...parameters.flatMap(({ value, byValue }, i) =>
        byValue
          ? [`%q${i} = load ${value.type}, ptr %p${i}, align 1`, ...check(`%q${i}`, value, n)]
          : check(`%p${i}`, value, n),
      ),
      `ret ${result.type} ${result.text}\n}`,
    );
    const passed = parameters.map(({ type, value, byValue }, i) => `${type} ${byValue ? `%p${i}` : value.text}`);
    callers.push(
      `declare ${convention} ${result.type} @f${n}(${parameters.map(({ type }) => type)})`,
      `define void @call${n}() {`,
      ...parameters.map(({ value: { type, text }, byValue }, i) =>
        byValue ? `%p${i} = alloca ${type}, align 32\nstore ${type} ${text}, ptr %p${i}, align 1` : "",
      ),
      `%result = call ${convention} ${result.type} @f${n}(${passed})`,
      ...check("%result", result, n),
      "ret void\n}",
    );
    calls.push(`call void @call${n}()`);
  }
  callers.push("define i32 @main() {", ...calls, "call i32 @puts(ptr @done)", "ret i32 0\n}");
  return { callers: callers.join("\n"), callees: callees.join("\n") };
}
