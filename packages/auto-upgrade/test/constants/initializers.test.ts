import { runTool, testWithTools } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { upgraded } from "./upgraded.ts";

const GLOBALS = "@g = global [8 x i32] zeroinitializer, align 16\n@h = global i8 0\n@weak = extern_weak global i8\n";
const G = "ptrtoint (ptr @g to i64)";
const element = (index: number) => `ptr getelementptr inbounds ([8 x i32], ptr @g, i64 0, i64 ${index})`;
const sizeOf = (type: string) => `i64 ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i64)`;

function initializer(constant: string, layout = "e-i64:64") {
  const { text, warnings } = upgraded(`target datalayout = "${layout}"\n${GLOBALS}@x = global ${constant}`);
  return { value: /^@x = global (.*)/m.exec(text)![1], warnings };
}

describe("a removed expression in an initializer", () => {
  test.each([
    [`i64 mul (${sizeOf("{ i8, i64 }")}, i64 100)`, "i64 1600"],
    [`i64 sdiv (i64 sub (i64 ptrtoint (${element(5)} to i64), i64 ${G}), i64 4)`, "i64 5"],
    [`i1 icmp ult (${element(1)}, ${element(2)})`, "i1 true"],
    [`i1 icmp eq (i64 ${G}, i64 0)`, "i1 false"],
    ["i8 select (i1 icmp eq (ptr @g, ptr @h), i8 1, i8 2)", "i8 2"],
    [`i64 or (i64 ${G}, i64 3)`, `i64 add (i64 ${G}, i64 3)`],
    [`i64 and (i64 ${G}, i64 -8)`, `i64 ${G}`],
    [`i64 urem (i64 ptrtoint (${element(3)} to i64), i64 8)`, "i64 4"],
    [`i128 zext (i64 ${G} to i128)`, "i128 ptrtoint (ptr @g to i128)"],
    ["i64 lshr (i64 bitcast (<2 x i32> <i32 1, i32 2> to i64), i64 32)", "i64 2"],
    [`[2 x i64] [${sizeOf("i16")}, i64 shl (${sizeOf("i16")}, i64 8)]`, `[2 x i64] [${sizeOf("i16")}, i64 512]`],
  ])("%s is %s", (constant, value) => {
    expect(initializer(constant)).toEqual({ value, warnings: [] });
  });

  test("follows the byte order and the pointer size", () => {
    expect(initializer("i64 lshr (i64 bitcast (<2 x i32> <i32 1, i32 2> to i64), i64 32)", "E").value).toBe("i64 1");
    expect(initializer(`i64 udiv (${sizeOf("[4 x ptr]")}, i64 2)`, "e-p:32:32").value).toBe("i64 8");
  });

  test("warns if it rests on a layout that the module does not give", () => {
    expect(initializer(`i64 udiv (${sizeOf("[4 x i32]")}, i64 2)`, "")).toEqual({ value: "i64 8", warnings: [] });
    expect(initializer(`i64 udiv (${sizeOf("[4 x ptr]")}, i64 2)`, "").warnings).toHaveLength(1);
  });

  test.each([
    [`i64 udiv (i64 ${G}, i64 3)`, "udiv"],
    ["i1 icmp eq (ptr @weak, ptr null)", "icmp"],
    ["i1 icmp ult (ptr @g, ptr @h)", "icmp"],
    [`i1 icmp eq (${element(8)}, ptr @h)`, "icmp"],
    ["i1 icmp eq (i8 ptrtoint (ptr @g to i8), i8 0)", "icmp"],
  ])("%s is refused", (constant, opcode) => {
    expect(() => initializer(constant)).toThrow(new RegExp(`old.ll:5:1: error: the initializer of @x .* '${opcode}'`));
  });

  testWithTools("lli-22")("has the value that the instruction computes", () => {
    const [wide, narrow] = [`i64 ptrtoint (${element(3)} to i64)`, `i8 ptrtoint (${element(3)} to i8)`];
    const cases = [
      ...["mul 3", "mul -2", "shl 2", "and 255", "and 4084", "and -4096", "or 1", "or 255", "urem 64"].map((text) => {
        const [opcode, number] = text.split(" ");
        return [`${opcode} (${wide}, i64 ${number})`, `${opcode} ${wide}, ${number}`];
      }),
      ...["zext", "sext"].map((opcode) => [`${opcode} (${narrow} to i64)`, `${opcode} ${narrow} to i64`]),
    ];
    // Object files cannot hold most of these, so the restated constants are compared as operands.
    const checks = cases.map(
      ([expression, instruction], i) => `
        %v${i} = ${instruction}
        %same${i} = icmp eq ${initializer(`i64 ${expression}`).value}, %v${i}
        %status${i + 1} = select i1 %same${i}, i32 %status${i}, i32 ${i + 1}`,
    );
    const program = `${GLOBALS}define i32 @main() {\n%status0 = add i32 0, 0${checks.join("")}\nret i32 %status${cases.length}\n}`;
    expect(runTool("lli-22", ["-O0", "-"], program)).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("inrange on an index", () => {
  const table = (indices: string) => `ptr getelementptr inbounds ({ [2 x ptr], [4 x ptr] }, ptr @g, ${indices})`;

  test.each([
    ["i32 0, inrange i32 1, i32 1", "e", "inrange(-8, 24)"],
    ["i32 0, inrange i32 1, i32 1", "e-p:32:32", "inrange(-4, 12)"],
    ["i32 0, inrange i32 0, i32 0", "e", "inrange(0, 16)"],
    ["inrange i32 0, i32 1, i32 0", "e", "inrange(-16, 32)"],
    ["i32 0, i32 1, inrange i32 2", "e", "inrange(0, 8)"],
  ])("%s under %s becomes %s", (indices, layout, range) => {
    expect(initializer(table(indices), layout).value).toContain(range);
  });

  test("is dropped when an index is not a number", () => {
    expect(initializer(table(`i32 0, inrange i32 1, i64 ${G}`)).value).not.toContain("inrange");
  });
});
