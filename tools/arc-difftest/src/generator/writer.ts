/** Writes whole functions, statement by statement. */
import { Body } from "./body.ts";
import { fieldsOf, type Level, type Parameter, type Program, type Ref, type Signature, type Sort } from "./model.ts";
import { allocate, SANITIZED } from "./objects.ts";

/** Writes one statement and gives true, or writes nothing that matters and gives false if it does not fit here. */
export type Statement = (writer: Writer) => boolean;

export interface Choice {
  readonly weight: number;
  /** The least that the code around it must allow. */
  readonly level: Level;
  /** Whether it may let an object escape. */
  readonly escapes?: boolean;
  readonly write: Statement;
}

const ranks: Readonly<Record<Level, number>> = { calm: 0, reading: 1, writing: 2 };

export function parameterType({ mode }: Parameter): string {
  return mode === "owned" ? 'ptr "rc.owned"' : mode === "lent" ? 'ptr "rc.borrowed"' : "ptr";
}

export function resultType({ result, parameters }: Signature): string {
  if (result === null || result.mode === "retains") return "void";
  if (result.mode === "field" && parameters[0]!.mode === "lent") return '"rc.borrowed"="0" ptr';
  return result.mode === "owned" ? '"rc.owned" ptr' : "ptr";
}

export class Writer extends Body {
  readonly signature: Signature;
  readonly choices: readonly Choice[];
  /** The function's, or a lower one while another thread runs. */
  level: Level;

  constructor(program: Program, signature: Signature, choices: readonly Choice[]) {
    super(program);
    this.signature = signature;
    this.choices = choices;
    this.level = signature.level;
  }

  allows(level: Level): boolean {
    return ranks[level] <= ranks[this.level] && (level !== "writing" || this.mayWriteFields);
  }

  /** Writes up to so many statements. */
  statements(count: number): void {
    const { random, program } = this;
    for (let left = count; left > 0 && this.budget > 0; left--) {
      this.budget--;
      const fitting = this.choices.filter(
        ({ level, escapes }) => this.allows(level) && (program.letsEscape || !escapes),
      );
      const lots = fitting.flatMap((choice) => new Array<Choice>(choice.weight).fill(choice));
      for (let tries = 0, isWritten = false; tries < 8 && !isWritten; tries++) {
        isWritten = random.pick(lots).write(this);
      }
    }
  }

  /** The statements of a branch or a loop. */
  nested(): void {
    this.statements(1 + this.random.below(3));
  }

  randomSort(): Sort {
    return this.random.pick(["node", "node", "node", "node", "quiet", "quiet", "leaf"]);
  }

  /** Some reference of a sort. Calm code may get null even if it asks for more. */
  obtain(sort: Sort, isNonNull: boolean): Ref {
    const known = this.pick((ref) => ref.sort === sort && (!isNonNull || this.isNonNull(ref)));
    if (known !== undefined) return known;
    return this.allows("reading") && (isNonNull || !this.random.oneIn(8))
      ? allocate(this, sort)
      : this.add("null", sort, "view");
  }

  /** The reference itself or a copy, which may be spent. */
  spendable(ref: Ref): Ref {
    return this.isSpendable(ref) && !this.random.oneIn(3) ? ref : this.copy(ref);
  }

  /** Adds the function to the program. `write` gives it its statements. */
  define(attributes: { readonly linkage: string; readonly more: string }, write: () => void): void {
    const { signature, program } = this;
    const refs: Ref[] = [];
    for (const [index, { sort, mode, isNonNull }] of signature.parameters.entries()) {
      const lent = mode === "alias" ? { lenders: [refs.at(-1)!], needsFields: true } : {};
      refs.push(this.add(`%a${index}`, sort, mode === "alias" ? "view" : mode, lent));
      if (isNonNull) this.path.nonNull.add(`%a${index}`);
    }
    this.pinned = new Set(refs.filter((ref) => (ref.hold === "lent" || ref.hold === "view") && !ref.needsFields));
    write();
    this.finish(refs[0]);
    const parameters = signature.parameters.map((parameter, index) => `${parameterType(parameter)} %a${index}`);
    if (signature.isRecursive) parameters.push("i32 %depth");
    const head = [
      `define ${attributes.linkage} ${resultType(signature)} ${signature.name}(${parameters.join(", ")})`,
      attributes.more,
      signature.mayThrow ? "uwtable" : "nounwind",
      SANITIZED,
      this.hasPads ? "personality ptr @__gxx_personality_v0" : "",
    ];
    program.definitions.set(signature.name, `${head.filter(Boolean).join(" ")} {\n${this.text}\n}`);
  }

  private finish(first: Ref | undefined): void {
    const { result } = this.signature;
    let name: string | null = null;
    if (result?.mode === "owned" || result?.mode === "unit") {
      name = this.spend(this.spendable(this.obtain(result.sort, false)), result.mode);
    }
    if (result?.mode === "retains") this.remove(this.copy(first!, "unit"));
    this.endAll((ref) => !this.pinned.has(ref));
    if (result?.mode === "field") name = this.field(first!, fieldsOf[first!.sort][0]!, first!.hold === "lent").name;
    this.emit(name === null ? "ret void" : `ret ptr ${name}`);
  }
}
