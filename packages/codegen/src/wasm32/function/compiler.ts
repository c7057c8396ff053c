/** From a function of the IR to the bytes of its body. Each stage keeps its tables from one function to the next. */
import { IrError, type IrFunction, type Module } from "@wyrm/ir-core";
import type { ByteWriter } from "../../data/byte-writer.ts";
import { refuseFunction } from "../../data/refusals.ts";
import { Legalizer } from "../../legalize/legalizer.ts";
import { unsupported } from "../../legalize/unsupported.ts";
import type { Signatures } from "../signatures.ts";
import { type Surroundings, targetFor } from "../target.ts";
import { Emitter } from "./emitter.ts";
import { Encoder } from "./encoder.ts";
import { MAX_BODY_BYTES } from "./limits.ts";
import type { Linkage } from "./linkage.ts";
import { Locals } from "./locals.ts";
import { refuseConvention } from "./refusals.ts";
import { Schedule } from "./schedule.ts";
import { selectFunction } from "./select/select-function.ts";
import { Selection } from "./select/selection.ts";
import { Structure } from "./structure.ts";

export interface FunctionOptions extends Surroundings {
  /** Whether to spend time on fewer copies between locals. */
  readonly optimize: boolean;
}

export class FunctionCompiler {
  private readonly legalizer: Legalizer;
  private readonly selection: Selection;
  private readonly structure = new Structure();
  private readonly schedule = new Schedule();
  private readonly locals: Locals;
  private readonly emitter: Emitter;

  constructor(module: Module, signatures: Signatures, linkage: Linkage, options: FunctionOptions) {
    this.legalizer = new Legalizer(module, targetFor(module, options), options);
    this.selection = new Selection(signatures);
    this.locals = new Locals(options.optimize);
    const { graph, callTypes } = this.selection;
    this.emitter = new Emitter(
      graph,
      this.structure,
      this.schedule,
      this.locals,
      new Encoder(graph, linkage, callTypes),
    );
  }

  /** Appends the locals and the code of a definition, without their size. */
  compile(fn: IrFunction, out: ByteWriter): void {
    try {
      this.compileBody(fn, out);
    } catch (error) {
      if (!(error instanceof IrError) || error.kind !== "unsupported" || error.at !== null) throw error;
      refuseFunction(fn, error.problem, "wasm32");
    }
  }

  private compileBody(fn: IrFunction, out: ByteWriter): void {
    const { selection, structure, schedule } = this;
    refuseConvention(fn.callingConvention);
    const low = this.legalizer.lower(fn);
    if (low.rootSlots.length > 0) unsupported("llvm.gcroot under a strategy that has a frame table");
    selectFunction(selection, low);
    structure.compute(low);
    schedule.compute(selection.graph, structure);
    this.locals.assign(selection.graph, structure, schedule);
    const start = out.length;
    this.emitter.emit(out);
    if (out.length - start > MAX_BODY_BYTES) unsupported(`a body of more than ${MAX_BODY_BYTES} bytes`);
  }
}
