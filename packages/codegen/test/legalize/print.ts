/** Low IR as text. Floating values are shown where they are used. */
import type { LowFunction, LowValue } from "../../src/low/function.ts";
import { FloatCondition, IntCondition, Op, operandCounts, Trait, traits } from "../../src/low/opcodes.ts";
import { Ty } from "../../src/low/types.ts";

function nameIn(table: Readonly<Record<string, number>>, value: number): string {
  return Object.keys(table).find((name) => table[name] === value)!;
}

function operandText(fn: LowFunction, id: LowValue): string {
  const imm = fn.imm[id]!;
  const offset = imm === 0 ? "" : `${imm < 0 ? "" : "+"}${imm}`;
  switch (fn.op[id]) {
    case Op.Const:
      return `${fn.constValue(id)}`;
    case Op.WideConst:
      return `<${Array.from(fn.pool.subarray(imm, imm + 4), (word) => (word >>> 0).toString(16)).join(" ")}>`;
    case Op.Slot:
      return `slot${fn.imm2[id]}${offset}`;
    case Op.Symbol:
      return `${symbolText(fn, id)}${offset}`;
    default:
      return `v${id}`;
  }
}

function symbolText(fn: LowFunction, id: LowValue): string {
  const symbol = fn.symbols[fn.imm2[id]!]!;
  return `@${typeof symbol === "string" ? symbol : symbol.name}`;
}

function detailText(fn: LowFunction, id: LowValue): string {
  const op = fn.op[id]!;
  const imm = fn.imm[id]!;
  const imm2 = fn.imm2[id]!;
  if (op === Op.ICmp) return nameIn(IntCondition, imm);
  if (op === Op.FCmp) return nameIn(FloatCondition, imm);
  if (op === Op.ThreadLocal) return symbolText(fn, id);
  if (op === Op.JumpTable) return `[${fn.pool.subarray(imm, imm + imm2).join(" ")}]`;
  if ((traits[op]! & Trait.List) === 0) return imm2 !== 0 ? `#${imm} #${imm2}` : imm !== 0 ? `#${imm}` : "";
  const list = Array.from({ length: fn.listLength(id) }, (_, i) => operandText(fn, fn.listItem(id, i)));
  return `(${list.join(", ")})${op === Op.Return || fn.callFlags(id) === 0 ? "" : ` #${fn.callFlags(id)}`}`;
}

function instructionText(fn: LowFunction, id: LowValue): string {
  const op = fn.op[id]!;
  const type = fn.type[id]!;
  const head = type === Ty.Void ? nameIn(Op, op) : `v${id} = ${nameIn(Op, op)}.${nameIn(Ty, type)}`;
  const operands = [fn.a[id]!, fn.b[id]!, fn.c[id]!].slice(0, operandCounts[op]).map((id) => operandText(fn, id));
  return [head, operands.join(", "), detailText(fn, id)].filter((text) => text !== "").join(" ");
}

export function printLowFunction(fn: LowFunction): string {
  const lines = [`function @${fn.source.name}`];
  for (const [index, { size, align }] of fn.slots.entries()) lines.push(`  slot${index}: ${size} align ${align}`);
  for (let block = 0; block < fn.blockCount; block++) {
    lines.push(`b${block}:`);
    for (let id = fn.blockStart[block]!; id < fn.blockStart[block + 1]!; id++) {
      if ((traits[fn.op[id]!]! & Trait.Floating) === 0) lines.push(`  ${instructionText(fn, id)}`);
    }
    for (let edge = fn.edgeStart[block]!; edge < fn.edgeStart[block + 1]!; edge++) {
      const target = fn.edgeTarget[edge]!;
      const values = Array.from({ length: fn.paramCount[target]! }, (_, i) => operandText(fn, fn.edgeValue(edge, i)));
      lines.push(`    -> b${target}${values.length === 0 ? "" : `(${values.join(", ")})`}`);
    }
  }
  return `${lines.join("\n")}\n`;
}
