/** The parts in which calls pass and return a value of any type. They are those that LLVM's own code generators use. */
import type { AttributeSet } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { PASSED_HALF, PartFlag } from "../low/signature.ts";
import { type PartKey, partKey } from "../low/signature-table.ts";
import { type LowType, laneCountOf, laneTypeOf, Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { Int } from "./int.ts";
import { fromLanes, fromMembers, lanesOf, maskOfLowBits, pack, range, type Scalar, unpack } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { halfFromPassed, passedHalf } from "./real.ts";
import type { Shape } from "./shapes.ts";
import { integerVector } from "./simd.ts";
import { unsupported } from "./unsupported.ts";

/** Beside `PartFlag`s, in what `flagsOf` gives: how a narrow integer is extended. */
const SIGN_EXTENDED = 1 << 8;
const ZERO_EXTENDED = 1 << 9;
export const EXTENDED = SIGN_EXTENDED | ZERO_EXTENDED;

const attributeFlags = new Map<string, number>([
  ["signext", SIGN_EXTENDED],
  ["zeroext", ZERO_EXTENDED],
  ["byval", PartFlag.ByValue],
  ["sret", PartFlag.StructReturn],
  ["inreg", PartFlag.InRegister],
  ["nest", PartFlag.Nest],
  ["swiftself", PartFlag.SwiftSelf],
  ["swiftasync", PartFlag.SwiftAsync],
  ["swifterror", -1],
  ["inalloca", -1],
  ["preallocated", -1],
]);

/** What the attributes of a parameter or result say about passing it. */
export function flagsOf({ items }: AttributeSet): number {
  let flags = 0;
  for (let i = 0; i < items.length; i++) {
    const { name, kind } = items[i]!;
    const flag = kind === "string" || name === "noundef" ? 0 : (attributeFlags.get(name) ?? 0);
    if (flag < 0) unsupported(name);
    flags |= flag;
  }
  return flags;
}

/** Appends a key for each part of a parameter. `attributes` are those that have its `byval`, if it has one. */
export function addPartKeys(
  cx: Lowering,
  keys: PartKey[],
  shape: Shape,
  flags: number,
  attributes: AttributeSet,
): void {
  const partFlags = flags & ~EXTENDED;
  if (flags & PartFlag.ByValue) {
    const type = attributes.get("byval")!.type!;
    const align = attributes.get("alignstack") ?? attributes.get("align");
    keys.push(
      partKey(
        cx.b.pointerType,
        partFlags,
        cx.shapes.sizeOf(type),
        Number(align?.value ?? cx.shapes.layout.abiAlign(type)),
      ),
    );
  } else if (shape.kind === "integer" && shape.bits === 128) {
    keys.push(partKey(Ty.I64, partFlags | PartFlag.PairStart), partKey(Ty.I64, partFlags));
  } else {
    const types = passedTypes(cx, shape);
    for (let i = 0; i < types.length; i++) keys.push(partKey(types[i]!, partFlags));
  }
}

/** The type of the registers that hold a vector, or `Void` if each element goes by itself. */
function registerTypeOf({ b }: Lowering, shape: Shape): LowType {
  if (!shape.isVector || !b.target.hasVectors) return Ty.Void;
  const { length, scalar } = shape;
  const rounded = 2 ** Math.ceil(Math.log2(length));
  if (scalar.format?.bits === 16) return length <= 8 || length === rounded ? Ty.I16x8 : Ty.Void;
  if (shape.kind === "packed") return length === rounded || rounded * scalar.bits === 128 ? shape.parts[0]! : Ty.Void;
  // Integers of other widths are widened until they fill one register.
  const canWiden =
    scalar.kind === "integer" && length === rounded && length > 1 && length <= 16 && length * scalar.bits <= 128;
  return canWiden ? integerVector(128 / length) : Ty.Void;
}

export function passedTypes(cx: Lowering, shape: Shape): readonly LowType[] {
  if (shape.passed !== null) return shape.passed;
  const register = registerTypeOf(cx, shape);
  if (register !== Ty.Void) shape.passed = range(Math.ceil(shape.length / laneCountOf(register))).map(() => register);
  else if (shape.kind === "integer") shape.passed = shape.parts.map((type) => Math.max(type, Ty.I32));
  else if (shape.kind !== "float") shape.passed = range(shape.length).flatMap((i) => passedTypes(cx, shape.member(i)));
  else shape.passed = shape.bits > 16 ? shape.parts : [cx.b.target.passesHalfAsFloat ? PASSED_HALF : Ty.I32];
  return shape.passed;
}

/** Whether it is passed just as it is held. */
export function isPassedAsHeld({ native }: Shape): boolean {
  return native >= Ty.I32;
}

export function toPassed(cx: Lowering, shape: Shape, parts: Parts, flags = 0): Parts {
  const { b } = cx;
  if (shape.kind === "float") return shape.bits > 16 ? parts : [passedHalf(b, parts[0]!)];
  if (shape.kind === "integer") {
    const width = shape.bits <= 32 ? 32 : parts.length * 64;
    return new Int(b, shape.bits, parts).resize(width, (flags & SIGN_EXTENDED) !== 0).parts;
  }
  if (shape.kind === "aggregate") {
    return range(shape.length).flatMap((i) => {
      const [member, start] = [shape.member(i), shape.startOf(i)];
      return toPassed(cx, member, parts.slice(start, start + member.parts.length));
    });
  }
  const register = registerTypeOf(cx, shape);
  if (register === shape.parts[0]) return parts;
  const lanes = lanesOf(cx, shape, parts);
  if (register === Ty.Void) return lanes.flatMap((lane) => toPassed(cx, shape.scalar, lane.parts));
  return pack(
    cx,
    register,
    lanes.map(({ value }) => b.resize(value, laneTypeOf(register))),
  );
}

export function fromPassed(cx: Lowering, shape: Shape, passed: Parts, flags = 0): Parts {
  const { b } = cx;
  if (shape.kind === "float") return shape.bits > 16 ? passed : [halfFromPassed(b, passed[0]!)];
  if (shape.kind === "integer") {
    const parts = passed.map((part) => b.resize(part, shape.parts[0]!));
    return flags & ZERO_EXTENDED && shape.bits === 1 ? parts : Int.wrapping(b, shape.bits, parts).parts;
  }
  const register = registerTypeOf(cx, shape);
  if (register === Ty.Void) {
    let end = 0;
    const members = range(shape.length).map((i) => {
      const { length } = passedTypes(cx, shape.member(i));
      end += length;
      return fromPassed(cx, shape.member(i), passed.slice(end - length, end));
    });
    return fromMembers(cx, shape, members);
  }
  const pieces = { type: register, parts: passed };
  if (shape.kind !== "lanes") return shape.kind === "mask" ? maskOfLowBits(cx, shape, pieces) : passed;
  const lane = (value: LowValue): Scalar => Int.of(b, value).resize(shape.scalar.bits);
  return fromLanes(cx, shape, unpack(cx, pieces, shape.length).map(lane));
}
