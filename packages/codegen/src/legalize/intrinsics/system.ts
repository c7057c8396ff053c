/** The intrinsics for memory, the stack and the processor, and the hints that leave no code. */
import { type Constant, type Value, zeroOf } from "@wyrm/ir-core";
import type { LowValue } from "../../low/function.ts";
import { Access, type LowOp, Op } from "../../low/opcodes.ts";
import { Ty, typeBytes } from "../../low/types.ts";
import type { Parts } from "../builder.ts";
import { Int } from "../int.ts";
import type { Lowering } from "../lowering.ts";
import { copyMemory, fillMemory, forEachOffset, storeParts, type Transfer } from "../memory.ts";
import { unsupported } from "../unsupported.ts";
import { vaListSize } from "../variadic.ts";
import { type Expansion, type Expansions, forAll, immediateOf, laneWise, NOTHING } from "./expansion.ts";

const MAX_FRAME_DEPTH = 1 << 20;

/** The last operand of the atomic forms is the size of an element; that of the others says whether it is volatile. */
function transferOf(name: string, last: Value): Transfer {
  const mayOverlap = name.startsWith("memmove");
  const value = immediateOf(last);
  if (!name.endsWith("atomic"))
    return { mayOverlap, mayCall: !name.endsWith("inline"), unit: 1, access: value ? Access.Volatile : 0 };
  if (value > 8) unsupported(`llvm.${name} with elements of ${value} bytes`);
  return { mayOverlap, mayCall: false, unit: value, access: Access.Volatile };
}

/** A constant that needs no linker to give it a value. */
export function isManifest(value: Value): boolean {
  const { kind } = value;
  if (kind === "aggregate" || kind === "splat" || kind === "expression") return value.operands.every(isManifest);
  return (
    kind === "int" || kind === "float" || kind === "zero" || kind === "undef" || kind === "poison" || kind === "bytes"
  );
}

function emitOptional({ b }: Lowering, op: LowOp, type: number, construct: string): LowValue {
  return b.has(op, type) ? b.emit(op, type) : unsupported(construct);
}

/** The frame pointer of the function `depth` calls up. */
function frameAt(cx: Lowering, depth: number): LowValue {
  const { b } = cx;
  b.fn.needsFramePointer = true;
  const frame = emitOptional(cx, Op.FrameAddress, b.pointerType, "the address of a frame");
  return depth === 0
    ? frame
    : b.repeat(Math.min(depth, MAX_FRAME_DEPTH), [frame], ([inner]) => [b.load(b.pointerType, inner!)])[0]!;
}

function aboveFrame(cx: Lowering, depth: number, words: number): LowValue {
  return cx.b.withConstant(Op.Add, frameAt(cx, depth), words * typeBytes[cx.b.pointerType]!);
}

/** An expansion with no result. */
function effect(run: (cx: Lowering, ...operands: Value[]) => unknown): Expansion {
  return (cx, _, ...operands) => {
    run(cx, ...operands);
    return NOTHING;
  };
}

/** An instruction, unless the call names a function to take its place. */
function trap(name: string): Expansion {
  return (cx, { attributes }, ...operands) => {
    const { b } = cx;
    const handler = attributes.fn.getString("trap-func-name");
    if (handler)
      b.callLibrary(
        handler,
        operands.map((code) => cx.int(code).toMachine(Ty.I32)),
      );
    else b.emit(name === "debugtrap" && b.has(Op.DebugTrap, Ty.Void) ? Op.DebugTrap : Op.Trap, Ty.Void);
    return NOTHING;
  };
}

function constantResult(value: number): Expansion {
  return (cx, { type }): Parts => Int.constant(cx.b, cx.shapes.of(type).bits, value).parts;
}

/** `llvm.wasm.memory.size` and `llvm.wasm.memory.grow`; null for any other name. */
export function memoryIntrinsic(functionName: string): Expansion | null {
  const member = /^llvm\.wasm\.memory\.(size|grow)(\.|$)/.exec(functionName)?.[1];
  if (member === undefined) return null;
  return (cx, { type }, memory, pages) => {
    const { b } = cx;
    if (cx.int(memory).known !== 0n) unsupported("a memory other than 0");
    const result =
      member === "size"
        ? b.emit(Op.MemorySize, Ty.I32)
        : b.emit(Op.MemoryGrow, Ty.I32, cx.int(pages).toMachine(Ty.I32));
    return Int.of(b, result).resize(cx.shapes.of(type).bits, true).parts;
  };
}

export const vanishing: Expansion = () => NOTHING;
const firstOperand: Expansion = (cx, _, operand) => cx.parts(operand);

export const systemIntrinsics: Expansions = {
  ...forAll("memcpy memcpy.inline memmove memcpy.element.unordered.atomic memmove.element.unordered.atomic", (name) =>
    effect((cx, to, from, size, last) =>
      copyMemory(cx.value(to), cx.value(from), cx.int(size), transferOf(name, last)),
    ),
  ),
  ...forAll("memset memset.inline memset.element.unordered.atomic", (name) =>
    effect((cx, to, byte, size, last) =>
      fillMemory(cx, cx.value(to), cx.int(byte), cx.int(size), transferOf(name, last)),
    ),
  ),
  "experimental.memset.pattern": effect((cx, to, pattern, count, isVolatile) => {
    const [base, parts, stride] = [cx.value(to), cx.parts(pattern), cx.shapes.sizeOf(pattern.type)];
    const access = immediateOf(isVolatile) ? Access.Volatile : 0;
    forEachOffset(cx.int(count).resize(64).mul(stride), stride, false, (at) =>
      storeParts(cx, cx.shapeOf(pattern), parts, cx.b.binary(Op.Add, base, at), 0, access),
    );
  }),
  "load.relative": (cx, _, table, offset) => {
    const base = cx.int(table);
    const entry = cx.b.load(Ty.I32, base.add(cx.int(offset).resize(base.bits, true)).value);
    return base.add(Int.of(cx.b, entry).resize(base.bits, true)).parts;
  },
  ptrmask: laneWise((pointer: Int, mask: Int) => pointer.and(mask.not().resize(pointer.bits).not())),
  prefetch: effect((cx, address, _, locality, isData) => {
    if (immediateOf(isData) && cx.b.has(Op.Prefetch, Ty.Void))
      cx.b.emit(Op.Prefetch, Ty.Void, cx.value(address), 0, 0, immediateOf(locality));
  }),
  clear_cache: effect((cx, start, end) => cx.b.callLibrary("__clear_cache", [cx.value(start), cx.value(end)])),

  ...forAll("stacksave stackaddress", () => ({ b }) => [b.emit(Op.StackSave, b.pointerType)]),
  stackrestore: effect((cx, pointer) => {
    cx.b.fn.movesStackPointer = true;
    cx.b.emit(Op.StackRestore, Ty.Void, cx.value(pointer));
  }),
  frameaddress: (cx, _, depth) => {
    const { b } = cx;
    if (b.has(Op.FrameAddress, b.pointerType)) return [frameAt(cx, immediateOf(depth))];
    // The frames are not linked, and null is the answer for one that cannot be found.
    return [immediateOf(depth) === 0 ? b.emit(Op.StackSave, b.pointerType) : b.zero(b.pointerType)];
  },
  returnaddress: (cx, _, depth) => [cx.b.load(cx.b.pointerType, aboveFrame(cx, immediateOf(depth), 1))],
  addressofreturnaddress: (cx) => [aboveFrame(cx, 0, 1)],
  "eh.dwarf.cfa": (cx, _, offset) => [
    cx.b.binary(Op.Add, aboveFrame(cx, 0, 2), cx.int(offset).toMachine(cx.b.pointerType, true)),
  ],
  "eh.typeid.for": (cx, _, typeInfo) => [cx.b.constant(Ty.I32, cx.typeIdOf(typeInfo as Constant))],
  va_start: effect((cx, list) => {
    cx.b.fn.startsVaList = true;
    if (!cx.b.target.hasTypedCalls) cx.b.emit(Op.VaStart, Ty.Void, cx.value(list));
    else if (cx.unnamedArguments >= 0) cx.b.store(cx.unnamedArguments, cx.value(list));
    else unsupported("llvm.va_start in a function that is not variadic");
  }),
  va_copy: effect((cx, to, from) => {
    const size = Int.constant(cx.b, 32, vaListSize(cx));
    copyMemory(cx.value(to), cx.value(from), size, { mayOverlap: false, mayCall: false, unit: 1, access: 0 });
  }),

  gcroot: vanishing,
  gcread: (cx, _, _object, field) => [cx.b.load(cx.b.pointerType, cx.value(field))],
  gcwrite: effect((cx, value, _object, field) => cx.b.store(cx.value(value), cx.value(field))),
  // The statepoint has given these their values, unless there is none.
  ...forAll(
    "experimental.gc.result experimental.gc.relocate",
    () =>
      (cx, { type }, token) =>
        token.kind === "instruction" ? NOTHING : cx.parts(zeroOf(type)),
  ),

  "get.rounding": ({ b }) => {
    const mode = Int.of(b, b.callLibrary("fegetround", [], [Ty.I32])[0]!);
    return b.target.roundingModes.reduce(
      (found, value, i) => mode.equals(value).pick(mode.like(i), found),
      mode.like(-1),
    ).parts;
  },
  "set.rounding": effect((cx, operand) => {
    const mode = cx.int(operand);
    const value = cx.b.target.roundingModes.reduce(
      (found, value, i) => mode.equals(i).pick(mode.like(value), found),
      mode.like(-1),
    );
    cx.b.callLibrary("fesetround", value.parts, [Ty.I32]);
  }),
  ...forAll("trap ubsantrap debugtrap", trap),
  "thread.pointer": (cx) => [emitOptional(cx, Op.ThreadPointer, cx.b.pointerType, "llvm.thread.pointer")],
  readcyclecounter: ({ b }) => [b.has(Op.CycleCounter, Ty.I64) ? b.emit(Op.CycleCounter, Ty.I64) : b.zero(Ty.I64)],

  objectsize: (cx, call, _, wantsMinimum) => constantResult(immediateOf(wantsMinimum) ? 0 : -1)(cx, call),
  "is.constant": (cx, call, operand) => constantResult(isManifest(operand) ? 1 : 0)(cx, call),
  ...forAll("readsteadycounter get.dynamic.area.offset invariant.start", () => constantResult(0)),
  ...forAll("allow.runtime.check allow.ubsan.check experimental.widenable.condition public.type.test", () =>
    constantResult(1),
  ),
  ...forAll("allow.sanitize.address allow.sanitize.hwaddress allow.sanitize.memory allow.sanitize.thread", () =>
    constantResult(0),
  ),
  ...forAll("expect expect.with.probability ssa.copy annotation ptr.annotation arithmetic.fence", () => firstOperand),
  ...forAll(
    "threadlocal.address launder.invariant.group strip.invariant.group preserve.static.offset",
    () => firstOperand,
  ),
  ...forAll("lifetime.start lifetime.end invariant.end assume donothing sideeffect fake.use va_end", () => vanishing),
  ...forAll("dbg.declare dbg.value dbg.assign dbg.label experimental.noalias.scope.decl", () => vanishing),
  ...forAll(
    "var.annotation codeview.annotation pseudoprobe pcmarker objc.clang.arc.use objc.clang.arc.noop.use",
    () => vanishing,
  ),
};
