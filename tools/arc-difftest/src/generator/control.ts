/** Branches and loops, and the bookkeeping that makes the paths agree where they meet. */
import { type Body, isStrong, type Path } from "./body.ts";
import type { Ref, Sort } from "./model.ts";

export function flip(body: Body): string {
  return body.value("call i1 @flip()");
}

/** Writes both arms of a branch, and joins them. */
export function branch(body: Body, condition: string, ifTrue: () => void, ifFalse: () => void): void {
  const arms = [body.fork(), body.fork()] as const;
  body.emit(`br i1 ${condition}, label %${arms[0].block.label}, label %${arms[1].block.label}`);
  join(body, writeOn(body, arms[0], ifTrue), writeOn(body, arms[1], ifFalse));
}

/** Gives the path as `write` leaves it. */
export function writeOn(body: Body, path: Path, write: () => void): Path {
  body.path = path;
  write();
  return body.path;
}

/** Of what only one path holds, a unit or two go on through a phi, and the rest ends. */
export function join(body: Body, left: Path, right: Path): void {
  const common = left.refs.filter((ref) => right.refs.includes(ref));
  const ownOf = (path: Path): Ref[] => path.refs.filter((ref) => !common.includes(ref) && isStrong(ref));
  const phis: { inputs: string[]; sort: Sort; hold: "owned" | "unit"; isNonNull: boolean }[] = [];
  for (let tries = body.random.below(3); tries > 0; tries--) {
    const sort = [...ownOf(left), ...ownOf(right)].at(-1)?.sort;
    if (sort === undefined) break;
    const hold = body.strong();
    let isNonNull = true;
    const inputs = [left, right].map((path) => {
      body.path = path;
      const ref = ownOf(path).findLast((each) => each.sort === sort);
      isNonNull &&= ref !== undefined && body.isNonNull(ref);
      return `[ ${ref === undefined ? "null" : body.spend(ref, hold)}, %${path.block.label} ]`;
    });
    phis.push({ inputs, sort, hold, isNonNull });
  }
  for (const path of [left, right]) writeOn(body, path, () => body.endAll((ref) => !common.includes(ref)));
  const joined = body.fork();
  for (const path of [left, right]) writeOn(body, path, () => body.emit(`br label %${joined.block.label}`));
  for (const facts of ["marked", "nonNull"] as const) {
    for (const identity of right[facts]) if (!left[facts].has(identity)) joined[facts].delete(identity);
  }
  body.path = joined;
  for (const { inputs, sort, hold, isNonNull } of phis) {
    const { identity } = body.add(body.value(`phi ptr ${inputs.join(", ")}`), sort, hold);
    if (isNonNull) joined.nonNull.add(identity);
  }
}

export interface Loop {
  /** How often it runs at most. */
  readonly trips: string;
  /** A unit that goes round through a phi. It starts as this one. */
  readonly carried?: Ref;
  /** Whether the loop also ends when the carried reference is null. */
  readonly stopsAtNull?: boolean;
  /** Writes one iteration, and gives the spendable reference to carry on. */
  iterate(current: Ref | undefined): Ref | undefined;
}

export function loop(body: Body, { trips, carried, stopsAtNull, iterate }: Loop): void {
  const hold = carried?.hold === "owned" ? "owned" : "unit";
  const first = carried && body.spend(carried, hold);
  const before = body.path.block.label;
  const header = body.fork();
  body.emit(`br label %${header.block.label}`);
  body.path = header;
  const outer = [...header.refs];
  const [index, name] = [body.newName(), body.newName()];
  body.pinning(() => {
    const current = carried && body.add(name, carried.sort, hold);
    let goesOn = body.value(`icmp ult i32 ${index}, ${trips}`);
    if (stopsAtNull) goesOn = body.value(`and i1 ${goesOn}, ${body.value(`icmp ne ptr ${name}, null`)}`);
    const [inside, after] = [body.fork(), body.fork()];
    body.emit(`br i1 ${goesOn}, label %${inside.block.label}, label %${after.block.label}`);
    body.path = inside;
    if (stopsAtNull) inside.nonNull.add(name);
    const last = iterate(current);
    const next = last === undefined ? "null" : body.spend(last, hold);
    body.endAll((ref) => !outer.includes(ref));
    const latch = body.path.block.label;
    const phi = (type: string, start: string, step: string): string =>
      `phi ${type} [ ${start}, %${before} ], [ ${step}, %${latch} ]`;
    header.block.lines.unshift(`${index} = ${phi("i32", "0", body.value(`add i32 ${index}, 1`))}`);
    if (first !== undefined) header.block.lines.unshift(`${name} = ${phi("ptr", first, next)}`);
    body.emit(`br label %${header.block.label}`);
    body.path = after;
  });
}
