/**
 * `switch` and `indirectbr`. The cases are sorted into runs with one destination. A dense stretch of runs becomes a
 * jump table or tests of bits, a short one a few comparisons, and any other is split in two at a wide gap.
 */
import type { BasicBlock, IndirectBranchInstruction, SwitchInstruction } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { IntCondition, Op } from "../low/opcodes.ts";
import type { Builder } from "./builder.ts";
import { edgeValues } from "./edges.ts";
import type { Int } from "./int.ts";
import type { Lowering } from "./lowering.ts";

const MAX_COMPARED_RUNS = 3;
const MAX_TABLE_ENTRIES_PER_RUN = 10;
const MAX_BIT_TESTS = 2;

interface Exit {
  readonly label: number;
  readonly values: number;
}

interface Run {
  readonly low: bigint;
  high: bigint;
  readonly exit: Exit;
}

type Case = readonly [value: bigint, destination: BasicBlock];

export function lowerSwitch(cx: Lowering, instruction: SwitchInstruction): void {
  const { defaultDestination } = instruction;
  const cases = instruction.cases.map(({ value, destination }): Case => [value.signed, destination]);
  const needsDefault = cases.length === 0 || defaultDestination.first!.opcode !== "unreachable";
  dispatch(cx, instruction.parent!, cx.int(instruction.condition), cases, needsDefault ? defaultDestination : null);
}

export function lowerIndirectBranch(cx: Lowering, instruction: IndirectBranchInstruction): void {
  const destinations = [...new Set(instruction.successors)].filter((block) => block.hasAddressTaken);
  const cases = destinations.map((block): Case => [BigInt(cx.blockNumbers.of(block)), block]);
  if (cases.length === 0) cx.b.terminate(Op.Unreachable);
  else dispatch(cx, instruction.parent!, cx.int(instruction.pointer), cases, null);
}

/** With no `otherwise`, the value is known to be one of the cases. */
function dispatch(cx: Lowering, from: BasicBlock, value: Int, cases: Case[], otherwise: BasicBlock | null): void {
  const exits = new Map<BasicBlock, Exit>();
  const exitTo = (block: BasicBlock): Exit => {
    if (!exits.has(block)) exits.set(block, { label: block.id, values: edgeValues(cx, from, block) });
    return exits.get(block)!;
  };
  const runs: Run[] = [];
  for (const [at, destination] of cases.sort(([x], [y]) => (x < y ? -1 : 1))) {
    if (destination === otherwise) continue;
    const exit = exitTo(destination);
    const last = runs.at(-1);
    if (last?.exit === exit && last.high + 1n === at) last.high = at;
    else runs.push({ low: at, high: at, exit });
  }
  const width = value.bits <= 32 ? 32 : Math.ceil(value.bits / 64) * 64;
  const fallback = otherwise === null ? null : exitTo(otherwise);
  search(runs.length <= MAX_COMPARED_RUNS && value.isNative ? value : value.resize(width, true), runs, fallback);
}

/** Leaves by `exit` if the test holds, and otherwise by `other` or, with none, goes on in a new block. */
function leaveIf(b: Builder, test: LowValue, exit: Exit, other: Exit | null = null): void {
  const next = other ?? { label: b.newLabel(), values: 0 };
  b.branch(test, exit.label, exit.values, next.label, next.values);
  if (other === null) b.begin(next.label);
}

/** Takes the first exit whose test holds. */
function testInTurn(b: Builder, tests: readonly (readonly [() => Int, Exit])[], fallback: Exit | null): void {
  const last = fallback ?? tests.at(-1)![1];
  const needed = fallback === null ? tests.slice(0, -1) : tests;
  if (needed.length === 0) b.jump(last.label, last.values);
  for (const [i, [test, exit]] of needed.entries())
    leaveIf(b, test().value, exit, i === needed.length - 1 ? last : null);
}

function search(value: Int, runs: readonly Run[], fallback: Exit | null): void {
  const { b } = value;
  if (runs.length <= MAX_COMPARED_RUNS) {
    const holds = ({ low, high }: Run): Int =>
      low === high ? value.equals(low) : value.sub(low).compare(IntCondition.Ule, high - low);
    testInTurn(
      b,
      runs.map((run) => [() => holds(run), run.exit]),
      fallback,
    );
    return;
  }
  const first = runs[0]!.low;
  // Starting from zero saves a subtraction.
  const low = first > 0n && first < 4n ? 0n : first;
  const span = runs.at(-1)!.high - low + 1n;
  const exits = [...new Set(runs.map(({ exit }) => exit))];
  const testsBits = span <= 64n && exits.length <= MAX_BIT_TESTS;
  const { clampedTableLength = Number.POSITIVE_INFINITY } = b.target;
  if (testsBits || (span <= runs.length * MAX_TABLE_ENTRIES_PER_RUN && span < clampedTableLength)) {
    const index = value.sub(low);
    const isClamped = !testsBits && b.target.clampedTableLength !== undefined && index.bits === 32;
    if (fallback !== null && !isClamped) leaveIf(b, index.compare(IntCondition.Uge, span).value, fallback);
    const table = new Array<Exit | null>(Number(span)).fill(fallback);
    for (const run of runs) table.fill(run.exit, Number(run.low - low), Number(run.high - low) + 1);
    if (fallback !== null && isClamped) table.push(fallback);
    if (testsBits) testBits(index, table, exits, fallback);
    else
      jumpThrough(
        index,
        table.map((exit) => exit ?? exits[0]!),
      );
    return;
  }
  const middle = widestGap(runs);
  const [below, above] = [b.newLabel(), b.newLabel()];
  b.branch(value.isLess(runs[middle]!.low).value, below, 0, above);
  b.begin(below);
  search(value, runs.slice(0, middle), fallback);
  b.begin(above);
  search(value, runs.slice(middle), fallback);
}

/** The run after the widest gap in the middle half, so that the tree stays shallow. */
function widestGap(runs: readonly Run[]): number {
  const gapBefore = (at: number): bigint => runs[at]!.low - runs[at - 1]!.high;
  let best = runs.length >> 1;
  for (let at = Math.ceil(runs.length / 4); at <= (runs.length * 3) / 4; at++)
    if (gapBefore(at) > gapBefore(best)) best = at;
  return best;
}

function testBits(index: Int, table: readonly (Exit | null)[], exits: readonly Exit[], fallback: Exit | null): void {
  const count = index.resize(64);
  const isMember = (exit: Exit): Int => {
    const members = table.reduceRight((bits, entry) => bits * 2n + (entry === exit ? 1n : 0n), 0n);
    return count.like(members).lshr(count).and(1).differs(0);
  };
  testInTurn(
    index.b,
    exits.map((exit) => [() => isMember(exit), exit]),
    fallback,
  );
}

function jumpThrough(index: Int, table: readonly Exit[]): void {
  const { b } = index;
  const numbers = new Map([...new Set(table)].map((exit, i) => [exit, i]));
  b.terminate(
    Op.JumpTable,
    index.toMachine(b.pointerType),
    b.list(table.map((exit) => numbers.get(exit)!)),
    table.length,
  );
  for (const { label, values } of numbers.keys()) b.edge(label, values);
}
