/** Writes one function's text. Variables are allocas, which become phis under statepoints and roots under a shadow stack. */

/** `none` is the statepoint program without a strategy: the reference, which must never collect. */
export type Lowering = "none" | "statepoints" | "shadow-stack";

export const referenceTypeOf = (lowering: Lowering): string =>
  lowering === "shadow-stack" ? "ptr" : "ptr addrspace(1)";

/** Something that holds a reference across calls. */
export interface Variable {
  get(): string;
  set(value: string): void;
}

/** A pointer to a word of an object, kept at some distance that may take it outside. */
export interface Cursor {
  address(): string;
  aim(object: string, offset: number | string): void;
  advance(bytes: number): void;
  /** Takes the place of `other` if `condition` holds. */
  follow(condition: string, other: Cursor): void;
  readonly slots: readonly (readonly [type: string, slot: string])[];
}

export class Body {
  readonly ref: string;
  readonly hasRoots: boolean;
  /** Where calls unwind to. */
  pad: string | null = null;
  private readonly entry: string[] = [];
  private readonly lines: string[] = [];
  private count = 0;

  constructor(lowering: Lowering) {
    this.ref = referenceTypeOf(lowering);
    this.hasRoots = lowering === "shadow-stack";
  }

  get text(): string {
    return [...this.entry, ...this.lines].join("\n");
  }

  emit(line: string): void {
    this.lines.push(`  ${line}`);
  }

  value(expression: string): string {
    const name = `%v${this.count++}`;
    this.emit(`${name} = ${expression}`);
    return name;
  }

  label(): string {
    return `b${this.count++}`;
  }

  begin(label: string): void {
    this.lines.push(`${label}:`);
  }

  call(type: string, callee: string): string {
    const next = this.label();
    const text =
      this.pad === null
        ? `call ${type} ${callee}`
        : `invoke ${type} ${callee} to label %${next} unwind label %${this.pad}`;
    const result = type === "void" ? (this.emit(text) ?? "") : this.value(text);
    if (this.pad !== null) this.begin(next);
    return result;
  }

  offset(pointer: string, bytes: number | string): string {
    return this.value(`getelementptr i8, ${this.ref} ${pointer}, i64 ${bytes}`);
  }

  slot(type: string): string {
    const name = `%s${this.count++}`;
    this.entry.push(`  ${name} = alloca ${type}`);
    if (type === "ptr") this.entry.push(`  call void @llvm.gcroot(ptr ${name}, ptr null)`);
    return name;
  }

  variable(type = this.ref): Variable {
    const slot = this.slot(type);
    return {
      get: () => this.value(`load ${type}, ptr ${slot}`),
      set: (value) => this.emit(`store ${type} ${value}, ptr ${slot}`),
    };
  }

  /** Two variables, which under statepoints are the lanes of a vector. */
  lanes(): Variable[] {
    if (this.hasRoots) return [this.variable(), this.variable()];
    const type = `<2 x ${this.ref}>`;
    const vector = this.variable(type);
    return [0, 1].map((lane) => ({
      get: () => this.value(`extractelement ${type} ${vector.get()}, i32 ${lane}`),
      set: (value) =>
        vector.set(this.value(`insertelement ${type} ${vector.get()}, ${this.ref} ${value}, i32 ${lane}`)),
    }));
  }

  /** A root must be the start of an object, so there the offset is kept beside it. */
  cursor(distance: number): Cursor {
    const slots = [this.ref, ...(this.hasRoots ? ["i64"] : [])].map((type) => [type, this.slot(type)] as const);
    const load = ([type, slot]: Cursor["slots"][number]): string => this.value(`load ${type}, ptr ${slot}`);
    const store = (index: number, value: string | number): void =>
      this.emit(`store ${slots[index]![0]} ${value}, ptr ${slots[index]![1]}`);
    return {
      slots,
      address: () => this.offset(load(slots[0]!), this.hasRoots ? load(slots[1]!) : -distance),
      aim: (object, offset) => {
        store(0, this.hasRoots ? object : this.offset(this.offset(object, offset), distance));
        if (this.hasRoots) store(1, offset);
      },
      advance: (bytes) =>
        this.hasRoots
          ? store(1, this.value(`add i64 ${load(slots[1]!)}, ${bytes}`))
          : store(0, this.offset(load(slots[0]!), bytes)),
      follow: (condition, other) => {
        for (const [index, own] of slots.entries())
          store(
            index,
            this.value(`select i1 ${condition}, ${own[0]} ${load(other.slots[index]!)}, ${own[0]} ${load(own)}`),
          );
      },
    };
  }
}
