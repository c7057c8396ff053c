/** Checks what low IR promises to a target. */
import type { LowFunction } from "../../src/low/function.ts";
import { Op, operandCounts, Trait, traits } from "../../src/low/opcodes.ts";
import type { Target } from "../../src/low/target.ts";
import { isInteger, isVector, Ty, vectorOf } from "../../src/low/types.ts";
import { printLowFunction } from "./print.ts";

const opsNamed = (names: string) => new Set(names.split(" ").map((name) => Op[name as "Add"]));
const alike = opsNamed(
  "Add Sub Mul And Or Xor UDiv SDiv URem SRem FAdd FSub FMul FDiv UMulHigh SMulHigh AddCarry SubBorrow",
);
const optional = opsNamed(
  "RotateLeft RotateRight FunnelLeft FunnelRight UMulHigh SMulHigh ClzNonZero CtzNonZero Clz Ctz Popcount ByteSwap " +
    "UAddOverflow SAddOverflow USubOverflow SSubOverflow UMulOverflow SMulOverflow AddCarry SubBorrow FSqrt FFloor " +
    "FCeil FTrunc FNearest FLesser FGreater AtomicSwap AtomicAdd",
);
const onAnyVector = opsNamed("WideConst Load Argument Param Result And Or Xor");

function dominatorsOf(fn: LowFunction): number[] {
  const dominator = [0];
  const common = (x: number, y: number): number => {
    while (x !== y) [x, y] = x > y ? [dominator[x], y] : [x, dominator[y]];
    return x;
  };
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (let block = 0; block < fn.blockCount; block++) {
      if (dominator[block] === undefined) throw new Error(`no earlier block leads to b${block}`);
      for (const target of fn.edgeTarget.subarray(fn.edgeStart[block], fn.edgeStart[block + 1])) {
        const next = common(block, dominator[target] ?? block);
        hasChanged ||= next !== dominator[target];
        dominator[target] = next;
      }
    }
  }
  return dominator;
}

export function checkLowFunction(fn: LowFunction, target: Target): void {
  const dominator = dominatorsOf(fn);
  const blockOf = new Int32Array(fn.count);
  for (let block = 0; block < fn.blockCount; block++)
    blockOf.fill(block, fn.blockStart[block], fn.blockStart[block + 1]);
  const uses = new Int32Array(fn.count);
  for (let id = 0; id < fn.count; id++) {
    const [op, type, block] = [fn.op[id], fn.type[id], blockOf[id]];
    const require = (holds: boolean, what: string): void => {
      if (!holds) throw new Error(`v${id}: ${what}\n${printLowFunction(fn)}`);
    };
    const use = (value: number, expected = fn.type[value]): void => {
      require(value < id && fn.op[value] !== Op.Nop && fn.type[value] !== Ty.Void, `v${value} is no value`);
      require(fn.type[value] === expected ||
        (isVector(expected) && isVector(fn.type[value])), `v${value} has the wrong type`);
      let above = block;
      while (above > blockOf[value]) above = dominator[above];
      require(above === blockOf[value] ||
        (traits[fn.op[value]] & Trait.Floating) !== 0, `v${value} does not dominate it`);
      uses[value]++;
    };
    require(((traits[op] & Trait.Terminator) !== 0) === (id === fn.terminatorOf(block)), "misplaced terminator");
    if (op === Op.Nop) continue;
    const isCompare = op === Op.ICmp || op === Op.FCmp;
    const wanted =
      op === Op.Select
        ? [Ty.I8, type, type]
        : alike.has(op)
          ? [type, type]
          : isCompare
            ? [undefined, fn.type[fn.a[id]]]
            : [];
    for (const [i, value] of [fn.a[id], fn.b[id], fn.c[id]].slice(0, operandCounts[op]).entries())
      use(value, wanted[i]);
    const isOptional = isVector(type)
      ? !onAnyVector.has(op)
      : optional.has(op) || (op === Op.Select && !isInteger(type));
    require(!isOptional || target.supports(op, type), "the target lacks it");
    if (op === Op.ExtractLane) require(target.supports(op, vectorOf(type)), "the target lacks it");
    require(!isVector(type) || target.hasVectors, "the target has no vectors");
    if (op === Op.Flag) require(fn.a[id] === id - 1, "it is apart from its producer");
    if (op === Op.Param) require(id === fn.blockStart[block] + fn.imm[id], "misplaced parameter");
    if (traits[op] & Trait.List) {
      const parts = op === Op.Return ? fn.signature.results : fn.signatureOf(id).parameters;
      require(parts.length === fn.listLength(id), "it does not match its signature");
      for (const [i, part] of parts.entries()) use(fn.listItem(id, i), part.type);
    }
    for (let edge = fn.edgeStart[block]; id === fn.terminatorOf(block) && edge < fn.edgeStart[block + 1]; edge++) {
      const to = fn.edgeTarget[edge];
      require((fn.op[fn.blockStart[to]] === Op.Caught) ===
        (op === Op.Invoke && edge > fn.edgeStart[block]), "wrong edge for a landing block");
      for (let i = 0; i < fn.paramCount[to]; i++) use(fn.edgeValue(edge, i), fn.type[fn.blockStart[to] + i]);
    }
  }
  const miscounted = uses.findIndex((count, id) => count !== fn.uses[id]);
  if (miscounted >= 0) throw new Error(`v${miscounted} has the wrong count of uses\n${printLowFunction(fn)}`);
}
