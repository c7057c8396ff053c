/** Intrinsics that become the library calls that a newer LLVM would have compiled them to. */
import {
  AttributeList,
  AttributeSet,
  type BasicBlock,
  type FloatType,
  type Instruction,
  type IrFunction,
  isNode,
  memoryAttribute,
  type OperandBundle,
  type StructType,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { bitsOf, type Emitter } from "../emitter.ts";
import { type Expansion, type Expansions, fixed, forAll } from "./expansion.ts";

function callLibrary(x: Emitter, name: string, result: Type, values: Value[], attributes: AttributeList): Value {
  const { module } = x;
  const parameters = values.map(({ type }) => type);
  const signature = module.context.functionType(result, parameters);
  const holder = module.getGlobal(name);
  // The module's own function of that name is not the library's.
  if (holder?.hasLocalLinkage) holder.name = module.freeName(name);
  const callee = module.getGlobal(name) ?? module.addFunction(name, signature);
  // If the module defines it, it could be inlined, and so the call needs a location.
  const scope = x.function.getMetadata("dbg");
  if (isNode(scope, "DISubprogram")) x.debugLocation ??= module.diNode("DILocation", { scope });
  return x.call(callee, values, { signature, attributes, bundles: funcletBundles(x.block) });
}

const padsByFunction = new WeakMap<IrFunction, Map<BasicBlock, Value | null>>();

/** A call in a funclet that does not name its pad is taken to be unreachable. */
function funcletBundles(block: BasicBlock): OperandBundle[] {
  const fn = block.parent!;
  if (fn.personality === null) return [];
  const pads = padsByFunction.get(fn) ?? padsOf(fn);
  padsByFunction.set(fn, pads);
  const pad = pads.get(block) ?? null;
  return pad?.kind === "instruction" ? [{ tag: "funclet", values: [pad] }] : [];
}

function padsOf(fn: IrFunction): Map<BasicBlock, Value | null> {
  const pads = new Map<BasicBlock, Value | null>([[fn.entry!, null]]);
  const parentOf = (pad: Value): Value => (pad as Instruction).operands[0]!;
  for (const [block, pad] of pads) {
    const last = block.terminator!;
    const onward = last.opcode === "catchret" ? parentOf(parentOf(last.pad)) : pad;
    for (const next of block.successors) {
      const first = next.firstNonPhi!;
      if (!pads.has(next))
        pads.set(next, first.opcode === "catchpad" || first.opcode === "cleanuppad" ? first : onward);
    }
  }
  return pads;
}

/** The type in which the C library computes for a format, and the suffix of its functions. */
function libraryFormat({ run }: Emitter, name: string, type: Type): [Type, string] {
  const { context, format, bits } = type as FloatType;
  // Microsoft's library has these for `float` only in its headers.
  const lacksFloat = run.target.isMsvc && (/^i\d86$/.test(run.target.architecture) || /^(ld|fr)exp$/.test(name));
  if ((format === "half" || format === "float") && !lacksFloat) return [context.float, "f"];
  if (bits <= 64) return [context.double, ""];
  const hasOtherLongDouble = run.target.family === "x86" || /^(powerpc|ppc|$)/.test(run.target.architecture);
  return [type, format === "fp128" && hasOtherLongDouble ? "f128" : "l"];
}

function cIntOf({ module }: Emitter): Type {
  return module.dataLayout.pointerBits() === 16 ? module.context.i16 : module.context.i32;
}

/** `others` are passed as they are, after the floating-point operands. */
function callMaths(x: Emitter, name: string, operands: Value[], others: Value[] = []): Value {
  const { type } = operands[0]!;
  const [wide, suffix] = libraryFormat(x, name, type);
  const values = [...operands.map((value) => (wide === type ? value : x.fpext(value, wide))), ...others];
  const effects = memoryAttribute("none", others[0]?.type.kind === "pointer" ? { argmem: "write" } : {});
  const attributes = new AttributeList(
    AttributeSet.of(["nounwind", "willreturn", effects]),
    AttributeSet.empty,
    values.map((value) => AttributeSet.of(value.type.kind === "integer" ? ["signext"] : [])),
  );
  const prefix = name === "exp10" && x.module.targetTriple.includes("-apple-") ? "__" : "";
  const result = callLibrary(x, prefix + name + suffix, wide, values, attributes);
  return wide === type ? result : x.fptrunc(result, type);
}

function withLibrary(expansion: Expansion): Expansion {
  const hasLibrary = ({ run }: Emitter): boolean => !/^(nvptx|amdgcn|r600|spir|dxil|bpf)/.test(run.target.architecture);
  return fixed((x, call, ...values) => (hasLibrary(x) ? expansion(x, call, ...values) : "impossible"));
}

const laneByLane = (compute: (x: Emitter, ...lanes: Value[]) => Value): Expansion =>
  withLibrary((x, { type }, ...values) => {
    const lanes = values.map((value) => x.lanesOf(value));
    const results = lanes[0]!.map((_, i) => compute(x, ...lanes.map((each) => each[i] ?? each[0]!)));
    return x.fromLanes(type, results);
  });

function asCInt(x: Emitter, value: Value): Value {
  const int = cIntOf(x);
  if (bitsOf(value.type) <= bitsOf(int)) return x.resize(value, int, true);
  const limit = 2 ** (bitsOf(int) - 1);
  return x.trunc(x.intrinsic("llvm.smax", [x.intrinsic("llvm.smin", [value, limit - 1]), -limit]), int);
}

const runtimeCall =
  (name: string): Expansion =>
  (x, call) => {
    const result = callLibrary(x, name, call.type, call.arguments, call.attributes);
    if (result.kind === "instruction" && result.opcode === "call") result.tailKind = call.tailKind;
    return call.type.kind === "void" ? "done" : result;
  };

export const libraryExpansions: Expansions = {
  ...forAll("acos asin atan atan2 cosh exp10 sinh tan tanh", (name) =>
    laneByLane((x, ...operands) => callMaths(x, name, operands)),
  ),
  ldexp: laneByLane((x, value, exponent) => callMaths(x, "ldexp", [value], [asCInt(x, exponent)])),
  frexp: withLibrary((x, { type }, value) => {
    const [fractions, exponents] = (type as StructType).fields as [Type, Type];
    const slot = x.slotFor(cIntOf(x));
    const pairs = x.lanesOf(value).map((lane) => {
      const fraction = callMaths(x, "frexp", [lane], [slot]);
      return [fraction, x.resize(x.load(slot), scalarTypeOf(exponents), true)] as const;
    });
    const column = (vector: Type, index: 0 | 1): Value =>
      x.fromLanes(
        vector,
        pairs.map((pair) => pair[index]),
      );
    return x.struct(type, [column(fractions, 0), column(exponents, 1)]);
  }),
  ...forAll(
    `objc.autorelease objc.autoreleasePoolPop objc.autoreleasePoolPush objc.autoreleaseReturnValue objc.copyWeak
     objc.destroyWeak objc.initWeak objc.loadWeak objc.loadWeakRetained objc.moveWeak objc.release objc.retain
     objc.retain.autorelease objc.retainAutorelease objc.retainAutoreleaseReturnValue objc.retainBlock
     objc.retainAutoreleasedReturnValue objc.storeStrong objc.storeWeak objc.sync.enter objc.sync.exit
     objc.unsafeClaimAutoreleasedReturnValue objc.claimAutoreleasedReturnValue`,
    (name) => runtimeCall(name.replaceAll(".", "_")),
  ),
  ...forAll("objc.retainedObject objc.unretainedObject objc.unretainedPointer", () => (_x, _call, object) => object),
};
