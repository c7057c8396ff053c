/** Random programs, many to a module. Each prints one number, which depends on all that it has read and written. */
import { Dice } from "@wyrm/random-ir";
import { Annotator, type Lie, Nodes, randomLeaves } from "./annotator.ts";
import { CELLS, RandomFunction, SLOTS } from "./body.ts";
import { Machine, type Pointer, Undefined } from "./machine.ts";

const ARRAYS = 5;
const NULL: Pointer = { region: null, offset: 0, basedOn: [] };

const SHARED = `declare i32 @dprintf(i32, ptr, ...)
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1) #0
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1) #0
attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
@format = constant [7 x i8] c"%d %d\\0A\\00"

define weak i32 @digest(i32 %start, ptr %array) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %mixed, %loop ]
  %address = getelementptr i32, ptr %array, i32 %index
  %value = load i32, ptr %address
  %scaled = mul i32 %sum, 31
  %mixed = add i32 %scaled, %value
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, ${CELLS}
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}`;

/** A program that has been run. Its constructor throws `Undefined` if that went wrong. */
export class Program {
  readonly seed: number;
  /** The line that it must print. */
  readonly expected: string;
  private readonly functions: RandomFunction[] = [];
  private readonly rest: string[] = [];

  constructor(seed: number, random: Dice) {
    this.seed = seed;
    const global = (name: string): string => `@p${seed}.${name}`;
    const arrayOf = (cells: (number | Pointer)[], cellSize: number): Pointer => ({
      ...NULL,
      region: { leaves: randomLeaves(random), cells, cellSize, birth: 0 },
    });
    const arrays = new Map<string, Pointer>();
    for (let index = 0; index < ARRAYS; index++) {
      const cells = random.list(CELLS, CELLS, () => random.below(24) - 4);
      const name = global(`array${index}`);
      this.rest.push(`${name} = global [${CELLS} x i32] [${cells.map((cell) => `i32 ${cell}`).join(", ")}], align 64`);
      arrays.set(name, arrayOf(cells, 4));
    }
    const somePointer = (): [string, Pointer] => {
      const [[name, array], offset] = [random.pick([...arrays]), random.pick([0, 0, 0, 1, 4])];
      return [`ptr getelementptr (i32, ptr ${name}, i32 ${offset})`, { ...array, offset }];
    };
    const tableOf = (
      name: string,
      type: string,
      entries: [string, Pointer][],
      spell: (text: string) => string,
    ): Pointer => {
      const elements = entries.map(([text]) => spell(text)).join(", ");
      this.rest.push(`${global(name)} = global [${entries.length} x ${type}] [${elements}], align 64`);
      return arrayOf(
        entries.map(([, pointer]) => pointer),
        8,
      );
    };
    const last: [string, Pointer] = random.oneIn(2) ? ["ptr null", NULL] : somePointer();
    const table = tableOf("table", "ptr", [...random.list(SLOTS, SLOTS, somePointer), last], (text) => text);
    const integers = tableOf(
      "addresses",
      "i64",
      random.list(SLOTS, SLOTS, somePointer),
      (text) => `i64 ptrtoint (${text} to i64)`,
    );

    const around = { random, machine: new Machine(), arrays, addresses: [global("addresses"), integers] as const };
    for (let left = 2 + random.below(3); left > 0; left--) {
      this.functions.push(new RandomFunction(global(`f${left}`), [...this.functions], around, left === 1));
    }
    const [a, b, count] = [somePointer(), somePointer(), 1 + random.below(3)];
    let sum = this.functions.at(-1)!.run([a[1], b[1], table], count);
    for (const { region } of arrays.values())
      for (const cell of region!.cells) sum = (Math.imul(sum, 31) + Number(cell)) | 0;
    this.expected = `${seed} ${sum}`;
    this.rest.push(
      `define weak void ${global("main")}() {`,
      `  %s0 = call i32 ${global("f1")}(${a[0]}, ${b[0]}, ptr ${global("table")}, i32 ${count})`,
      ...[...arrays.keys()].map((name, index) => `  %s${index + 1} = call i32 @digest(i32 %s${index}, ptr ${name})`),
      `  call i32 (i32, ptr, ...) @dprintf(i32 1, ptr @format, i32 ${seed}, i32 %s${ARRAYS})`,
      "  ret void\n}",
    );
  }

  text(annotator: Annotator | null): string {
    return [...this.functions.map((fn) => fn.text(annotator)), ...this.rest].join("\n");
  }
}

export function programFor(seed: number): Program {
  // A generator's states are evenly spaced, so its start must be scrambled too.
  const random = new Dice(new Dice(seed).below(2 ** 31));
  for (;;) {
    try {
      return new Program(seed, random);
    } catch (error) {
      if (!(error instanceof Undefined)) throw error;
    }
  }
}

/** Plants one lie, if the program has a place for it. */
function annotatedText(program: Program, nodes: Nodes, kind: Lie | null): string {
  const annotator = (place: number): Annotator =>
    new Annotator({ random: new Dice(~program.seed), nodes, lie: kind && { kind, place } });
  const honest = annotator(-1);
  const text = program.text(honest);
  return honest.chances === 0 ? text : program.text(annotator(program.seed % honest.chances));
}

/** One module that runs them all in turn. */
export function moduleText(programs: readonly Program[], annotations: "none" | "true" | Lie): string {
  const nodes = new Nodes();
  const texts = programs.map((program) =>
    annotations === "none"
      ? program.text(null)
      : annotatedText(program, nodes, annotations === "true" ? null : annotations),
  );
  const calls = programs.map(({ seed }) => `  call void @p${seed}.main()`);
  return [SHARED, ...texts, "define i32 @main() {", ...calls, "  ret i32 0\n}", ...nodes.lines, ""].join("\n");
}
