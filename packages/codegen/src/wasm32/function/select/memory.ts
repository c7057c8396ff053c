/**
 * The rules for memory and the stack. WebAssembly adds the offset of a load or store without wrapping, so a sum goes
 * there only if the IR promises that it does not wrap either.
 */
import type { LowValue } from "../../../low/function.ts";
import { Op } from "../../../low/opcodes.ts";
import { bitsOf, Ty } from "../../../low/types.ts";
import { ValueType, valueTypeOf } from "../../signatures.ts";
import { Kind, NONE, type Node } from "../graph.ts";
import { Wasm } from "../opcodes.ts";
import type { Rule, Selection } from "./selection.ts";

const { I32 } = ValueType;
/** Sums of offsets stay far from the limit of a relocation's addend. */
const MAX_OFFSET = 2 ** 28;
/** Each access walks its chain of sums, so the walk is cut short. */
const MAX_FOLDED_SUMS = 4;

/** Adds the load or store `id`. `stored` is `NONE` for a load. */
function access(s: Selection, id: LowValue, op: number, kind: number, stored: Node): Node {
  const { low, graph, frame } = s;
  const isExactSum = (value: LowValue): boolean => low.op[value] === Op.Add && low.imm[value] === 1;
  let pointer = low.a[id]!;
  let offset = low.imm[id]!;
  for (let sums = 0; sums < MAX_FOLDED_SUMS && isExactSum(pointer) && low.isSmallConst(low.b[pointer]!); sums++) {
    const step = low.imm[low.b[pointer]!]!;
    if (step < 0 || offset + step > MAX_OFFSET) break;
    offset += step;
    pointer = low.a[pointer]!;
  }
  const origin = isExactSum(pointer) ? low.a[pointer]! : pointer;
  const start = offset + low.imm[origin]!;
  let symbol = NONE;
  let base: Node;
  if (low.op[pointer] === Op.Slot && start >= 0 && start + frame.offsetOf(low.imm2[pointer]!) <= MAX_OFFSET) {
    base = frame.base;
    offset = start + frame.offsetOf(low.imm2[pointer]!);
  } else if (low.op[origin] === Op.Symbol && start >= 0 && s.isData(low.imm2[origin]!)) {
    base = origin === pointer ? s.constant(I32, 0) : s.word(low.b[pointer]!);
    offset = start;
    symbol = low.imm2[origin]!;
  } else {
    base = s.word(pointer);
  }
  return graph.add(op, valueTypeOf(low.type[id]!), kind, base, stored, offset, symbol);
}

function load(s: Selection, id: LowValue): Node {
  const type = s.low.type[id]!;
  const kind = s.low.hasEffect(id) ? Kind.Effect : Kind.Reads;
  if (type >= Ty.I32) return access(s, id, Wasm.I32Load + type - Ty.I32, kind, NONE);
  return s.known(access(s, id, (type === Ty.I8 ? Wasm.I32Load8S : Wasm.I32Load16S) + 1, kind, NONE), bitsOf(type));
}

function store(s: Selection, id: LowValue): Node {
  const { low, graph } = s;
  const type = low.type[low.b[id]!]!;
  const value = s.value(low.b[id]!);
  if (graph.op[value] === Wasm.I32WrapI64)
    return access(s, id, Wasm.I64Store8 + type - Ty.I8, Kind.Effect, graph.operand(value, 0));
  const op = type >= Ty.I32 ? Wasm.I32Store + type - Ty.I32 : Wasm.I32Store8 + type - Ty.I8;
  return access(s, id, op, Kind.Effect, value);
}

const bulk =
  (op: number): Rule =>
  (s, id) => {
    const { low, graph } = s;
    const size = s.word(low.c[id]!);
    const node = graph.add(op, 0, Kind.Effect, s.word(low.a[id]!), s.word(low.b[id]!));
    graph.append(size);
    return node;
  };

const asPointer = (s: Selection, id: LowValue, address: Node): Node => s.resize(address, valueTypeOf(s.low.type[id]!));

export const memoryRules: Record<number, Rule> = {
  [Op.Load]: load,
  [Op.Store]: store,
  [Op.MemoryCopy]: bulk(Wasm.MemoryCopy),
  [Op.MemoryFill]: bulk(Wasm.MemoryFill),
  [Op.MemorySize]: (s) => s.graph.add(Wasm.MemorySize, I32, Kind.Reads),
  [Op.MemoryGrow]: (s, id) => s.graph.add(Wasm.MemoryGrow, I32, Kind.Effect, s.value(s.low.a[id]!)),
  [Op.StackAllocate]: (s, id) => asPointer(s, id, s.frame.allocate(s.value(s.low.a[id]!), s.low.imm[id]!)),
  [Op.StackSave]: (s, id) => asPointer(s, id, s.frame.stackPointer()),
  [Op.StackRestore]: (s, id) => s.frame.setStackPointer(s.word(s.low.a[id]!)),
};
