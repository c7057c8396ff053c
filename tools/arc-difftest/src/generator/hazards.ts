/** Statements in which one copy or one mark is all that keeps a program right, which chance seldom brings about. */
import { call, callOf } from "./calls.ts";
import { fieldsOf, type Ref, type Signature, type Sort } from "./model.ts";
import { allocate, globalOf, nodeSlotOf } from "./objects.ts";
import { Writer } from "./writer.ts";

/** Uses a copy after `harm` has taken away whatever else kept its object alive. */
function survive(writer: Writer, source: Ref, harm: () => void): void {
  const { random } = writer;
  const copy = writer.copy(source);
  if (random.oneIn(2)) writer.use(copy);
  harm();
  if (random.oneIn(4)) call(writer);
  if (!writer.path.refs.includes(copy)) return;
  if (random.oneIn(4)) writer.emit("call void @print(i64 0)");
  else if (writer.isNonNull(copy) && random.oneIn(2)) writer.useAndEnd(copy);
  else writer.use(copy);
  writer.end(copy);
}

/** A function of the program that takes one reference. */
function helper(
  writer: Writer,
  role: string,
  shape: Omit<Signature, "name">,
  write: (body: Writer) => void,
): Signature {
  const { program } = writer;
  const name = globalOf(program, role, (name) => {
    const body = new Writer(program, { ...shape, name }, writer.choices);
    body.define({ linkage: "internal", more: "noinline" }, () => write(body));
    return program.definitions.get(name)!;
  });
  return { ...shape, name };
}

const simple = { result: null, level: "reading", mayThrow: false, isRecursive: false } as const;

/** Gives up a unit, here or in a callee that may have more to do afterwards. */
function letGo(writer: Writer, ref: Ref): void {
  const { random } = writer;
  if (random.oneIn(2)) {
    writer.end(ref);
    return;
  }
  const [mode, goesOn] = [writer.strong(), random.oneIn(2)];
  const parameters = [{ sort: ref.sort, mode, isNonNull: false }];
  const sink = helper(writer, `sink.${ref.sort}.${mode}.${goesOn}`, { ...simple, parameters }, (body) => {
    body.use(body.path.refs[0]!);
    body.endAll();
    if (goesOn) body.emit("call void @print(i64 1)");
  });
  writer.emit(`call void ${sink.name}(ptr ${mode === "owned" ? '"rc.owned" ' : ""}${writer.spend(ref, mode)})`);
}

function withOnlyChild(writer: Writer, sort: Sort): { parent: Ref; child: Ref; offset: number } {
  const field = writer.random.pick(fieldsOf[sort]);
  const parent = allocate(writer, sort, { children: [[field, fresh(writer, field.sort)]] });
  const child = writer.field(parent, field);
  writer.path.nonNull.add(child.identity);
  return { parent, child, offset: field.offset };
}

/** The parent's `drop` releases the child. */
export function orphan(writer: Writer): void {
  const { parent, child } = withOnlyChild(writer, writer.random.pick(["node", "node", "quiet"]));
  survive(writer, child, () => letGo(writer, parent));
}

/** The slot is emptied, here or in a callee. */
export function evict(writer: Writer): void {
  const { parent, child, offset } = withOnlyChild(writer, "node");
  const empty = (body: Writer, owner: Ref): void =>
    letGo(body, body.take(body.address(owner.name, offset), child.sort));
  survive(writer, child, () => {
    writer.endFieldViews();
    if (writer.random.oneIn(2)) {
      empty(writer, parent);
      return;
    }
    const mode = parent.hold === "owned" ? "lent" : "view";
    const parameters = [{ sort: "node", mode, isNonNull: true }] as const;
    const { name } = helper(writer, `evict.${offset}.${mode}`, { ...simple, parameters }, (body) =>
      empty(body, body.path.refs[0]!),
    );
    writer.emit(`call void ${name}(ptr ${mode === "lent" ? '"rc.borrowed" ' : ""}${parent.name})`);
  });
}

/** An unrelated object's `drop` empties the global. */
export function meddle(writer: Writer): void {
  const slot = nodeSlotOf(writer.program);
  const meddler = allocate(writer, "node", { temper: "meddling", children: [] });
  const old = writer.take(slot, "node");
  const shared = writer.share(fresh(writer, "node"));
  writer.put("null", slot, writer.spend(shared.lenders[0] ?? shared, writer.slotHold));
  const view = writer.add(writer.value(`load volatile ptr, ptr ${slot}`), "node", "view");
  writer.path.nonNull.add(view.identity);
  survive(writer, view, () => {
    writer.remove(view);
    writer.end(meddler);
  });
  writer.end(old);
}

function fresh(writer: Writer, sort: Sort): Ref {
  return allocate(writer, sort, { children: [] });
}

/** The original is given up under another name, or by a callee, while the copy lives. */
export function outlive(writer: Writer): void {
  const original = fresh(writer, writer.random.pick(["node", "node", "quiet", "leaf"]));
  const name = writer.value(`select i1 ${writer.value("call i1 @flip()")}, ptr ${original.name}, ptr null`);
  const alias = writer.add(name, original.sort, "view", { lenders: [original] });
  survive(writer, writer.random.oneIn(2) ? alias : original, () => letGo(writer, original));
}

/** The copy is given up first, so that the original decides when the object dies. */
export function handOver(writer: Writer): void {
  const original = fresh(writer, writer.random.pick(["node", "node", "quiet"]));
  const copy = writer.copy(original);
  const field = fieldsOf.node.find(({ sort }) => sort === original.sort)!;
  letGo(writer, writer.random.oneIn(3) ? copy : allocate(writer, "node", { children: [[field, copy]] }));
  if (writer.random.oneIn(2)) writer.use(original);
  else writer.emit("call void @print(i64 0)");
  letGo(writer, original);
}

/** A pair that looks nested, though a callee spends its unit and another makes it good. */
export function spendAndRegain(writer: Writer): boolean {
  if (writer.program.form === "ownership") return false;
  const outer = writer.add(writer.spend(fresh(writer, "node"), "unit"), "node", "unit");
  letGo(writer, writer.copy(outer, "unit"));
  const parameters = [{ sort: "node", mode: "view", isNonNull: false }] as const;
  const retain = helper(
    writer,
    "retain",
    { ...simple, parameters, result: { sort: "node", mode: "retains" } },
    () => {},
  );
  writer.emit(`call void ${retain.name}(ptr ${outer.name})`);
  writer.count("release", outer.name);
  writer.use(outer);
  return true;
}

/** A callee's plain unit leaks if an exception passes, and its object then never dies. */
export function leakOnUnwinding(writer: Writer): boolean {
  if (writer.program.form === "ownership") return false;
  const parameters = [{ sort: "node", mode: "view", isNonNull: true }] as const;
  const careless = helper(writer, "careless", { ...simple, parameters, mayThrow: true }, (body) => {
    body.copy(body.path.refs[0]!, "unit");
    body.emit("call void @maybe_throw()");
  });
  callOf(writer, careless);
  return true;
}

/** Gives an object a name that is hard to trace back to it. */
export function launder(writer: Writer, ref: Ref): Ref {
  const route = writer.random.pick(["integer", "punned", "copied", "outside"]);
  const [from, to] = [writer.stackSlot("[2 x ptr]"), writer.stackSlot("[2 x ptr]")];
  writer.emit(`store ptr ${ref.name}, ptr ${from}`);
  if (route === "integer") writer.emit(`store i64 ${writer.value(`ptrtoint ptr ${ref.name} to i64`)}, ptr ${to}`);
  if (route === "punned") writer.emit(`store i64 ${writer.value(`load volatile i64, ptr ${from}`)}, ptr ${to}`);
  if (route === "copied") writer.emit(`call void @llvm.memcpy.p0.p0.i64(ptr ${to}, ptr ${from}, i64 8, i1 true)`);
  if (route === "outside") writer.emit(`call void @copy_word(ptr ${to}, ptr ${from})`);
  return writer.derive(ref, writer.value(`load volatile ptr, ptr ${to}`), "view");
}

/** A marked object that is not cast by name: the cast was its parent's, before or after it was linked in. */
function markedByParent(writer: Writer): Ref {
  if (writer.random.oneIn(2)) {
    const { parent, child } = withOnlyChild(writer, "node");
    writer.ask("cast_to_shared_irreversible", parent.name);
    return child;
  }
  const [parent, child, field] = [fresh(writer, "node"), fresh(writer, "node"), fieldsOf.node[0]!];
  writer.ask("cast_to_shared_irreversible", parent.name);
  writer.put(parent.name, writer.address(parent.name, field.offset), writer.spend(writer.copy(child), writer.slotHold));
  return child;
}

/** An object gets to another thread by a way that is easy to overlook. */
export function smuggle(writer: Writer): void {
  const { random } = writer;
  const marked = random.oneIn(3) ? writer.share(fresh(writer, "node")) : markedByParent(writer);
  const { name } = random.oneIn(2) ? launder(writer, marked) : marked;
  const parameters = [{ sort: "node", mode: "view", isNonNull: false }] as const;
  const touch = helper(writer, "touch", { ...simple, parameters }, (body) => {
    body.use(body.copy(body.path.refs[0]!));
    // No pair is deleted around what may synchronise.
    body.emit('fence syncscope("singlethread") seq_cst');
  });
  if (random.oneIn(2)) {
    writer.emit(`call void @lend(ptr ${touch.name}, ptr ${name})`);
    return;
  }
  const thread = writer.value(`call ptr @spawn(ptr ${touch.name}, ptr ${name}, i1 false)`);
  writer.emit(`call void ${touch.name}(ptr ${marked.name})`);
  writer.emit(`call void @join(ptr ${thread})`);
}
