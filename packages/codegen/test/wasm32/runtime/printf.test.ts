import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { run } from "../../../src/wasm32.ts";
import { compiled, Dice, linkAndRun } from "../../x86-64/native.ts";
import { doubleOf, headers, moduleOf, printing, stringConstant } from "./support.ts";

type Call = [format: string, ...args: string[]];

const EDGES = [
  0,
  -0,
  0.5,
  1.5,
  2.5,
  0.125,
  9.5,
  99.5,
  999999.5,
  0.0001,
  0.00009999995,
  1e5,
  1e6,
  1e22,
  1e23,
  0.1,
  1 / 3,
];
const LIMITS = [5e-324, 2 ** -1022, 2 ** -1023, Number.MAX_VALUE, 1 / 0, -1 / 0, 0x1f8 / 0x100, 0x108 / 0x100];

function randomCall(dice: Dice): Call {
  const bits = (): bigint => (BigInt(dice.below(2 ** 32)) << 32n) | BigInt(dice.below(2 ** 32));
  const stars: string[] = [];
  const amount = (): string => {
    if (dice.below(4) > 0) return String(dice.below(dice.pick([3, 20, 20, 90])) || "");
    stars.push(`i32 ${dice.below(40) - 15}`);
    return "*";
  };
  const letter = dice.pick([..."diouxXcspfFeEgGaAfegfeg"]);
  const allowed = "csp".includes(letter) ? "-" : "diugG".includes(letter) ? "-+ 0" : "-+ 0#";
  const flags = [...allowed].filter(() => dice.below(4) === 0).join("");
  const field = amount() + ("cp".includes(letter) || dice.below(3) === 0 ? "" : `.${amount()}`);
  const call = (length: string, value: string): Call => [`%${flags}${field}${length}${letter}`, ...stars, value];
  if (letter === "c") return call("", `i32 ${65 + dice.below(26) + dice.pick([0, 256])}`);
  if (letter === "s") return call("", dice.pick(["ptr @text", "ptr @text", "ptr null"]));
  if (letter === "p") return call("", `ptr inttoptr (i64 ${dice.pick([0n, bits() >> 20n])} to ptr)`);
  if ("diouxX".includes(letter)) {
    const length = dice.pick(["", "", "hh", "h", "l", "ll", "j", "z", "t"]);
    const width = /^h*$/.test(length) ? 32 : 64;
    const value = dice.pick([0n, -1n, 1n << BigInt(width - 1), bits() >> BigInt(dice.below(64)), bits()]);
    return call(length, `i${width} ${BigInt.asIntN(width, value)}`);
  }
  const decimal = (dice.below(2e6) - 1e6) / dice.pick([1, 2, 8, 10, 1000, 1e9]);
  const values = [dice.pick(EDGES), dice.pick(LIMITS), decimal, decimal].map(doubleOf);
  const nan = dice.pick(["0x7FF8000000000000", "0xFFF8000000000000"]);
  return call(dice.pick(["", "l"]), `double ${dice.pick([...values, ...values, `0x${bits().toString(16)}`, nan])}`);
}

const outputOf = async (text: string): Promise<string> => (await run(moduleOf(text))).output;

testWithTools("cc")("random conversions print as glibc prints them", async () => {
  const dice = new Dice(Number(process.env.WYRM_SEED ?? 1));
  const calls = Array.from({ length: Number(process.env.WYRM_CASES ?? 1000) }, (): Call => {
    const [[first, ...firstArgs], [second, ...secondArgs]] = [randomCall(dice), randomCall(dice)];
    return [`[${first}] %% [${second}]\n`, ...firstArgs, ...secondArgs];
  });
  const text = headers.linux + printing(calls);
  const labelled = (output: string) => output.split("\n").map((line, i) => `${calls[i]} prints ${line}`);
  const expected = labelled(linkAndRun(compiled(text, 0)).stdout.toString());
  expect(expected).toHaveLength(calls.length + 1);
  expect(labelled(await outputOf(text))).toEqual(expected);
});

test.each([
  ["wasm32", "i32", "i32"],
  ["i386", "i32", "i32"],
  ["linux", "i64", "i64"],
  ["windows", "i32", "i64"],
] as const)("on %s, long is %s and size_t is %s", async (target, long, size) => {
  const args = [`${long} -1`, "double 0.5", `${size} -1`, "i32 7", "i64 -2", "ptr @text"];
  const allOnes = (type: string): string => "f".repeat(type === "i32" ? 8 : 16);
  expect(await outputOf(headers[target] + printing([["%lx %g %zx %d %lld %s", ...args]]))).toBe(
    `${allOnes(long)} 0.5 ${allOnes(size)} 7 -2 wyrmling`,
  );
});

// glibc is no oracle here: it drops the zeros when rounding carries into the exponent's range.
test("%#g keeps its zeros", async () => {
  const args = ["double 999999.5", "double 0.0", "double 0.25", "double 3.0"];
  expect(await outputOf(printing([["%#g %#g %#.3g %#.1G", ...args]]))).toBe("1.00000e+06 0.00000 0.250 3.");
});

test("long double has the target's format", async () => {
  const third = "fp128 0xL55555555555555553FFD555555555555";
  const largest = "fp128 0xLFFFFFFFFFFFFFFFF7FFEFFFFFFFFFFFF";
  expect(await outputOf(headers.wasm32 + printing([["%d %.36Lf %La %Lg", "i32 1", third, third, largest]]))).toBe(
    "1 0.333333333333333333333333333333333317 0x1.5555555555555555555555555555p-2 1.18973e+4932",
  );
  expect(await outputOf(headers.windows + printing([["%Lg", "double 2.5"]]))).toBe("2.5");
  await expect(outputOf(headers.linux + printing([["%Lg", "double 2.5"]]))).rejects.toThrow(
    '"%Lg" takes a long double',
  );
});

test("counts, binary, exact widths and wide characters", async () => {
  const calls: Call[] = [
    ["abc%hhn|", "ptr @count"],
    ["%s|%#b %w8d|", "ptr @count", "i32 5", "i32 255"],
    ["%ls|%.4ls|%4lc", "ptr @wide", "ptr @wide", "i32 233"],
  ];
  const variables = "@count = global i32 16640\n@wide = global [4 x i32] [i32 97, i32 233, i32 128009, i32 0]\n";
  expect(await outputOf(variables + printing(calls))).toBe("abc|\x03A|0b101 -1|aé🐉|aé|  é");
});

test.each(["%y", "%1$d", "%", "%5%", "%hf", "%Ld", "%lls", "%lp", "%m"])("%s is an error", async (format) => {
  await expect(outputOf(printing([[format, "i32 1"]]))).rejects.toThrow(`conversion "${format}" is unknown`);
});

test("snprintf cuts its text short, and gives the whole length", async () => {
  const text = `${stringConstant("format", "%d!")}@buffer = global [8 x i8] c"xxxxxxx\\00"
    declare i32 @snprintf(ptr, i32, ptr, ...)
    declare i32 @sprintf(ptr, ptr, ...)
    declare i32 @puts(ptr)
    define i32 @main() {
      %length = call i32 (ptr, i32, ptr, ...) @snprintf(ptr null, i32 0, ptr @format, i32 12345)
      call i32 (ptr, i32, ptr, ...) @snprintf(ptr @buffer, i32 4, ptr @format, i32 12345)
      call i32 @puts(ptr @buffer)
      call i32 (ptr, ptr, ...) @sprintf(ptr @buffer, ptr @format, i32 7)
      call i32 @puts(ptr @buffer)
      ret i32 %length
    }`;
  expect(await run(moduleOf(text))).toEqual({ status: 6, trap: null, output: "123\n7!\n" });
});
