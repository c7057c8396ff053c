/** Threads, arranged so that what is printed never depends on how they are scheduled. */
import { addFunction, calleeLevel } from "./calls.ts";
import { fieldsOf, type Level, type Ref, type Signature } from "./model.ts";
import { globalOf, SANITIZED } from "./objects.ts";
import type { Writer } from "./writer.ts";

/** A marked reference. If it can, it relies on a mark that was set through another object. */
function sendable(writer: Writer): Ref {
  const { random } = writer;
  let ref = writer.pick((each) => writer.isMarked(each)) ?? writer.obtain(writer.randomSort(), true);
  if (!writer.isMarked(ref)) ref = writer.share(ref);
  const fields = fieldsOf[ref.sort];
  return fields.length > 0 && writer.isNonNull(ref) && random.oneIn(2) ? writer.field(ref, random.pick(fields)) : ref;
}

/** The function of a thread, which takes a plain unit or an unowned pointer. */
function routineFor(writer: Writer, ref: Ref, level: Level, mode: "unit" | "view"): Signature | null {
  const parameters = [{ sort: ref.sort, mode, isNonNull: writer.isNonNull(ref) }];
  return addFunction(writer, { parameters, result: null, level, mayThrow: false, isRecursive: false });
}

/** Waits while another thread does what it likes with an object. */
export function runInThread(writer: Writer): boolean {
  if (writer.program.functionsLeft === 0) return false;
  const level = calleeLevel(writer);
  let ref = sendable(writer);
  if (level === "writing") {
    ref = writer.copy(ref);
    writer.endFieldViews();
  }
  const routine = routineFor(writer, ref, level, "view")!;
  writer.emit(`call void @join(ptr ${writer.value(`call ptr @spawn(ptr ${routine.name}, ptr ${ref.name}, i1 true)`)})`);
  return true;
}

/** Lends an object to a thread through a function that is `captures(none)`. Calm code keeps nothing. */
export function lendToThread(writer: Writer): boolean {
  if (writer.program.functionsLeft === 0) return false;
  const ref = sendable(writer);
  writer.emit(`call void @lend(ptr ${routineFor(writer, ref, "calm", "view")!.name}, ptr ${ref.name})`);
  return true;
}

/** Two threads count one object at once. It outlives both, so no `drop` runs meanwhile. */
export function runBeside(writer: Writer): boolean {
  if (writer.program.functionsLeft === 0) return false;
  const ref = sendable(writer);
  const mode = writer.random.pick(["unit", "view"]);
  const routine = routineFor(writer, ref, "calm", mode)!;
  const name = mode === "unit" ? writer.spend(writer.copy(ref), "unit") : ref.name;
  const thread = writer.value(`call ptr @spawn(ptr ${routine.name}, ptr ${name}, i1 false)`);
  const { level } = writer;
  writer.level = "calm";
  writer.pinning(() => {
    writer.use(writer.copy(ref));
    writer.nested();
    writer.endAll((each) => !writer.pinned.has(each));
  });
  writer.level = level;
  writer.emit(`call void @join(ptr ${thread})`);
  return true;
}

function waitFor(writer: Writer, flag: string, stage: number): void {
  const [spin, after] = [writer.fork(), writer.fork()];
  writer.emit(`br label %${spin.block.label}`);
  writer.path = spin;
  writer.emit("call void @relax()");
  const isReached = writer.value(
    `icmp eq i32 ${writer.value(`load atomic i32, ptr ${flag} acquire, align 4`)}, ${stage}`,
  );
  writer.emit(`br i1 ${isReached}, label %${after.block.label}, label %${spin.block.label}`);
  writer.path = after;
}

/** Another thread gives up its unit when told to, and nothing but atomics shows that it may. */
export function releaseOnSignal(writer: Writer): boolean {
  const { program } = writer;
  let ref = writer.spendable(writer.obtain("node", true));
  if (!writer.isMarked(ref)) writer.ask("cast_to_shared_irreversible", ref.name);
  const flag = globalOf(program, "stage", (name) => `${name} = internal global i32 0`);
  const routine = globalOf(
    program,
    "obey",
    (name) => `define internal void ${name}(ptr %object) nounwind ${SANITIZED} {
  br label %spin
spin:
  call void @relax()
  %stage = load atomic i32, ptr ${flag} acquire, align 4
  %told = icmp eq i32 %stage, 1
  br i1 %told, label %go, label %spin
go:
  call void @rc.shared_release(ptr %object)
  store atomic i32 2, ptr ${flag} release, align 4
  ret void
}`,
  );
  const name = writer.spend(ref, "unit");
  const thread = writer.value(`call ptr @spawn(ptr ${routine}, ptr ${name}, i1 false)`);
  ref = writer.copy({ ...ref, name, hold: "view" });
  writer.emit(`store atomic i32 1, ptr ${flag} release, align 4`);
  waitFor(writer, flag, 2);
  writer.useAndEnd(ref);
  writer.emit(`call void @join(ptr ${thread})`);
  return true;
}
