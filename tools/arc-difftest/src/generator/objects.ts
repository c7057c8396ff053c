/** The types of a program, and the making of objects. */
import { Body } from "./body.ts";
import { type Field, fieldsOf, layout, type Program, type Ref, type Sort } from "./model.ts";

/** Every definition carries both sanitizers' attributes, so that one optimised module serves for all builds. */
export const SANITIZED = "sanitize_address sanitize_thread";

/** The name of a global of the program, which `define` gives the text of when it is first needed. */
export function globalOf(program: Program, role: string, define: (name: string) => string): string {
  const name = `@${program.prefix}.${role}`;
  if (!program.definitions.has(name)) {
    program.definitions.set(name, "");
    program.definitions.set(name, define(name));
  }
  return name;
}

/** A global slot for a node. */
export function nodeSlotOf(program: Program): string {
  return globalOf(program, "global", (name) => `${name} = internal global ptr null`);
}

/** What a node's `drop` does beside printing: nothing, empty the global, or look at its weak field. */
type Temper = "mild" | "meddling" | "curious";

function dropOf(program: Program, sort: Sort, temper: Temper): string {
  return globalOf(program, `drop.${sort}.${temper}`, (name) => {
    const body = new Body(program);
    if (sort === "node") body.emit("call void @dropped(ptr %self)");
    if (temper === "meddling") body.end(body.take(nodeSlotOf(program), "node"));
    const weak = sort === "node" ? body.value(`load ptr, ptr ${body.address("%self", layout.weak)}`) : null;
    if (temper === "curious") body.use(body.adopt(body.ask("weak_lock", weak!), "node"));
    for (const field of fieldsOf[sort]) body.end(body.take(body.address("%self", field.offset), field.sort));
    body.endAll();
    if (weak !== null) body.tell("weak_release", weak);
    body.emit("ret void");
    return `define internal void ${name}(ptr %self) nounwind ${SANITIZED} {\n${body.text}\n}`;
  });
}

function typeOf(program: Program, sort: Sort, wanted?: Temper): string {
  const { random, letsEscape } = program;
  const tempers = ["mild", "mild", "mild", "curious", letsEscape ? "meddling" : "mild"] as const;
  const temper = wanted ?? (sort === "node" ? random.pick(tempers) : "mild");
  return globalOf(program, `type.${sort}.${temper}`, (name) => {
    const hooks = sort === "leaf" ? "ptr null, ptr null" : `ptr ${dropOf(program, sort, temper)}, ptr @trace`;
    const isLoud = sort === "node";
    const free = isLoud && random.oneIn(6) ? globalOf(program, "free", freeHook) : "null";
    return `${name} = internal constant { ptr, ptr, ptr, i64 } { ${hooks}, ptr ${free}, i64 ${isLoud ? 0 : 1} }`;
  });
}

function freeHook(name: string): string {
  const lines = ["call void @dropped(ptr %self)", "call void @rc.dealloc(ptr %self)", "ret void"];
  return `define internal void ${name}(ptr %self) nounwind ${SANITIZED} {\n  ${lines.join("\n  ")}\n}`;
}

/** What is otherwise left to chance. The children's units are spent. */
interface Wishes {
  readonly temper?: Temper;
  readonly children?: readonly (readonly [Field, Ref])[];
}

/** A reference to spend on a field: often a new object, whose only holder the field then is. */
function randomChild(body: Body, sort: Sort): Ref | undefined {
  const { random } = body;
  if (random.oneIn(6)) return allocate(body, sort, { children: [] });
  const child = random.oneIn(2) ? body.pick((ref) => ref.sort === sort) : undefined;
  return child && (body.isSpendable(child) && !random.oneIn(3) ? child : body.copy(child));
}

export function allocate(body: Body, sort: Sort, wishes: Wishes = {}): Ref {
  const { program, random, path } = body;
  const given = ({ offset }: Field, child: Ref | undefined): { offset: number; name: string }[] =>
    child === undefined ? [] : [{ offset, name: body.spend(child, body.slotHold) }];
  const children =
    wishes.children?.flatMap(([field, child]) => given(field, child)) ??
    fieldsOf[sort].flatMap((field) => given(field, randomChild(body, field.sort)));
  const storage = body.value(`call ptr @rc.alloc(ptr ${typeOf(program, sort, wishes.temper)}, i64 ${layout.size})`);
  body.emit(`store i64 ${body.value("call i64 @serial()")}, ptr ${body.address(storage, layout.id)}`);
  let object = body.ask("cast_untyped_to_nonshared", storage);
  const castsFirst = program.sharesAll && random.oneIn(2);
  if (castsFirst) object = body.ask("cast_to_shared_irreversible", object);
  for (const { offset, name } of children) body.put(object, body.address(object, offset), name);
  if (program.sharesAll && !castsFirst) object = body.ask("cast_to_shared_irreversible", object);
  const ref = body.adopt(object, sort);
  path.nonNull.add(ref.identity);
  if (program.sharesAll) path.marked.add(ref.identity);
  return ref;
}

export function staticLeaf(body: Body): Ref {
  const { program, path } = body;
  const name = globalOf(program, "static", (name) => {
    const type = `ptr getelementptr (i8, ptr ${typeOf(program, "leaf")}, i64 1)`;
    return `${name} = internal global { i32, i32, ptr, i64 } { i32 1, i32 1, ${type}, i64 7 }, align 16`;
  });
  path.nonNull.add(name);
  path.marked.add(name);
  return body.add(name, "leaf", "view");
}
