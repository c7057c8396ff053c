/** The statements that programs are made of, and how often each is chosen. */
import { canLend, isBound, isStrong } from "./body.ts";
import { call, maybeThrow } from "./calls.ts";
import { branch, flip, loop } from "./control.ts";
import {
  evict,
  handOver,
  launder,
  leakOnUnwinding,
  meddle,
  orphan,
  outlive,
  smuggle,
  spendAndRegain,
} from "./hazards.ts";
import { fieldsOf, layout, type Ref } from "./model.ts";
import { allocate, nodeSlotOf, staticLeaf } from "./objects.ts";
import { lendToThread, releaseOnSignal, runBeside, runInThread } from "./threads.ts";
import type { Choice, Statement, Writer } from "./writer.ts";

type Test = (ref: Ref, writer: Writer) => boolean;

/** A statement about one reference. It does not fit where none passes the test. */
function on(accepts: Test, write: (writer: Writer, ref: Ref) => unknown): Statement {
  return (writer) => {
    const ref = writer.pick((each) => accepts(each, writer));
    if (ref !== undefined) write(writer, ref);
    return ref !== undefined;
  };
}

function always(write: (writer: Writer) => unknown): Statement {
  return (writer) => {
    write(writer);
    return true;
  };
}

const any: Test = () => true;
const isPresent: Test = (ref, writer) => writer.isNonNull(ref);
const hasFields: Test = (ref, writer) => ref.sort !== "leaf" && writer.isNonNull(ref);
const isNode: Test = (ref, writer) => ref.sort === "node" && writer.isNonNull(ref);
const isUnpinned: Test = (ref, writer) => !writer.pinned.has(ref);

/** A copy around some other statements, as a front end makes for a local variable. */
function bracket(writer: Writer, ref: Ref): void {
  const copy = writer.copy(ref);
  // The lender's end, if it comes here, is what the copy is for.
  const lender = ref.lenders[0] ?? ref;
  if (writer.isSpendable(lender) && writer.random.oneIn(3)) writer.end(lender);
  writer.statements(writer.random.below(3));
  if (!writer.path.refs.includes(copy)) return;
  writer.use(copy);
  writer.end(copy);
}

function readField(writer: Writer, owner: Ref): void {
  const field = writer.field(owner, writer.random.pick(fieldsOf[owner.sort]));
  const sequel = writer.random.pick(["bracket", "bracket", "keep", "nothing"]);
  if (sequel === "bracket") {
    bracket(writer, field);
  } else if (sequel === "keep") {
    writer.copy(field);
    writer.end(field);
  }
}

function writeField(writer: Writer): void {
  const { random } = writer;
  writer.endFieldViews();
  const sort = random.pick(["node", "node", "quiet"]);
  const field = random.pick(fieldsOf[sort]);
  const value = writer.spendable(random.oneIn(3) ? allocate(writer, field.sort) : writer.obtain(field.sort, false));
  const name = writer.spend(value, writer.slotHold);
  const owner = writer.obtain(sort, true);
  const slot = writer.address(owner.name, field.offset);
  const old = writer.take(slot, field.sort);
  writer.put(owner.name, slot, name);
  if (writer.isMarked(owner)) writer.path.marked.add(value.identity).add(old.identity);
  if (!random.oneIn(3)) writer.end(old);
}

function writeGlobal(writer: Writer): void {
  const slot = nodeSlotOf(writer.program);
  const source = writer.obtain("node", false);
  const name = writer.spend(writer.spendable(writer.isMarked(source) ? source : writer.share(source)), writer.slotHold);
  const old = writer.take(slot, "node");
  writer.put("null", slot, name);
  writer.end(old);
}

function readGlobal(writer: Writer): void {
  const view = writer.add(writer.value(`load ptr, ptr ${nodeSlotOf(writer.program)}`), "node", "view");
  writer.path.marked.add(view.identity);
  const copy = writer.copy(view);
  writer.remove(view);
  if (writer.random.oneIn(2)) return;
  // Any release may run a `drop` that empties the global.
  const other = writer.pick((ref) => ref !== copy && writer.isSpendable(ref));
  if (other !== undefined) writer.end(other);
  writer.use(copy);
  writer.end(copy);
}

function lock(writer: Writer, name: string, isMarked: boolean): void {
  const locked = writer.adopt(writer.ask("weak_lock", name), "node");
  if (isMarked) writer.path.marked.add(locked.identity);
  writer.use(locked);
}

function makeWeak(writer: Writer, ref: Ref): void {
  const { random } = writer;
  // An owned value is not named once it is consumed, so the weak reference needs a name of its own.
  const name = isBound(ref) ? writer.spend(writer.copy(ref, "unit"), "unit") : ref.name;
  writer.tell("weak_acquire", name);
  if (isBound(ref)) writer.count("release", name);
  writer.add(name, "node", "weak", { identity: ref.identity });
  if (random.oneIn(2)) return;
  if (writer.isSpendable(ref) && random.oneIn(2)) writer.end(ref);
  lock(writer, name, writer.isMarked(ref));
}

function useWeak(writer: Writer): boolean {
  const weak = writer.path.refs.findLast(({ hold }) => hold === "weak");
  if (weak !== undefined) lock(writer, weak.name, writer.isMarked(weak));
  return weak !== undefined;
}

function writeWeakField(writer: Writer, owner: Ref): void {
  const { name } = writer.pick(({ sort }) => sort === "node")!;
  const slot = writer.address(owner.name, layout.weak);
  const old = writer.value(`load ptr, ptr ${slot}`);
  writer.tell("weak_acquire", name);
  writer.tell("link", owner.name, name);
  writer.emit(`store ptr ${name}, ptr ${slot}`);
  writer.tell("weak_release", old);
}

function readWeakField(writer: Writer, owner: Ref): void {
  lock(writer, writer.value(`load ptr, ptr ${writer.address(owner.name, layout.weak)}`), writer.isMarked(owner));
}

function testForNull(writer: Writer, ref: Ref): void {
  const spendsIt = writer.isSpendable(ref) && writer.random.oneIn(3);
  const ifPresent = (): void => {
    writer.path.nonNull.add(ref.identity);
    writer.nested();
    if (spendsIt) writer.end(ref);
  };
  // Null needs no consumer.
  const ifNull = (): void => (spendsIt ? writer.remove(ref) : writer.statements(writer.random.below(2)));
  branch(writer, writer.value(`icmp ne ptr ${ref.name}, null`), ifPresent, ifNull);
}

function choose(writer: Writer): void {
  const other = (): void => writer.statements(writer.random.below(3));
  branch(writer, flip(writer), () => writer.nested(), other);
}

function tripCount(writer: Writer): string {
  return writer.random.oneIn(3) ? "3" : writer.value("call i32 @few()");
}

function repeat(writer: Writer): void {
  const { random } = writer;
  const start = random.oneIn(2) ? writer.pick() : undefined;
  const carried = start && writer.spendable(start);
  if (random.oneIn(2)) writer.endAll((ref) => ref.needsFields && !writer.pinned.has(ref));
  loop(writer, {
    trips: tripCount(writer),
    ...(carried && { carried }),
    iterate(current) {
      const fresh = current && writer.allows("reading") && random.oneIn(2) ? allocate(writer, current.sort) : null;
      if (current && writer.path.refs.includes(current)) writer.use(current);
      writer.nested();
      if (current === undefined) return undefined;
      return fresh && writer.path.refs.includes(fresh) ? fresh : writer.spendable(writer.obtain(current.sort, false));
    },
  });
}

/** Goes down a list, letting go of each link once it holds the next. */
function walk(writer: Writer, start: Ref): void {
  loop(writer, {
    trips: "4",
    carried: writer.spendable(start),
    stopsAtNull: true,
    iterate(current) {
      writer.use(current!);
      return writer.copy(writer.field(current!, fieldsOf[start.sort][0]!));
    },
  });
}

/** A loop that counts an object, which is dead already if the loop does not run. */
function loopOverMaybeDead(writer: Writer, ref: Ref): void {
  const name = writer.spend(ref, "unit");
  const trips = writer.value("call i32 @few()");
  const skips = writer.value(`icmp eq i32 ${trips}, 0`);
  const [release, nothing] = [(): void => writer.count("release", name), (): void => {}];
  branch(writer, skips, release, nothing);
  loop(writer, { trips, iterate: () => void writer.use(writer.copy({ ...ref, name, hold: "view" }, "unit")) });
  branch(writer, skips, nothing, release);
}

/** Two units of one object, of which one is given up and taken again. */
function releaseThenAcquire(writer: Writer, ref: Ref): void {
  const extra = writer.copy(ref);
  writer.statements(writer.random.below(2));
  if (!writer.path.refs.includes(ref) || !writer.path.refs.includes(extra)) return;
  writer.end(extra);
  if (writer.random.oneIn(2)) writer.use(ref);
  writer.copy(ref, isStrong(extra) ? extra.hold : undefined);
}

function rename(writer: Writer, ref: Ref): void {
  if (!writer.isSpendable(ref) || writer.random.oneIn(2)) {
    writer.derive(ref, writer.ask("borrow", ref.name), "scope");
    return;
  }
  writer.add(writer.ask("move", writer.spend(ref, "owned")), ref.sort, "owned", { identity: ref.identity });
}

function select(writer: Writer, ref: Ref): void {
  const other = writer.pick(({ sort }) => sort === ref.sort)!;
  const name = writer.value(`select i1 ${flip(writer)}, ptr ${ref.name}, ptr ${other.name}`);
  writer.add(name, ref.sort, "view", { lenders: [ref, other], needsFields: ref.needsFields || other.needsFields });
}

function compare(writer: Writer, ref: Ref): void {
  const isSame = writer.value(`icmp eq ptr ${ref.name}, ${writer.pick()!.name}`);
  writer.emit(`call void @print(i64 ${writer.value(`zext i1 ${isSame} to i64`)})`);
}

/** Parks a unit in a stack slot while other things happen. */
function park(writer: Writer, ref: Ref): void {
  const slot = writer.stackSlot("ptr");
  writer.emit(`store ptr null, ptr ${slot}`);
  // Without a call here, LLVM 22's AddressSanitizer moves the store of an argument above that of null.
  writer.value("call i64 @serial()");
  writer.put("null", slot, writer.spend(writer.spendable(ref), writer.slotHold));
  const other = writer.pick();
  if (other !== undefined && writer.isSpendable(other)) writer.end(other);
  writer.take(slot, ref.sort);
}

function renumber(writer: Writer, ref: Ref): void {
  writer.emit(`store i64 ${writer.value("call i64 @serial()")}, ptr ${writer.address(ref.name, layout.id)}`);
}

export const choices: readonly Choice[] = [
  { weight: 8, level: "reading", write: always((writer) => allocate(writer, writer.randomSort())) },
  { weight: 6, level: "calm", write: on(any, (writer, ref) => writer.use(ref)) },
  { weight: 2, level: "calm", write: always((writer) => writer.emit("call void @print(i64 0)")) },
  { weight: 1, level: "calm", write: on(any, compare) },
  { weight: 1, level: "reading", write: on(isPresent, renumber) },
  { weight: 4, level: "calm", write: on(any, (writer, ref) => writer.copy(ref)) },
  { weight: 8, level: "calm", write: on(isUnpinned, (writer, ref) => writer.end(ref)) },
  { weight: 6, level: "calm", write: on(any, bracket) },
  { weight: 2, level: "calm", write: on(any, releaseThenAcquire) },
  { weight: 3, level: "calm", write: on((ref, { program }) => canLend(ref) && program.form !== "plain", rename) },
  { weight: 1, level: "calm", write: on(any, select) },
  { weight: 1, level: "calm", write: on(any, park) },
  { weight: 7, level: "calm", write: on(hasFields, readField) },
  { weight: 6, level: "writing", write: always(writeField) },
  { weight: 2, level: "reading", write: on(any, (writer, ref) => writer.share(ref)) },
  { weight: 2, level: "calm", write: on(isNode, makeWeak) },
  { weight: 4, level: "calm", write: useWeak },
  { weight: 2, level: "reading", write: on(isNode, writeWeakField) },
  { weight: 2, level: "calm", write: on(isNode, readWeakField) },
  { weight: 4, level: "calm", write: always(choose) },
  { weight: 4, level: "calm", write: on((ref, writer) => !writer.isNonNull(ref), testForNull) },
  { weight: 3, level: "calm", write: always(repeat) },
  { weight: 2, level: "calm", write: on(({ sort }) => sort !== "leaf", walk) },
  { weight: 1, level: "calm", write: on((ref, w) => ref.hold === "unit" && w.isSpendable(ref), loopOverMaybeDead) },
  { weight: 4, level: "reading", write: always(orphan) },
  { weight: 4, level: "writing", write: always(evict) },
  { weight: 3, level: "reading", write: always(outlive) },
  { weight: 3, level: "reading", write: always(handOver) },
  { weight: 1, level: "reading", write: spendAndRegain },
  { weight: 2, level: "reading", escapes: true, write: always(meddle) },
  { weight: 1, level: "reading", write: leakOnUnwinding },
  { weight: 4, level: "reading", escapes: true, write: always(smuggle) },
  { weight: 14, level: "calm", write: call },
  { weight: 8, level: "reading", write: maybeThrow },
  { weight: 1, level: "calm", escapes: true, write: always(staticLeaf) },
  { weight: 2, level: "calm", escapes: true, write: on(any, launder) },
  { weight: 3, level: "reading", escapes: true, write: always(writeGlobal) },
  { weight: 3, level: "calm", escapes: true, write: always(readGlobal) },
  { weight: 2, level: "reading", escapes: true, write: runInThread },
  { weight: 2, level: "reading", escapes: true, write: lendToThread },
  { weight: 3, level: "reading", escapes: true, write: runBeside },
  { weight: 2, level: "reading", escapes: true, write: releaseOnSignal },
];
