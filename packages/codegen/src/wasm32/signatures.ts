/** The WebAssembly types of functions and calls, in clang's C ABI. */
import type { GlobalValue, IrFunction, Module } from "@wyrm/ir-core";
import { blaming } from "../data/special-globals.ts";
import { signatureOf } from "../legalize/calls.ts";
import { Lowering } from "../legalize/lowering.ts";
import { unsupported } from "../legalize/unsupported.ts";
import type { Part, Signature } from "../low/signature.ts";
import { type LowType, Ty } from "../low/types.ts";
import { MAX_PARAMETERS } from "./function/limits.ts";
import { type Surroundings, targetFor } from "./target.ts";

/** As the binary format writes them. */
export const ValueType = { I32: 0x7f, I64: 0x7e, F32: 0x7d, F64: 0x7c } as const;

export const isIntegerType = (type: number): boolean => type === ValueType.I32 || type === ValueType.I64;

/** An `I8` or `I16` is held in an `i32`. 0 stands for `Void`. */
export function valueTypeOf(type: LowType): number {
  return type === Ty.Void ? 0 : ValueType.I32 - Math.max(type - Ty.I32, 0);
}

/** A function type. Equal types of one module are one object. */
export interface WasmType {
  /** Dense in the module. */
  readonly id: number;
  readonly parameters: readonly number[];
  readonly results: readonly number[];
}

export class Signatures {
  private readonly cx: Lowering;
  private readonly types = new Map<string, WasmType>();
  private readonly bySignature = new Map<Signature, WasmType>();
  private readonly byFunction = new Map<IrFunction, WasmType>();

  constructor(module: Module, surroundings: Surroundings) {
    this.cx = new Lowering(module, targetFor(module, surroundings), false);
  }

  /** The type of a definition or a declaration. */
  of(fn: IrFunction): WasmType {
    let type = this.byFunction.get(fn);
    if (type === undefined) {
      type = blaming(fn, () => this.ofSignature(signatureOf(this.cx, fn)));
      this.byFunction.set(fn, type);
    }
    return type;
  }

  /** Null unless it is a function or an alias of one. */
  ofCallee(global: GlobalValue): WasmType | null {
    const fn = this.cx.prototypes.functionBehind(global);
    return fn && this.of(fn);
  }

  ofSignature(signature: Signature): WasmType {
    let type = this.bySignature.get(signature);
    if (type === undefined) {
      const typesOf = (parts: readonly Part[]): number[] => parts.map((part) => valueTypeOf(part.type));
      type = this.intern(typesOf(signature.parameters), typesOf(signature.results));
      this.bySignature.set(signature, type);
    }
    return type;
  }

  intern(parameters: readonly number[], results: readonly number[]): WasmType {
    if (parameters.length > MAX_PARAMETERS) unsupported(`a function type with more than ${MAX_PARAMETERS} parameters`);
    const key = `${parameters}:${results}`;
    let type = this.types.get(key);
    if (type === undefined) {
      type = { id: this.types.size, parameters, results };
      this.types.set(key, type);
    }
    return type;
  }
}
