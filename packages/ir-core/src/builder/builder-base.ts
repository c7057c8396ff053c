import type { BasicBlock } from "../block.ts";
import { constantString } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { GlobalVariable } from "../globals.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { DIExpression, DINode, MetadataNode } from "../metadata/nodes.ts";
import { DebugRecord } from "../metadata/value-holders.ts";
import type { Module } from "../module.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { isFloatingPointData } from "../verifier/type-traits.ts";
import { Cursor } from "./cursor.ts";
import { pointerTypeOf } from "./operands.ts";
import { type BuildOptions, optionsOf } from "./options.ts";
import { pointeeOf, setPointee } from "./pointee-hints.ts";

/** What a {@link Builder} has beside a method for each instruction: its position, pointee hints and debug records. */
export abstract class BuilderBase {
  readonly module: Module;
  /** Each new instruction and debug record gets this location. */
  debugLocation: MetadataNode | null = null;
  private position: Cursor | null = null;

  constructor(module: Module) {
    this.module = module;
  }

  /** The block that it stands in. */
  get block(): BasicBlock {
    return this.cursor.block;
  }
  get function(): IrFunction {
    return this.cursor.function;
  }
  /** Goes to the end of a block, or to just before an instruction. */
  moveTo(place: BasicBlock | Instruction): this {
    if (place.function?.module !== this.module)
      throw invalid("the builder can only move into a function of its module");
    this.position = new Cursor(place);
    return this;
  }
  /** Puts an instruction that is in no block, such as a clone, at the position. */
  insert<T extends Instruction>(instruction: T, options?: BuildOptions | string): T {
    const { name, flags } = optionsOf(options);
    const { opcode, type } = instruction;
    if (flags !== undefined && flags.length > 0) {
      if ((opcode === "call" || opcode === "phi" || opcode === "select") && !isFloatingPointData(type)) {
        throw invalid(`a ${opcode} of type ${type} cannot have flags`);
      }
      instruction.flags = flags;
    }
    this.cursor.insert(instruction);
    if (name !== undefined && type.kind !== "void") instruction.name = name;
    instruction.debugLocation ??= this.debugLocation;
    return instruction;
  }

  /**
   * What a pointer is taken to point to when no type is given. Allocas, globals, the results of `getelementptr` and
   * arguments with `byval` or its kin have a hint from the start. Hints are never written out.
   */
  pointeeOf(pointer: Value): Type | null {
    return pointeeOf(pointer);
  }
  /** Gives a pointer a pointee hint, or with null takes it away. */
  withPointee<T extends Value>(pointer: T, type: Type | null): T {
    pointerTypeOf(pointer, "a pointee hint");
    setPointee(pointer, type);
    return pointer;
  }
  /** A new private constant that holds `text` and a terminating zero. */
  string(text: string, name = ".str"): GlobalVariable {
    const { module } = this;
    const bytes = constantString(module.context, text);
    const variable = module.addVariable(
      module.freeName(name),
      bytes.type,
      bytes,
      module.dataLayout.globalsAddressSpace,
    );
    return Object.assign(variable, { linkage: "private", unnamedAddress: "unnamed_addr", isConstant: true, align: 1 });
  }

  /** Says that a source variable lives at `address`. */
  debugDeclare(address: Value, variable: DINode<"DILocalVariable">, expression?: DIExpression): DebugRecord {
    pointerTypeOf(address, "#dbg_declare");
    return this.record("declare", address, variable, expression);
  }
  /** Says that a source variable has `value` from here on. */
  debugValue(value: Value, variable: DINode<"DILocalVariable">, expression?: DIExpression): DebugRecord {
    return this.record("value", value, variable, expression);
  }

  private record(
    kind: DebugRecord["kind"],
    value: Value,
    variable: MetadataNode,
    expression = this.module.diExpression(),
  ): DebugRecord {
    if (this.debugLocation === null) throw invalid("a debug record needs the builder's debugLocation to be set");
    const record = new DebugRecord(kind, [value, variable, expression], this.debugLocation);
    this.cursor.insertRecord(record, value);
    return record;
  }
  private get cursor(): Cursor {
    if (this.position === null) throw invalid("the builder has no position yet; call moveTo first");
    return this.position;
  }
}
