/**
 * Random programs over objects of two pointers and three words. A seed gives the same program under each lowering.
 * Whatever is read goes into `@trace`, so that a wrong pointer shows even if an exception ends the program.
 */
import { Dice } from "@wyrm/random-ir";
import { Body, type Cursor, type Lowering, referenceTypeOf, type Variable } from "./body.ts";

const POINTERS = [8, 16];
const WORDS = [24, 32, 40];
const EXCEPTION = "{ ptr, i32 }";
const PERSONALITY = "personality ptr @__gxx_personality_v0";
const STRATEGIES = { none: "", statepoints: 'gc "statepoint-example"', "shadow-stack": 'gc "shadow-stack"' };

/** `ignored` and `token` pads catch everything and never look at it. */
type Handling = "typed" | "ignored" | "token";

class FunctionWriter {
  readonly b: Body;
  private readonly random: Dice;
  private readonly handling: Handling;
  private readonly callee: string | null;
  private readonly objects: Variable[];
  private readonly cursors: Cursor[];
  private readonly distance: number;

  constructor(random: Dice, lowering: Lowering, handling: Handling, callee: string | null) {
    const b = new Body(lowering);
    this.b = b;
    this.random = random;
    this.handling = handling;
    this.callee = callee;
    this.distance = random.pick([0, 0, 4096, -64]);
    this.objects = random.oneIn(5) ? b.lanes() : [b.variable(), b.variable()];
    this.cursors = [b.cursor(this.distance), b.cursor(this.distance)];
  }

  /** Gives an object and a number. */
  write(first: string, second: string, statements: number): void {
    const { b, random } = this;
    for (const [index, value] of [first, second].entries()) {
      this.objects[index]!.set(value);
      this.cursors[index]!.aim(value, random.pick(WORDS));
    }
    this.statements(statements, 0);
    for (const cursor of this.cursors) this.observe(cursor.address());
    const type = `{ ${b.ref}, i64 }`;
    const partial = b.value(`insertvalue ${type} poison, ${b.ref} ${this.object()}, 0`);
    b.emit(`ret ${type} ${b.value(`insertvalue ${type} ${partial}, i64 ${this.number()}, 1`)}`);
  }

  private object(): string {
    return this.random.pick(this.objects).get();
  }

  private number(): string {
    return this.b.value("load i64, ptr @trace");
  }

  private condition(): string {
    return this.b.value(`trunc i64 ${this.b.value(`lshr i64 ${this.number()}, ${this.random.below(6)}`)} to i1`);
  }

  private mix(value: string): void {
    this.b.emit(`call void @mix(i64 ${value})`);
  }

  private observe(address: string): void {
    this.mix(this.b.value(`load i64, ${this.b.ref} ${address}`));
  }

  private allocate(): void {
    this.random.pick(this.objects).set(this.b.call(this.b.ref, "@make()"));
  }

  private statements(count: number, depth: number): void {
    for (let i = 0; i < count; i++) {
      if (depth < 2 && this.random.oneIn(2 + depth)) this.compound(depth + 1);
      else if (this.random.oneIn(2)) this.safepoint();
      else this.access();
    }
  }

  private safepoint(): void {
    const { b, random, callee } = this;
    if (random.oneIn(b.pad === null ? 12 : 3)) {
      b.call("void", "@collect_and_perhaps_throw()");
    } else if (callee !== null && random.oneIn(2)) {
      const type = `{ ${b.ref}, i64 }`;
      const pair = b.call(type, `${callee}(${b.ref} ${this.object()}, ${b.ref} ${this.object()})`);
      const target = random.pick(this.objects);
      const take = (): void => target.set(b.value(`extractvalue ${type} ${pair}, 0`));
      // Under statepoints the whole pair outlives a collection.
      const kept = b.variable();
      if (b.hasRoots) kept.set(b.value(`extractvalue ${type} ${pair}, 0`));
      b.call(b.ref, "@make()");
      if (b.hasRoots) target.set(kept.get());
      else take();
      this.mix(b.value(`extractvalue ${type} ${pair}, 1`));
    } else {
      this.allocate();
    }
  }

  private access(): void {
    const { b, random } = this;
    const { ref } = b;
    const [object, cursor] = [random.pick(this.objects), random.pick(this.cursors)];
    random.pick([
      () => this.observe(cursor.address()),
      () => this.observe(b.offset(object.get(), random.pick(WORDS))),
      () => b.emit(`store i64 ${this.number()}, ${ref} ${cursor.address()}`),
      () => cursor.aim(object.get(), random.pick(WORDS)),
      () => cursor.aim(object.get(), b.value(`select i1 ${this.condition()}, i64 ${WORDS[0]}, i64 ${WORDS[2]}`)),
      () => cursor.follow(this.condition(), random.pick(this.cursors)),
      () => object.set(b.value(`select i1 ${this.condition()}, ${ref} ${this.object()}, ${ref} ${this.object()}`)),
      () =>
        this.mix(
          b.value(
            `zext i1 ${b.value(`icmp eq ${ref} ${cursor.address()}, ${random.pick(this.cursors).address()}`)} to i64`,
          ),
        ),
      () => {
        const [holder, value] = [object.get(), this.object()];
        const field = b.offset(holder, random.pick(POINTERS));
        b.emit(
          b.hasRoots
            ? `call void @llvm.gcwrite(ptr ${value}, ptr ${holder}, ptr ${field})`
            : `store ${ref} ${value}, ${ref} ${field}`,
        );
      },
      () => {
        const holder = this.object();
        const field = b.offset(holder, random.pick(POINTERS));
        const child = b.value(
          b.hasRoots ? `call ptr @llvm.gcread(ptr ${holder}, ptr ${field})` : `load ${ref}, ${ref} ${field}`,
        );
        object.set(b.value(`select i1 ${b.value(`icmp eq ${ref} ${child}, null`)}, ${ref} ${holder}, ${ref} ${child}`));
      },
    ])();
  }

  private compound(depth: number): void {
    const { b, random } = this;
    const choice = random.below(b.pad === null ? 3 : 2);
    const inner = (): void => this.statements(1 + random.below(2), depth);
    const end = b.label();
    if (choice === 0) this.branch(inner, end);
    else if (choice === 1) this.loop(inner, end);
    else this.attempt(inner, end);
    b.begin(end);
  }

  private branch(inner: () => void, end: string): void {
    const { b } = this;
    const arms = [b.label(), b.label()];
    const cases = `i2 0, label %${arms[1]} i2 1, label %${end} i2 2, label %${end}`;
    if (this.random.oneIn(4))
      b.emit(`switch i2 ${b.value(`trunc i64 ${this.number()} to i2`)}, label %${arms[0]} [ ${cases} ]`);
    else b.emit(`br i1 ${this.condition()}, label %${arms[0]}, label %${arms[1]}`);
    for (const arm of arms) {
      b.begin(arm);
      inner();
      b.emit(`br label %${end}`);
    }
  }

  /** A pointer walks the words of an object, and may change objects on the way. */
  private loop(inner: () => void, end: string): void {
    const { b, random } = this;
    const [top, walker, counter] = [b.label(), b.cursor(this.distance), b.variable("i64")];
    walker.aim(this.object(), WORDS[0]!);
    counter.set(b.value(`and i64 ${this.number()}, 1`));
    b.emit(`br label %${top}`);
    b.begin(top);
    inner();
    this.observe(walker.address());
    if (random.oneIn(3)) random.pick(this.cursors).follow(this.condition(), walker);
    walker.advance(8);
    if (random.oneIn(4)) walker.aim(this.object(), random.pick(WORDS.slice(0, 2)));
    const next = b.value(`add i64 ${counter.get()}, 1`);
    counter.set(next);
    b.emit(`br i1 ${b.value(`icmp ult i64 ${next}, 3`)}, label %${top}, label %${end}`);
  }

  private attempt(inner: () => void, end: string): void {
    const { b, random } = this;
    const pad = b.label();
    b.pad = pad;
    inner();
    b.call("void", "@collect_and_perhaps_throw()");
    b.pad = null;
    b.emit(`br label %${end}`);
    b.begin(pad);
    if (this.handling !== "typed") {
      b.value(`landingpad ${this.handling === "token" && !b.hasRoots ? "token" : EXCEPTION} catch ptr null`);
    } else {
      const [type, isCleanup] = [random.pick(["@_ZTIi", "@_ZTIl"]), random.oneIn(2)];
      const exception = b.value(`landingpad ${EXCEPTION} ${isCleanup ? "cleanup" : ""} catch ptr ${type}`);
      if (isCleanup) this.observe(random.pick(this.cursors).address());
      const [caught, missed, id] = [b.label(), b.label(), b.value(`call i32 @llvm.eh.typeid.for.p0(ptr ${type})`)];
      const isCaught = b.value(`icmp eq i32 ${b.value(`extractvalue ${EXCEPTION} ${exception}, 1`)}, ${id}`);
      b.emit(`br i1 ${isCaught}, label %${caught}, label %${missed}`);
      b.begin(missed);
      b.emit(`resume ${EXCEPTION} ${exception}`);
      b.begin(caught);
      const thrown = b.value(
        `call ptr @__cxa_begin_catch(ptr ${b.value(`extractvalue ${EXCEPTION} ${exception}, 0`)})`,
      );
      this.mix(b.value(`load i64, ptr ${thrown}`));
      b.emit("call void @__cxa_end_catch()");
    }
    this.observe(random.pick(this.cursors).address());
    inner();
    b.emit(`br label %${end}`);
  }
}

function randomProgram(seed: number, lowering: Lowering): string {
  const random = new Dice(seed);
  const handling = random.pick<Handling>(["typed", "typed", "ignored", "token"]);
  const ref = referenceTypeOf(lowering);
  const names = random.oneIn(3) ? [`@inner${seed}`, `@p${seed}`] : [`@p${seed}`];
  const functions = names.map((name, index) => {
    const writer = new FunctionWriter(random, lowering, handling, names[index - 1] ?? null);
    writer.write("%a", "%b", names.length > 1 ? 2 : 3);
    const head = `define internal { ${ref}, i64 } ${name}(${ref} %a, ${ref} %b) ${STRATEGIES[lowering]} ${PERSONALITY}`;
    return `${head} {\n${writer.b.text}\n}`;
  });
  return functions.join("\n");
}

/** A module for harness.c. */
export function randomPrograms(seeds: readonly number[], lowering: Lowering): string {
  const ref = referenceTypeOf(lowering);
  const gc = STRATEGIES[lowering];
  const start = new Body(lowering);
  const first = start.variable();
  first.set(start.call(ref, "@make()"));
  const second = start.call(ref, "@make()");
  const pair = start.call(`{ ${ref}, i64 }`, `%program(${ref} ${first.get()}, ${ref} ${second})`);
  const object = start.value(`extractvalue { ${ref}, i64 } ${pair}, 0`);
  start.emit(`ret i64 ${start.value(`load i64, ${ref} ${start.offset(object, WORDS[0]!)}`)}`);
  const fill = WORDS.map(
    (at) =>
      `  %w${at} = getelementptr i8, ${ref} %o, i64 ${at}\n  %n${at} = add i64 %n, ${at}\n  store i64 %n${at}, ${ref} %w${at}`,
  );
  return `target triple = "x86_64-unknown-linux-gnu"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
@trace = external global i64
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
@program_count = constant i64 ${seeds.length}
@programs = constant [${seeds.length} x ptr] [${seeds.map((seed) => `ptr @p${seed}`).join(", ")}]
declare ${lowering === "shadow-stack" ? "" : "noalias"} ${ref} @gc_allocate(i32, i32) nounwind
declare void @perhaps_throw(i64) "gc-leaf-function"
declare ptr @__cxa_begin_catch(ptr) "gc-leaf-function"
declare void @__cxa_end_catch() "gc-leaf-function"
declare i32 @__gxx_personality_v0(...)
declare i32 @llvm.eh.typeid.for.p0(ptr)
declare void @llvm.gcroot(ptr, ptr)
declare ptr @llvm.gcread(ptr, ptr)
declare void @llvm.gcwrite(ptr, ptr, ptr)

define internal void @mix(i64 %value) nounwind noinline "gc-leaf-function" {
  %old = load i64, ptr @trace
  %scaled = mul i64 %old, 1000003
  %high = lshr i64 %scaled, 29
  %sum = add i64 %high, %value
  %new = xor i64 %scaled, %sum
  store i64 %new, ptr @trace
  ret void
}
define internal ${ref} @make() noinline ${gc} {
  %o = call ${ref} @gc_allocate(i32 ${POINTERS.length}, i32 ${WORDS.length})
  call void @mix(i64 1)
  %n = load i64, ptr @trace
${fill.join("\n")}
  ret ${ref} %o
}
define internal void @collect_and_perhaps_throw() ${gc} {
  call ${ref} @make()
  %n = load i64, ptr @trace
  call void @perhaps_throw(i64 %n)
  ret void
}
define internal i64 @start(ptr %program) noinline ${gc} {
${start.text}
}
define i64 @run(ptr %program, i64 %seed) ${PERSONALITY} {
  store i64 %seed, ptr @trace
  %result = invoke i64 @start(ptr %program) to label %returned unwind label %thrown
returned:
  ret i64 %result
thrown:
  landingpad ${EXCEPTION} catch ptr null
  ret i64 -1
}
@seeds = constant [${seeds.length} x i64] [${seeds.map((seed) => `i64 ${seed}`).join(", ")}]
${seeds.map((seed) => randomProgram(seed, lowering)).join("\n")}
`;
}
