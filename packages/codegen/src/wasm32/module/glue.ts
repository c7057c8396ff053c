/** The small functions that have no IR: adapters, and those that run constructors and destructors. */
import { IrError } from "@wyrm/ir-core";
import type { ByteWriter } from "../../data/byte-writer.ts";
import { unsupportedIn } from "../../data/special-globals.ts";
import { Wasm } from "../function/opcodes.ts";
import { isIntegerType, ValueType } from "../signatures.ts";
import { type Body, type CodeRecorder, Relocation } from "./code.ts";
import type { WasmSymbol } from "./symbols.ts";
import type { FunctionShape, TypeTable } from "./types.ts";

export const PROCEDURE: FunctionShape = { parameters: [], results: [] };

/** Pushes a zero if there is no value `from`. */
function convert(out: ByteWriter, from: number | undefined, to: number, { global, name }: WasmSymbol): void {
  if (from === to) return;
  if (!isIntegerType(to) || (from !== undefined && !isIntegerType(from))) {
    const problem = "a function is used with a type that its floating-point parameters or results do not fit";
    throw global ? unsupportedIn(global, problem) : new IrError("unsupported", null, `${problem}, in ${name}`);
  }
  if (from === undefined) out.append([to === ValueType.I32 ? Wasm.I32Const : Wasm.I64Const, 0]);
  else out.u8(to === ValueType.I32 ? Wasm.I32WrapI64 : Wasm.I64ExtendI32U);
}

export class Glue {
  private readonly code: CodeRecorder;
  private readonly types: TypeTable;

  constructor(code: CodeRecorder, types: TypeTable) {
    this.code = code;
    this.types = types;
  }

  /** A body without locals. */
  body(write: (out: ByteWriter) => void): Body {
    return this.code.record((out) => {
      out.u8(0);
      write(out);
      out.u8(Wasm.End);
    });
  }

  /** A call with the arguments that are on the stack. */
  call(out: ByteWriter, callee: WasmSymbol): void {
    out.u8(Wasm.Call);
    this.code.refer(out, Relocation.FunctionIndex, callee);
  }

  /** Calls `callee` with the parameters of a function of type `own`, and leaves the result of such a function. */
  forward(out: ByteWriter, callee: WasmSymbol, own: FunctionShape): void {
    const { parameters, results } = this.types.all[callee.type]!;
    for (const [index, type] of parameters.entries()) {
      if (index < own.parameters.length) {
        out.u8(Wasm.LocalGet);
        out.unsignedLeb(index);
      }
      convert(out, own.parameters[index], type, callee);
    }
    this.call(out, callee);
    if (own.results.length > 0) convert(out, results[0], own.results[0]!, callee);
    else if (results.length > 0) out.u8(Wasm.Drop);
  }
}
