/** A function being written: its text, and the references that are alive where the writing stands. */
import type { Dice } from "@wyrm/random-ir";
import { type Field, type Hold, layout, type Program, type Ref, type Sort, type Strong } from "./model.ts";

interface Block {
  readonly label: string;
  readonly lines: string[];
}

/** One path through the function, as far as it is written. */
export class Path {
  block: Block;
  refs: Ref[];
  /** Identities. */
  readonly marked: Set<string>;
  readonly nonNull: Set<string>;

  constructor(block: Block, from?: Path) {
    this.block = block;
    this.refs = [...(from?.refs ?? [])];
    this.marked = new Set(from?.marked);
    this.nonNull = new Set(from?.nonNull);
  }
}

export function isStrong(ref: Ref): ref is Ref & { hold: Strong } {
  return ref.hold === "owned" || ref.hold === "unit";
}

export function canLend({ hold }: Ref): boolean {
  return hold === "owned" || hold === "scope" || hold === "lent";
}

/** Whether its name may not be used once it ends, as is so for an owned value and a scope. */
export function isBound({ hold, lenders }: Ref): boolean {
  return hold === "owned" || hold === "scope" || lenders.some(isBound);
}

export class Body {
  readonly program: Program;
  readonly random: Dice;
  path: Path;
  /** What an enclosing loop or thread needs to stay as it is. */
  pinned: ReadonlySet<Ref> = new Set();
  /** Statements left to write. */
  budget = 0;
  hasPads = false;
  private readonly blocks: Block[] = [];
  private readonly slots: string[] = [];
  private names = 0;

  constructor(program: Program) {
    this.program = program;
    this.random = program.random;
    this.path = new Path(this.addBlock());
  }

  get text(): string {
    const lines = ({ label, lines }: Block, index: number): string[] => [
      `${label}:`,
      ...[...(index === 0 ? this.slots : []), ...lines].map((line) => `  ${line}`),
    ];
    return this.blocks.flatMap(lines).join("\n");
  }

  newName(): string {
    return `%v${this.names++}`;
  }

  emit(line: string): void {
    this.path.block.lines.push(line);
  }

  value(expression: string): string {
    const name = this.newName();
    this.emit(`${name} = ${expression}`);
    return name;
  }

  stackSlot(type: string): string {
    const name = this.newName();
    this.slots.push(`${name} = alloca ${type}`);
    return name;
  }

  /** A path that goes on from this one in a new block. The caller writes the edge. */
  fork(): Path {
    return new Path(this.addBlock(), this.path);
  }

  /** Calls an operation that has a result. */
  ask(operation: string, ...operands: string[]): string {
    return this.value(`call ptr @rc.${operation}(${operands.map((each) => `ptr ${each}`).join(", ")})`);
  }

  tell(operation: string, ...operands: string[]): void {
    this.emit(`call void @rc.${operation}(${operands.map((each) => `ptr ${each}`).join(", ")})`);
  }

  count(change: "acquire" | "release", name: string): void {
    const isAtomic = this.program.sharesAll ? !this.random.oneIn(10) : this.random.oneIn(4);
    this.tell(`${isAtomic ? "shared" : "nonshared"}_${change}`, name);
  }

  address(object: string, offset: number): string {
    return this.value(`getelementptr inbounds i8, ptr ${object}, i64 ${offset}`);
  }

  /** How to hold a new unit. */
  strong(): Strong {
    const { form } = this.program;
    return form === "plain" || (form === "both" && this.random.oneIn(2)) ? "unit" : "owned";
  }

  /** How a slot holds its unit. */
  get slotHold(): Strong {
    return this.program.form === "plain" ? "unit" : "owned";
  }

  add(name: string, sort: Sort, hold: Hold, more: Partial<Ref> = {}): Ref {
    const ref: Ref = { name, identity: name, sort, hold, lenders: [], needsFields: false, ...more };
    this.path.refs.push(ref);
    return ref;
  }

  /** Adds another name for the object of `ref`, which ends before it. */
  derive(ref: Ref, name: string, hold: "scope" | "view"): Ref {
    return this.add(name, ref.sort, hold, { identity: ref.identity, lenders: [ref], needsFields: ref.needsFields });
  }

  isNonNull(ref: Ref): boolean {
    return this.path.nonNull.has(ref.identity);
  }

  isMarked(ref: Ref): boolean {
    return this.path.marked.has(ref.identity);
  }

  /** A reference that is not weak, most often a recent one: rules apply where one object is handled repeatedly. */
  pick(accepts: (ref: Ref) => boolean = () => true): Ref | undefined {
    const choices = this.path.refs.filter((ref) => ref.hold !== "weak" && accepts(ref));
    return choices.length === 0 ? undefined : this.random.pick(this.random.oneIn(2) ? choices.slice(-2) : choices);
  }

  isSpendable(ref: Ref): boolean {
    return isStrong(ref) && !this.pinned.has(ref);
  }

  /** Ends what a reference has lent, and forgets it. The caller spends its unit. */
  remove(ref: Ref): void {
    for (const other of this.path.refs.toReversed()) if (other.lenders.includes(ref)) this.end(other);
    this.path.refs = this.path.refs.filter((other) => other !== ref);
  }

  /** Does nothing if it has ended already. */
  end(ref: Ref): void {
    if (!this.path.refs.includes(ref)) return;
    this.remove(ref);
    if (ref.hold === "owned") this.tell("destroy", ref.name);
    else if (ref.hold === "unit") this.count("release", ref.name);
    else if (ref.hold === "weak") this.tell("weak_release", ref.name);
    else if (ref.hold === "scope") this.tell("end_borrow", ref.name);
  }

  /** Ends references in a random order. */
  endAll(accepts: (ref: Ref) => boolean = () => true): void {
    for (let left = this.path.refs.filter(accepts); left.length > 0; left = this.path.refs.filter(accepts)) {
      this.end(this.random.oneIn(2) ? left.at(-1)! : this.random.pick(left));
    }
  }

  get mayWriteFields(): boolean {
    return !this.path.refs.some((ref) => ref.needsFields && this.pinned.has(ref));
  }

  endFieldViews(): void {
    this.endAll((ref) => ref.needsFields);
  }

  /** Runs `write` with all that is alive now pinned. */
  pinning(write: () => void): void {
    const { pinned } = this;
    this.pinned = new Set(this.path.refs);
    write();
    this.pinned = pinned;
  }

  copy(ref: Ref, hold: Strong = this.strong()): Ref {
    let { name } = ref;
    if (hold === "owned") name = this.ask("copy", name);
    else if (isBound(ref)) name = this.ask("forget", this.ask("copy", name));
    else this.count("acquire", name);
    return this.add(name, ref.sort, hold, { identity: ref.identity });
  }

  /** Gives the name under which the unit of `ref`, which is forgotten, can be spent as `hold`. */
  spend(ref: Ref, hold: Strong): string {
    this.remove(ref);
    return ref.hold === hold ? ref.name : this.ask(hold === "owned" ? "adopt" : "forget", ref.name);
  }

  /** Takes charge of a plain unit. */
  adopt(name: string, sort: Sort): Ref {
    const hold = this.strong();
    return this.add(hold === "owned" ? this.ask("adopt", name) : name, sort, hold);
  }

  /** Marks an object. Gives a reference to go on with, which sometimes is the cast's result. */
  share(ref: Ref): Ref {
    const name = this.ask("cast_to_shared_irreversible", ref.name);
    this.path.marked.add(ref.identity);
    if (this.random.oneIn(3)) return ref;
    if (!this.isSpendable(ref)) return this.derive(ref, name, "view");
    this.remove(ref);
    return this.add(name, ref.sort, ref.hold, { identity: ref.identity });
  }

  /** A scope or a view of a field of an object that is not null. */
  field(owner: Ref, { offset, sort }: Field, isScope = canLend(owner) && this.strong() === "owned"): Ref {
    const slot = this.address(owner.name, offset);
    const name = isScope ? this.ask("load_borrow", owner.name, slot) : this.value(`load ptr, ptr ${slot}`);
    if (this.isMarked(owner)) this.path.marked.add(name);
    return this.add(name, sort, isScope ? "scope" : "view", { lenders: [owner], needsFields: true });
  }

  /** Empties a slot. */
  take(slot: string, sort: Sort): Ref {
    if (this.slotHold === "owned") return this.add(this.ask("take", slot), sort, "owned");
    const name = this.value(`load ptr, ptr ${slot}`);
    this.emit(`store ptr null, ptr ${slot}`);
    return this.add(name, sort, "unit");
  }

  /** Fills an empty slot with what `spend` gave for `slotHold`. */
  put(owner: string, slot: string, name: string): void {
    if (this.slotHold === "owned") {
      this.tell("store", owner, slot, name);
      return;
    }
    if (owner !== "null") this.tell("link", owner, name);
    this.emit(`store ptr ${name}, ptr ${slot}`);
  }

  /** Prints an object's id, which shows whether it is still there. */
  use(ref: Ref): void {
    if (!this.isNonNull(ref)) this.emit(`call void @show(ptr ${ref.name})`);
    else this.emit(`call void @print(i64 ${this.value(`load i64, ptr ${this.address(ref.name, layout.id)}`)})`);
  }

  /** Reads the id of an object that is not null, and prints it only after the reference has ended. */
  useAndEnd(ref: Ref): void {
    const id = this.value(`load i64, ptr ${this.address(ref.name, layout.id)}`);
    this.end(ref);
    this.emit(`call void @print(i64 ${id})`);
  }

  private addBlock(): Block {
    this.blocks.push({ label: `b${this.blocks.length}`, lines: [] });
    return this.blocks.at(-1)!;
  }
}
