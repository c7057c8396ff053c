/** Landing pads, for the Itanium ABI's unwinder. */
import {
  type BasicBlock,
  type Constant,
  type InvokeInstruction,
  type LandingPadInstruction,
  memberOf,
} from "@wyrm/ir-core";
import { Op } from "../low/opcodes.ts";
import { isInteger, Ty } from "../low/types.ts";
import type { Label } from "../low/writer.ts";
import type { Parts } from "./builder.ts";
import { beginBlock, edgeValues } from "./edges.ts";
import { range } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { unsupported } from "./unsupported.ts";

/** Where an `invoke` lands, and the index of its handlers. */
export function unwindEdge(cx: Lowering, invoke: InvokeInstruction): [Label, number] {
  const block = invoke.unwindDestination;
  let pad = cx.pads.get(block);
  if (pad === undefined) {
    const first = block.firstNonPhi!;
    if (first.opcode !== "landingpad") unsupported(`the funclet instruction '${first.opcode}'`);
    const clauses = (first.operands as readonly Constant[]).map((clause) =>
      clause.type.kind === "array"
        ? range(clause.type.length).map((i) => cx.typeIdOf(memberOf(clause, i)!))
        : cx.typeIdOf(clause),
    );
    pad = { handlers: cx.b.fn.handlers.push({ isCleanup: first.isCleanup, clauses }) - 1, landings: [] };
    cx.pads.set(block, pad);
  }
  if (block.first!.opcode !== "phi") return [block.id, pad.handlers];
  const label = cx.b.newLabel();
  pad.landings.push({ label, from: invoke.parent! });
  return [label, pad.handlers];
}

function beginLanding({ b }: Lowering, label: Label): Parts {
  b.begin(label);
  return [b.emit(Op.Caught, b.pointerType), b.emit(Op.Caught, Ty.I32, 0, 0, 0, 1)];
}

/** Opens the block of a `landingpad`, and gives that its value. */
export function beginPad(cx: Lowering, block: BasicBlock): void {
  const { b } = cx;
  const { landings } = cx.pads.get(block)!;
  let caught: Parts;
  if (landings.length === 0) {
    caught = beginLanding(cx, block.id);
  } else {
    for (const { label, from } of landings) b.jump(block.id, edgeValues(cx, from, block, beginLanding(cx, label)));
    beginBlock(cx, block);
    caught = [b.param(b.pointerType), b.param(Ty.I32)];
  }
  const pad = block.firstNonPhi as LandingPadInstruction;
  const { parts } = cx.shapeOf(pad);
  if (parts.length > 2 || !parts.every(isInteger)) unsupported(`a landingpad of type ${pad.type}`);
  cx.defineParts(
    pad.id,
    parts.map((type, i) => b.resize(caught[i]!, type, i === 1)),
  );
}
