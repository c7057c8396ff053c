/** Inline assembly with no instructions, which programs use to hide a value from the optimiser. */
import type { CallInstruction, InlineAsm, InvokeInstruction, Value } from "@wyrm/ir-core";
import { Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { fromBits, toBits } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { storeParts } from "./memory.ts";
import type { Shape } from "./shapes.ts";
import { unsupported } from "./unsupported.ts";

/** Each output has the value of the input that is tied to it, or that names the same register. */
export function lowerInlineAsm(cx: Lowering, call: CallInstruction | InvokeInstruction, asm: InlineAsm): Parts {
  const { b } = cx;
  if (asm.text.replace(/\/\*[^*]*\*\/|^[ \t]*#.*/gm, "").trim() !== "") unsupported("inline assembly with a body");
  const constraints = asm.constraints.split(",").filter((text) => text !== "" && text[0] !== "~");
  const operands = call.arguments;
  const outputs: { readonly code: string; readonly address: Value | null }[] = [];
  const inputs = new Map<string, Value>();
  let next = 0;
  for (const constraint of constraints) {
    const code = constraint.replace(/^=?\*?[&%]*/, "");
    if (constraint[0] === "=") outputs.push({ code, address: constraint[1] === "*" ? operands[next++]! : null });
    else inputs.set(/^\d+/.exec(code)?.[0] ?? code, operands[next++]!);
  }
  b.emit(Op.Keep, Ty.Void, b.zero(Ty.I32));
  for (const operand of operands) for (const part of cx.parts(operand)) b.emit(Op.Keep, Ty.Void, part);

  const shape = cx.shapeOf(call);
  const isStruct = outputs.filter(({ address }) => address === null).length > 1;
  let field = 0;
  return outputs.flatMap(({ code, address }, index) => {
    const namesRegister = code[0] === "{";
    const input = inputs.get(`${index}`) ?? (namesRegister ? inputs.get(code) : undefined);
    if (input === undefined && namesRegister) unsupported(`inline assembly that reads the register ${code}`);
    if (address === null) return reinterpret(cx, input, isStruct ? shape.member(field++) : shape);
    if (input !== undefined) storeParts(cx, cx.shapeOf(input), cx.parts(input), cx.value(address));
    return [];
  });
}

function reinterpret(cx: Lowering, input: Value | undefined, shape: Shape): Parts {
  if (input === undefined) return shape.parts.map((type) => cx.b.zero(type));
  const from = cx.shapeOf(input);
  if (from === shape) return cx.parts(input);
  if (from.kind === "aggregate" || shape.kind === "aggregate")
    unsupported(`inline assembly that ties ${from.type} to ${shape.type}`);
  return fromBits(cx, shape, toBits(cx, from, cx.parts(input)).resize(shape.memoryBits));
}
