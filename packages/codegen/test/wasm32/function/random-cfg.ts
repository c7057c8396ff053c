/** Random functions with any control flow, each with an interpreter of its own. */
import type { Random } from "../../legalize/values.ts";

const VARIABLES = 3;

/** A variable, the `late` value of a block that dominates the use, or a constant. */
type Source = { variable: number } | { block: number } | { constant: number };

interface Block {
  successors: number[];
  /** By successor, without repeats: what each variable becomes. */
  passed: Map<number, Source[]>;
  /** What is mixed into the hash. */
  seen: Source;
  isIndirect: boolean;
}

export interface Cfg {
  readonly blocks: Block[];
  readonly edgeCount: number;
}

/** By block: the set of those that dominate it. */
function dominatorsOf(successors: number[][]): bigint[] {
  const all = (1n << BigInt(successors.length)) - 1n;
  const sets = successors.map((_, block) => (block === 0 ? 1n : all));
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const [block, targets] of successors.entries()) {
      for (const target of targets) {
        const next = sets[target] & (sets[block] | (1n << BigInt(target)));
        hasChanged ||= next !== sets[target];
        sets[target] = next;
      }
    }
  }
  return sets;
}

/** Whether some cycle is left once the edges to dominators are gone. */
export function isIrreducible({ blocks }: Cfg): boolean {
  const dominators = dominatorsOf(blocks.map(({ successors }) => successors));
  const forward = blocks.map(({ successors }, block) =>
    successors.filter((to) => !((dominators[block] >> BigInt(to)) & 1n)),
  );
  const waiting = blocks.map(() => 0);
  for (const target of forward.flat()) waiting[target]++;
  const done = [0];
  for (const block of done) for (const target of forward[block]) if (--waiting[target] === 0) done.push(target);
  return done.length < blocks.length;
}

/** Every block is reachable. `reach` is how far an edge may go. */
export function randomShape(random: Random, size: number, reach = random.pick([2, 4, size])): number[][] {
  const near = (block: number, step: number): number => Math.min(Math.max(block + step, 1), size - 1);
  const backwardness = random.pick([1, 3, 5]);
  const successors: number[][] = Array.from({ length: size }, () => []);
  for (let block = 1; block < size; block++) successors[Math.max(block - 1 - random.below(reach), 0)].push(block);
  for (const [block, targets] of successors.entries()) {
    for (let extra = random.pick([0, 1, 1, 1, 2, 5]) - random.below(2); extra > 0; extra--) {
      const target = near(block, random.below(reach + 1) * (random.below(10) < backwardness ? -1 : 1));
      targets.splice(random.below(targets.length + 1), 0, target);
    }
  }
  return successors;
}

/** Each block goes on, or back to one that mirrors it: loops `size / 2` deep. */
export const nestedShape = (size: number): number[][] =>
  Array.from({ length: size }, (_, block) =>
    block === size - 1 ? [] : block * 2 < size ? [block + 1] : [block + 1, size - 1 - block],
  );

/** A row that can be walked both ways and entered at both ends: irreducible at every depth. */
export const ladderShape = (size: number): number[][] =>
  Array.from({ length: size }, (_, block) =>
    block === 0 ? [1, size - 1] : [Math.max(block - 1, 1), Math.min(block + 1, size - 1)],
  );

/** One cycle, each block of which is an entry. */
export const wheelShape = (size: number): number[][] =>
  Array.from({ length: size }, (_, block) =>
    block === 0 ? Array.from({ length: size - 1 }, (_, i) => i + 1) : [1 + (block % (size - 1))],
  );

export function randomCfg(random: Random, shape: number[][]): Cfg {
  const dominators = shape.length <= 500 ? dominatorsOf(shape) : null;
  const source = (block: number): Source => {
    const choice = random.below(8);
    if (choice === 0) return { constant: random.below(100) };
    if (choice > 3) return { variable: random.below(VARIABLES) };
    const above = dominators && shape.flatMap((_, other) => ((dominators[block] >> BigInt(other)) & 1n ? [other] : []));
    return { block: random.pick(above ?? [0, block]) };
  };
  const blocks = shape.map((successors, block) => ({
    successors,
    passed: new Map(
      successors.map((target) => [
        target,
        Array.from({ length: VARIABLES }, (_, variable) => (random.below(3) === 0 ? source(block) : { variable })),
      ]),
    ),
    seen: source(block),
    isIndirect: successors.length > 1 && successors.length < 6 && random.below(10) === 0,
  }));
  return { blocks, edgeCount: shape.flat().length };
}

/** The function calls `i32 @visit(i32 block, i32 hash)` in each block, which says which way to go. */
export function textOf({ blocks }: Cfg, name: string): string {
  const incoming: number[][] = blocks.map(() => []);
  for (const [block, { successors }] of blocks.entries()) for (const target of successors) incoming[target].push(block);
  const nameOf = (source: Source, block: number): string =>
    "constant" in source
      ? `${source.constant}`
      : "block" in source
        ? `%late${source.block}`
        : `%v${source.variable}.${block}`;
  const bodies = blocks.map(({ successors, seen, isIndirect }, n) => {
    const phis = Array.from({ length: n === 0 ? 0 : VARIABLES }, (_, i) => {
      const inputs = incoming[n].map((from) => `[${nameOf(blocks[from].passed.get(n)![i], from)}, %b${from}]`);
      return `%v${i}.${n} = phi i32 ${inputs}\n`;
    });
    const labels = successors.map((target) => `label %b${target}`);
    const addresses = successors.map((target) => `ptr blockaddress(@${name}, %b${target})`);
    let end = `switch i32 %way${n}, ${labels[0]} [${labels
      .slice(1)
      .map((label, i) => `i32 ${i + 1}, ${label}`)
      .join(" ")}]`;
    if (labels.length === 0) end = `ret i32 %hash${n}`;
    else if (labels.length === 1) end = `br ${labels[0]}`;
    else if (isIndirect)
      end = `%to${n} = extractelement <${labels.length} x ptr> <${addresses}>, i32 %way${n}\nindirectbr ptr %to${n}, [${labels}]`;
    else if (labels.length === 2) end = `%is${n} = icmp eq i32 %way${n}, 0\nbr i1 %is${n}, ${labels}`;
    return `b${n}:\n${phis.join("")}%mixed${n} = mul i32 %v0.${n}, 31\n%late${n} = add i32 %mixed${n}, %v1.${n}
      %hash${n} = xor i32 %v2.${n}, ${nameOf(seen, n)}\n%way${n} = call i32 @visit(i32 ${n}, i32 %hash${n})\n${end}\n`;
  });
  return `define i32 @${name}(i32 %v0.0, i32 %v1.0, i32 %v2.0) {\n${bodies.join("")}}\n`;
}

/** Does what the text does. */
export function interpret({ blocks }: Cfg, visit: (block: number, hash: number) => number, ...start: number[]): number {
  const late: number[] = [];
  let variables = start;
  const read = (source: Source): number =>
    "constant" in source ? source.constant : "block" in source ? late[source.block] : variables[source.variable];
  for (let block = 0; ; ) {
    const { successors, passed, seen } = blocks[block];
    late[block] = (Math.imul(variables[0], 31) + variables[1]) | 0;
    const hash = variables[2] ^ read(seen);
    const way = visit(block, hash);
    if (successors.length === 0) return hash;
    block = successors[way];
    variables = passed.get(block)!.map(read);
  }
}
