import type { BasicBlock, Constant, Instruction, Module, Value } from "@wyrm/ir-core";
import { BlockNumbers } from "../low/block-numbers.ts";
import type { LowValue } from "../low/function.ts";
import type { Target } from "../low/target.ts";
import type { Label } from "../low/writer.ts";
import { grown } from "../machine/arrays.ts";
import { Builder, type Parts } from "./builder.ts";
import { constantParts, constantValue } from "./constants.ts";
import { Int } from "./int.ts";
import { Prototypes } from "./prototypes.ts";
import { type Shape, Shapes } from "./shapes.ts";
import { Simd } from "./simd.ts";
import type { RecordingSlots } from "./stack-maps.ts";

/** A landing pad that some `invoke` has named. */
export interface Pad {
  /** Its index in `LowFunction.handlers`. */
  readonly handlers: number;
  /** If it has phis, each `invoke` lands in a block of its own, which passes their values on. */
  readonly landings: { readonly label: Label; readonly from: BasicBlock }[];
}

/** The state of the sweep over one function: above all, the machine values that stand for each value of the IR. */
export class Lowering {
  readonly b: Builder;
  readonly simd: Simd;
  readonly shapes: Shapes;
  readonly blockNumbers = new BlockNumbers();
  readonly prototypes: Prototypes;
  /** With typed calls: the buffer that a variadic function was given. */
  unnamedArguments = -1;
  /** Where the function writes its result, if that does not fit in registers; otherwise -1. */
  returnArea = -1;
  /** Whether a callee might be given an address in the function's frame; null until someone asks. */
  lendsFrame: boolean | null = null;
  readonly pads = new Map<BasicBlock, Pad>();
  readonly typeIds = new Map<Constant, number>();
  /** The inputs of long phis, by predecessor. */
  readonly phiInputs = new Map<Instruction, Map<Value, Value>>();
  /** The slot of each `llvm.gcroot`. */
  readonly roots = new Map<Instruction, LowValue>();
  recordingSlots: RecordingSlots | null = null;
  /** By id: the part of a value that has just one, and the parts of any other. */
  private singles = new Int32Array(1024);
  private readonly multiples = new Map<number, Parts>();

  constructor(module: Module, target: Target, optimize: boolean) {
    this.b = new Builder(module, target, optimize);
    this.simd = new Simd(this.b);
    this.prototypes = new Prototypes(target);
    this.shapes = new Shapes(module.dataLayout, target);
  }

  /** Forgets the previous function. */
  reset(valueIdLimit: number): void {
    if (valueIdLimit > this.singles.length) this.singles = grown(this.singles, valueIdLimit);
    for (const map of [this.multiples, this.pads, this.typeIds, this.phiInputs, this.roots])
      if (map.size > 0) map.clear();
    this.simd.reset();
    this.returnArea = this.unnamedArguments = -1;
    this.lendsFrame = this.recordingSlots = null;
  }

  shapeOf(value: Value): Shape {
    return this.shapes.of(value.type);
  }

  /** For a value that has one part. */
  value(value: Value): LowValue {
    const { kind } = value;
    if (kind === "instruction" || kind === "argument") return this.singles[value.id]!;
    return constantValue(this, value as Constant);
  }

  parts(value: Value): Parts {
    const { kind } = value;
    if (kind !== "instruction" && kind !== "argument") return constantParts(this, value as Constant);
    return this.shapeOf(value).parts.length === 1 ? [this.singles[value.id]!] : (this.multiples.get(value.id) ?? []);
  }

  /** For an integer or a pointer. */
  int(value: Value): Int {
    return new Int(this.b, this.shapeOf(value).bits, this.parts(value));
  }

  define(id: number, value: LowValue): void {
    this.singles[id] = value;
  }

  defineParts(id: number, parts: Parts): void {
    if (parts.length === 1) this.singles[id] = parts[0]!;
    else if (parts.length > 1) this.multiples.set(id, parts);
  }

  /** The number by which the function's selectors name an exception type. */
  typeIdOf(typeInfo: Constant): number {
    let id = this.typeIds.get(typeInfo);
    if (id === undefined) {
      id = this.b.fn.typeInfos.push(typeInfo);
      this.typeIds.set(typeInfo, id);
    }
    return id;
  }
}
