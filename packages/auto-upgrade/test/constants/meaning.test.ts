import { IrError } from "@wyrm/ir-core";
import { runTool, testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { RandomConstants } from "./random-constants.ts";
import { upgraded } from "./upgraded.ts";

const GLOBALS = `target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64"
  @g = global [64 x i8] zeroinitializer, align 16
  @h = global i8 0
  @absent = extern_weak global i8
`;

/** A value with its type before it: as one constant, and as the result of instructions. */
type Pair = [constant: string, computed: string];

/** Builds nests of integer operations on addresses and sizes, with no undefined behaviour in them. */
class Nests {
  readonly instructions: string[] = [];
  private readonly random: RandomConstants;

  constructor(seed: number) {
    this.random = new RandomConstants(seed);
  }

  private emit(type: string, constant: string, instruction: string): Pair {
    const name = `%v${this.instructions.length}`;
    this.instructions.push(`${name} = ${instruction}`);
    return [`${type} ${constant}`, `${type} ${name}`];
  }

  private cast(opcode: string, [constant, computed]: Pair, type: string) {
    return this.emit(type, `${opcode} (${constant} to ${type})`, `${opcode} ${computed} to ${type}`);
  }

  private binary(head: string, type: string, left: Pair, right: Pair) {
    return this.emit(type, `${head} (${left[0]}, ${right[0]})`, `${head} ${left[1]}, ${right[1].replace(/^\S+/, "")}`);
  }

  private pointer(): Pair {
    const { random } = this;
    const text = random.pick([
      ...["@g", "@h", "@absent", "null", "getelementptr ({ i8, i64 }, ptr null, i32 3, i32 1)"],
      `getelementptr ${random.pick(["", "inbounds"])} (i8, ptr @g, i32 ${random.below(65)})`,
      "getelementptr (i16, ptr @g, i8 -3)",
    ]);
    // Hidden from LLVM's own folding, so that the machine computes the expected value.
    return this.emit("ptr", text, `call ptr asm "", "=r,0"(ptr ${text})`);
  }

  integer(bits: number, depth: number): Pair {
    const { random } = this;
    const type = `i${bits}`;
    const literal = (...values: number[]): Pair => {
      const text = `${type} ${random.pick(values)}`;
      return [text, text];
    };
    if (depth === 0) return this.cast("ptrtoint", this.pointer(), type);
    const inner = (width = bits) => this.integer(width, depth - 1);
    const word = (words: string) => random.pick(words.split(" "));
    const other = random.pick([8, 32, 64, 128].filter((width) => width !== bits));
    const compare = (left: Pair, right: Pair) =>
      this.cast(word("zext sext"), this.binary(`icmp ${word("eq ne ult uge slt sgt")}`, "i1", left, right), type);
    return random.pick([
      () => this.binary(word("add sub xor mul and or"), type, inner(), inner()),
      () => this.binary("sub", type, inner(), inner()),
      () => this.binary(word("add sub mul and or"), type, inner(), literal(0, 1, -1, 3, 7, 12, -8, -16, 48, -64)),
      () => this.binary(word("shl lshr ashr udiv sdiv urem srem"), type, inner(), literal(1, 2, 3, 4)),
      () => this.cast(other > bits ? "trunc" : word("zext sext"), inner(other), type),
      () => this.cast("ptrtoint", this.cast("inttoptr", inner(other), "ptr"), type),
      () => compare(inner(), random.below(2) === 0 ? inner() : literal(0)),
      () => compare(this.pointer(), this.pointer()),
    ])();
  }
}

/** What an initializer becomes, or null if it is refused. */
function restated(constant: string) {
  try {
    return /^@x = global (.*)/m.exec(upgraded(`${GLOBALS}@x = global ${constant}`).text)![1]!;
  } catch (error) {
    if (error instanceof IrError && error.kind === "unsupported") return null;
    throw error;
  }
}

testWithTools("lli-22")("expanded and restated expressions have the values that instructions compute", () => {
  const nests = new Nests(4);
  const cases = Array.from({ length: 300 }, (_, i) => nests.integer([8, 32, 64, 128][i % 4]!, 1 + (i % 3)));
  const initializers = cases.flatMap(([constant, computed]) => {
    const text = restated(constant);
    return text === null ? [] : [[text, computed, constant]];
  });
  expect(initializers.length).toBeGreaterThan(cases.length / 3);

  const all = [...cases, ...initializers];
  const checks = all.map(
    ([constant, computed], i) => `%same${i} = icmp eq ${constant}, ${computed!.split(" ")[1]}
      %last${i + 1} = select i1 %same${i}, i32 %last${i}, i32 ${i}`,
  );
  const program = `${GLOBALS}
    @format = constant [3 x i8] c"%d\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
      ${nests.instructions.join("\n")}
      %last0 = add i32 -1, 0
      ${checks.join("\n")}
      call i32 (ptr, ...) @printf(ptr @format, i32 %last${all.length})
      ret i32 0
    }`;
  const { stdout, stderr } = runTool("lli-22", ["-O0", "-"], upgraded(program).text);
  expect({ wrong: all[Number(stdout)], output: `${stdout}${stderr}` }).toEqual({ wrong: undefined, output: "-1" });
});
