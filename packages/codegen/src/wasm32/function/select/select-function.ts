/** Turns low IR into a `Graph`, in one sweep. A rule may look through its operands; what that leaves unused is dropped. */
import type { LowFunction, LowValue } from "../../../low/function.ts";
import { Op, Trait, traits } from "../../../low/opcodes.ts";
import { bitsOf, Ty } from "../../../low/types.ts";
import { valueTypeOf } from "../../signatures.ts";
import { Kind, NONE } from "../graph.ts";
import { isTailCall, Wasm } from "../opcodes.ts";
import { arithmeticRules } from "./arithmetic.ts";
import { selectCall } from "./calls.ts";
import { memoryRules } from "./memory.ts";
import type { Rule, Selection } from "./selection.ts";

const rulesByOp: Record<number, Rule> = {
  ...arithmeticRules,
  ...memoryRules,
  [Op.Call]: selectCall,
  [Op.Result]: (s, id) => s.nodes[id - 1]!,
  // With one thread it is an ordinary symbol, which is made where it is used.
  [Op.ThreadLocal]: () => NONE,
  [Op.Keep]: () => NONE,
  [Op.Trap]: (s) => s.graph.add(Wasm.Unreachable, 0, Kind.Effect),
};
const rules = Array.from(traits, (_, op) => rulesByOp[op] ?? null);

export function selectFunction(s: Selection, low: LowFunction): void {
  s.start(low);
  for (let block = 0; block < low.blockCount; block++) selectBlock(s, block);
  s.graph.finish();
}

function selectBlock(s: Selection, block: number): void {
  const { low, graph, nodes } = s;
  s.begin(block);
  let id = low.blockStart[block]!;
  for (; low.op[id] === Op.Param || low.op[id] === Op.Argument; id++) {
    if (block > 0 && low.uses[id] === 0) continue;
    const type = low.type[id]!;
    nodes[id] = graph.add(Wasm.Param, valueTypeOf(type), Kind.Param);
    if (type < Ty.I32) s.known(nodes[id]!, bitsOf(type));
  }
  if (block === 0) s.frame.enter(low);
  const last = low.terminatorOf(block);
  for (; id < last; id++) {
    const op = low.op[id]!;
    if (traits[op]! & Trait.Floating) continue;
    nodes[id] = rules[op]!(s, id);
    if (op === Op.Call && isTailCall(graph.op[nodes[id]!]!)) return;
  }
  for (let edge = low.edgeStart[block]!; edge < low.edgeStart[block + 1]!; edge++) {
    const target = low.edgeTarget[edge]!;
    graph.beginEdge(edge);
    for (let i = 0; i < low.paramCount[target]!; i++)
      if (low.uses[low.blockStart[target]! + i]! > 0) graph.carry(s.unsigned(low.edgeValue(edge, i)));
  }
  selectTerminator(s, last);
}

function selectTerminator(s: Selection, id: LowValue): void {
  const { low, graph } = s;
  switch (low.op[id]) {
    case Op.Jump:
      graph.add(Wasm.Br, 0, Kind.Effect);
      break;
    case Op.Branch:
      graph.add(Wasm.BrIf, 0, Kind.Effect, s.condition(low.a[id]!));
      break;
    case Op.JumpTable:
      graph.add(Wasm.BrTable, 0, Kind.Effect, s.word(low.a[id]!), NONE, low.imm[id]!, low.imm2[id]!);
      break;
    case Op.Return: {
      const result = low.listLength(id) === 0 ? NONE : s.value(low.listItem(id, 0));
      graph.add(Wasm.Return, 0, Kind.Effect, result, s.frame.exitPointer());
      break;
    }
    default:
      graph.add(Wasm.Unreachable, 0, Kind.Effect);
  }
}
