/** Constants as operands. Each use makes them anew, so they need not dominate anything. `undef` and `poison` are zero. */
import { type Constant, type GlobalValue, memberOf } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { Int } from "./int.ts";
import { fromMembers } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { lowerOperation } from "./operations.ts";
import { Real } from "./real.ts";
import { unsupported } from "./unsupported.ts";

/** For a constant that has one part. The common kinds allocate nothing. */
export function constantValue(cx: Lowering, constant: Constant): LowValue {
  const { b } = cx;
  switch (constant.kind) {
    case "int": {
      const { native, bits } = cx.shapes.of(constant.type);
      if (native !== Ty.Void) return b.constant(native, constant.compact);
      if (bits === 1) return b.constant(Ty.I8, constant.compact === 0 ? 0 : 1);
      break;
    }
    case "function":
    case "variable":
      return addressOf(cx, constant);
    case "zero":
      return b.zero(cx.shapes.of(constant.type).parts[0]!);
  }
  return constantParts(cx, constant)[0]!;
}

function addressOf({ b, shapes }: Lowering, global: GlobalValue): LowValue {
  const type = shapes.of(global.type).parts[0]!;
  if (global.kind === "function" && global.isIntrinsic) unsupported(`the address of @${quoteName(global.name)}`);
  return b.emit(global.threadLocal === null ? Op.Symbol : Op.ThreadLocal, type, 0, 0, 0, 0, b.symbolIndex(global));
}

export function constantParts(cx: Lowering, constant: Constant): Parts {
  const { b } = cx;
  const shape = cx.shapes.of(constant.type);
  switch (constant.kind) {
    case "int":
      return shape.native === Ty.Void
        ? Int.constant(b, shape.bits, constant.compact).parts
        : [b.constant(shape.native, constant.compact)];
    case "float":
      if (shape.native !== Ty.Void) return [b.fromBits(shape.native, constant.bits)];
      return Real.fromBits(shape.format!, Int.constant(b, shape.bits, constant.bits)).parts;
    case "zero":
    case "undef":
    case "poison":
      return shape.parts.map((type) =>
        shape.kind === "packed" && constant.kind !== "zero" ? cx.simd.build(type, []) : b.zero(type),
      );
    case "function":
    case "variable":
    case "alias":
    case "ifunc":
      return [addressOf(cx, constant)];
    case "bytes":
    case "aggregate":
    case "splat": {
      const members = Array.from({ length: shape.length }, (_, i) => constantParts(cx, memberOf(constant, i)!));
      return fromMembers(cx, shape, members);
    }
    case "expression":
      return lowerOperation(cx, constant);
    case "blockaddress":
      return [b.constant(b.pointerType, cx.blockNumbers.of(constant.block))];
    case "dso_local_equivalent":
    case "no_cfi":
      return constantParts(cx, constant.operands[0]!);
    case "ptrauth":
      return unsupported("a ptrauth constant");
  }
}
