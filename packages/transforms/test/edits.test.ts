import { constantInt, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import fc from "fast-check";
import { expect, test } from "vitest";
import { eraseWithOperands } from "../src/edits/erase.ts";
import { SsaUpdater } from "../src/edits/ssa-updater.ts";

const BLOCKS = 8;
const graphs = fc.array(
  fc.record({
    targets: fc.array(fc.integer({ min: 1, max: BLOCKS - 1 }), { minLength: 1, maxLength: 3 }),
    defines: fc.nat(2).map((n) => n === 0),
  }),
  { minLength: BLOCKS, maxLength: BLOCKS },
);

function moduleOf(graph) {
  const blocks = graph.map(({ targets: [first, ...others] }, i) => {
    const cases = others.map((target, n) => `i32 ${n}, label %b${target}`);
    return `b${i}: switch i32 %n, label %b${first} [${cases.join(" ")}]`;
  });
  return parseModule(`define void @f(i32 %n) {\n${blocks.join("\n")}\n}`);
}

test("SsaUpdater gives every path its latest definition, and makes no phi of one value", () => {
  const path = fc.array(fc.nat(5), { minLength: 40, maxLength: 40 });
  const property = fc.property(graphs, path, (graph, choices) => {
    const module = moduleOf(graph);
    const { blocks } = module.getGlobal("f");
    const { i32 } = module.context;
    const updater = new SsaUpdater(i32, "x");
    const defined = blocks.map((_, i) => (i === 0 || graph[i].defines ? constantInt(i32, i) : null));
    for (const [i, value] of defined.entries()) if (value !== null) updater.define(blocks[i], value);
    const starts = blocks.map((block) => updater.valueAtStart(block));
    expect(verifyModule(module)).toEqual([]);
    for (const phi of updater.phis) {
      const inputs = phi.incoming.map(({ value }) => value).filter((value) => value !== phi && value.kind !== "poison");
      expect(new Set(inputs).size).toBeGreaterThan(1);
    }

    const held = new Map();
    const evaluate = (value) => held.get(value) ?? value;
    let [at, latest] = [0, null];
    for (const choice of choices) {
      latest = defined[at] ?? latest;
      const next = graph[at].targets[choice % graph[at].targets.length];
      const inputOf = (phi) => evaluate(phi.incoming.find(({ block }) => block === blocks[at]).value);
      for (const [phi, value] of blocks[next].phis.map((each) => [each, inputOf(each)])) held.set(phi, value);
      expect(evaluate(starts[next]).compact).toBe(latest.compact);
      at = next;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

/** The record that describes the last of some dead instructions, once they have gone. */
function salvaged(lines, location, expression = "") {
  const module = parseModule(`define void @f(i32 %x, ptr %p) !dbg !3 {
      ${lines.join("\n")}
      #dbg_value(${location}, !5, !DIExpression(${expression}), !4)
      ret void
    }
    !llvm.module.flags = !{!2}
    !llvm.dbg.cu = !{!0}
    !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
    !1 = !DIFile(filename: "a.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
    !4 = !DILocation(line: 1, scope: !3)
    !5 = !DILocalVariable(name: "v", scope: !3)`);
  eraseWithOperands(module.getGlobal("f").entry.last.previous);
  expect(verifyModule(module)).toEqual([]);
  const [, place, operations] = /#dbg_value\((.*), !\d+, !DIExpression\((.*?)\)/.exec(printModule(module));
  return `${place}: ${operations.replaceAll(/DW_OP_|DW_ATE_|,/g, "")}`;
}

test("a variable outlives the instructions that computed it", () => {
  expect(salvaged(["%a = sub i32 %x, 3", "%b = sext i32 %a to i64"], "i64 %b")).toBe(
    "i32 %x: constu 3 minus LLVM_convert 32 signed LLVM_convert 64 signed stack_value",
  );
  expect(salvaged(["%q = getelementptr i32, ptr %p, i64 2"], "ptr %q", "DW_OP_LLVM_fragment, 0, 64")).toBe(
    "ptr %p: plus_uconst 8 stack_value LLVM_fragment 0 64",
  );
  const sum = "DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value";
  expect(salvaged(["%a = mul i32 %x, 5"], "!DIArgList(i32 %x, i32 %a)", sum)).toBe(
    "!DIArgList(i32 %x, i32 %x): LLVM_arg 0 LLVM_arg 1 constu 5 mul plus stack_value",
  );
});

test("a variable that would take too long an expression becomes unknown", () => {
  const chain = Array.from({ length: 100 }, (_, i) => `%a${i} = add i32 ${i === 0 ? "%x" : `%a${i - 1}`}, 1`);
  expect(salvaged(chain, "i32 %a99")).toMatch(/^i32 poison: /);
});
