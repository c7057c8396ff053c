/** Random accesses to the bytes of a few allocas must leave the same bytes behind after `sroa`, in both byte orders. */
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, testWithTools } from "@wyrm/testing";
import fc from "fast-check";
import { expect } from "vitest";
import { passes, runPipeline } from "../src/index.ts";

const SIZE = 24;
const allocaTypes = ["[24 x i8]", "{ ptr, i32, float, i16 }", "[3 x double]"];
const sizes = {
  i8: 1,
  i16: 2,
  i24: 3,
  i32: 4,
  i64: 8,
  i128: 16,
  ptr: 8,
  "<2 x i32>": 8,
  "<4 x i16>": 8,
  "<4 x i8>": 4,
};
const types = [...Object.entries(sizes), ["{ i16, [2 x i8] }", 4], ["<2 x ptr>", 16]];

const address = fc.record({ alloca: fc.nat(2), offset: fc.nat(11).map((n) => (n < 8 ? 4 * n : n - 7)) });
const step = fc.record({
  kind: fc.constantFrom("value", "value", "memmove", "memset"),
  from: address,
  to: address,
  type: fc.constantFrom(...types),
  length: fc.nat(SIZE),
});

function stepText({ kind, from, to, type: [type, typeSize], length }, n) {
  const size = kind === "value" ? typeSize : length;
  const at = ({ alloca, offset }) => `getelementptr i8, ptr %a${alloca}, i64 ${Math.min(offset, SIZE - size)}`;
  const bodies = {
    value: `%v${n} = load ${type}, ptr %from${n}, align 1\nstore ${type} %v${n}, ptr %to${n}, align 1`,
    memmove: `call void @llvm.memmove.p0.p0.i64(ptr %to${n}, ptr %from${n}, i64 ${size}, i1 false)`,
    memset: `%b${n} = load i8, ptr %a${from.alloca}\ncall void @llvm.memset.p0.i64(ptr %to${n}, i8 %b${n}, i64 ${size}, i1 false)`,
  };
  return `%from${n} = ${at(from)}\n%to${n} = ${at(to)}\n${bodies[kind]}`;
}

/** What the steps leave in the three allocas, end to end. */
function simulate(steps) {
  const bytes = Buffer.from(Array.from({ length: 3 * SIZE }, (_, i) => i + 1));
  for (const { kind, from, to, type, length } of steps) {
    const size = kind === "value" ? type[1] : length;
    const [source, target] = [from, to].map(({ alloca, offset }) => alloca * SIZE + Math.min(offset, SIZE - size));
    if (kind === "memset") bytes.fill(bytes[from.alloca * SIZE], target, target + size);
    else bytes.copyWithin(target, source, source + size);
  }
  return bytes;
}

function functionText(steps, index, numberOf) {
  const each = (line) => allocaTypes.map((type, i) => line(i, type)).join("\n");
  const part = (bytes, i) => numberOf(bytes.subarray(i * SIZE, (i + 1) * SIZE));
  return `define i1 @f${index}() {
    ${each((i, type) => `%a${i} = alloca ${type}`)}
    ${each((i) => `store i192 ${part(simulate([]), i)}, ptr %a${i}, align 1`)}
    ${steps.map(stepText).join("\n")}
    ${each((i) => `%r${i} = load i192, ptr %a${i}, align 1\n%ok${i} = icmp eq i192 %r${i}, ${part(simulate(steps), i)}`)}
    %both = and i1 %ok0, %ok1
    %all = and i1 %both, %ok2
    ret i1 %all
  }`;
}

const cases = fc.sample(fc.array(step, { minLength: 1, maxLength: 6 }), { seed: 1, numRuns: 150 });

function optimizedCases(order) {
  const numberOf = (bytes) => BigInt(`0x${Buffer.from(order === "e" ? bytes.toReversed() : bytes).toString("hex")}`);
  const functions = cases.map((steps, index) => functionText(steps, index, numberOf));
  const module = parseModule(`target datalayout = "${order}-i64:64"\n${functions.join("\n")}`);
  runPipeline(module, [passes.sroa], { verifyEach: true });
  const text = printModule(module);
  expect(text.split(" = alloca ").length).toBeLessThan(cases.length / 4);
  return text;
}

testWithTools("lli-22")("sroa keeps every byte in its place", () => {
  const checks = cases.map(
    (_, i) => `%ok${i} = call i1 @f${i}()\n%s${i + 1} = select i1 %ok${i}, i32 %s${i}, i32 ${i + 1}`,
  );
  const main = `define i32 @main() {\n%s0 = add i32 0, 0\n${checks.join("\n")}\nret i32 %s${cases.length}\n}`;
  const program = optimizedCases("e").replace(/^target datalayout.*/m, "") + main;
  expect(runTool("lli-22", ["-O0"], program).status, "the number of a wrong case").toBe(0);
});

// Big-endian code cannot be run, so LLVM works out the results, and gets to the end of most.
testWithTools("opt-22")("sroa keeps every byte in its place on a big-endian target", () => {
  const folded = String(runTool("opt-22", ["-S", "-O1"], optimizedCases("E")).stdout);
  expect(folded).not.toMatch(/ret i1 (false|poison|undef)/);
  expect(folded.split("ret i1 true").length).toBeGreaterThan(0.75 * cases.length);
});
