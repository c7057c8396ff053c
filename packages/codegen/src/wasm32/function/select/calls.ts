/**
 * Calls. A direct one must have the type of its callee, which old C does not see to. So arguments that are missing are
 * zero, those left over are dropped, and a value of another type is converted. If it cannot be, the call traps.
 */
import type { GlobalValue } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { lacksPrototype } from "../../../legalize/prototypes.ts";
import { unsupported } from "../../../legalize/unsupported.ts";
import type { LowValue } from "../../../low/function.ts";
import { CallFlag, Op } from "../../../low/opcodes.ts";
import { isIntegerType, ValueType, type WasmType } from "../../signatures.ts";
import { Kind, NONE, type Node } from "../graph.ts";
import { Wasm } from "../opcodes.ts";
import { reinterpret } from "./arithmetic.ts";
import type { Selection } from "./selection.ts";

const { I32, F32 } = ValueType;
const isWord = (type: number): boolean => type === I32 || type === F32;

function convert(s: Selection, node: Node, type: number): Node {
  if (node === NONE) return s.constant(type, 0);
  const from = s.graph.type[node]!;
  if (from === type) return node;
  if (isIntegerType(from) && isIntegerType(type)) return s.resize(node, type);
  if (isWord(from) === isWord(type)) return reinterpret(s, node, type);
  s.graph.add(Wasm.Unreachable, 0, Kind.Effect);
  return s.constant(type, 0);
}

/** Null unless the callee is a function that the call can name. */
function directTypeOf({ low, signatures }: Selection, callee: LowValue, stated: WasmType): WasmType | null {
  if (low.op[callee] !== Op.Symbol || low.imm[callee] !== 0) return null;
  const symbol = low.symbols[low.imm2[callee]!]!;
  return typeof symbol === "string" ? stated : signatures.ofCallee(symbol);
}

/** Such a type is that of the longest call in the IR, which a library call of our own may exceed. */
function refuseIfGuessed(symbol: string | GlobalValue): void {
  if (typeof symbol !== "string" && symbol.kind === "function" && lacksPrototype(symbol)) {
    unsupported(`a library call to @${quoteName(symbol.name)}, which is declared without a prototype,`);
  }
}

/** Gives the result, or the node of a tail call, which ends the block. */
export function selectCall(s: Selection, id: LowValue): Node {
  const { low, graph } = s;
  const callee = low.a[id]!;
  const signature = low.signatureOf(id);
  const stated = s.signatures.ofSignature(signature);
  const direct = directTypeOf(s, callee, stated);
  const type = direct ?? stated;
  s.callTypes[type.id] = type;

  const { length } = type.parameters;
  const namedCount = low.listLength(id) - (signature.isVariadic ? 1 : 0);
  if (direct !== null && namedCount > length) refuseIfGuessed(low.symbols[low.imm2[callee]!]!);
  const operands = type.parameters.map((parameter, i) => {
    const at = signature.isVariadic && i === length - 1 ? namedCount : i < namedCount ? i : NONE;
    return convert(s, at === NONE ? NONE : s.value(low.listItem(id, at)), parameter);
  });
  if (direct === null) operands.push(s.word(callee));
  const result = type.results[0] ?? 0;
  const wanted = stated.results[0] ?? 0;
  const isTail = (low.callFlags(id) & CallFlag.Tail) !== 0 && result === wanted;
  if (isTail && graph.restoresStack) operands.push(s.frame.exitPointer());

  const op = (isTail ? Wasm.ReturnCall : Wasm.Call) + (direct === null ? 1 : 0);
  const call = graph.add(op, isTail ? 0 : result, Kind.Effect, NONE, NONE, type.id, low.imm2[callee]!);
  for (const operand of operands) graph.append(operand);
  return isTail || wanted === 0 ? call : convert(s, result === 0 ? NONE : call, wanted);
}
