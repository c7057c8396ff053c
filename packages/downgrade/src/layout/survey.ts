/** One walk of a module, which finds all that a change of its data layout or of its calling convention may touch. */
import {
  type AnyCallInstruction,
  type AttributeList,
  type BasicBlock,
  type Constant,
  type GlobalValue,
  isConstant,
  type Module,
  type Type,
} from "@wyrm/ir-core";
import { partsOf, RawInstruction, rawInstruction } from "@wyrm/ir-core/internal";
import { namesTypes } from "../pointers/attributes.ts";

interface Survey {
  /** What is allocated, indexed, accessed or named by an attribute. */
  readonly memoryTypes: ReadonlySet<Type>;
  /** Each address space that a pointer is in, with the first global that has one. */
  readonly addressSpaces: ReadonlyMap<number, GlobalValue>;
  /** The calls that pass or return an aggregate or an integer of more than 64 bits. */
  readonly wideCalls: readonly AnyCallInstruction[];
}

export function surveyOf(module: Module): Survey {
  const walk = new Walk();
  for (const global of module.globals) walk.global(global);
  return walk;
}

class Walk implements Survey {
  readonly memoryTypes = new Set<Type>();
  readonly addressSpaces = new Map<number, GlobalValue>();
  readonly wideCalls: AnyCallInstruction[] = [];
  private readonly seen = new Set<Type | Constant>();
  private current!: GlobalValue;

  global(global: GlobalValue): void {
    this.current = global;
    this.type(global.type);
    if (global.kind !== "function") {
      this.memory(global.valueType);
      this.constant(global.kind === "variable" ? global.initializer : global.kind === "alias" ? global.aliasee : null);
      return;
    }
    this.type(global.valueType);
    this.attributes(global.attributes);
    if (global.prefix !== null) this.memory(global.prefix.type);
    for (let block = global.entry; block !== null; block = block.next) this.block(block);
  }

  private block(block: BasicBlock): void {
    for (let at = block.first; at !== null; at = at.next) this.instruction(rawInstruction(at));
  }

  private instruction(raw: RawInstruction): void {
    const { info, operands, type } = raw;
    if (type.kind !== "integer" && type.kind !== "void") this.type(type);
    if (info.opcode === "getelementptr" || info.opcode === "alloca") this.memory(raw.detail as Type);
    else if (info.opcode === "load") this.accessed(type);
    else if (info.opcode === "store") this.accessed(operands[0]!.type);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i]!;
      if (!(operand instanceof RawInstruction) && operand.kind !== "int" && isConstant(operand)) this.constant(operand);
    }
    if (info.form !== "call") return;
    this.attributes(raw.attributes);
    const { parameters, isVariadic } = raw.functionType;
    if (mayBeWide(type) || (isVariadic ? operands.some(({ type }) => mayBeWide(type)) : parameters.some(mayBeWide))) {
      this.wideCalls.push(raw.instruction as AnyCallInstruction);
    }
  }

  /** An access states its alignment, so only the inside of an aggregate can move. */
  private accessed(type: Type): void {
    if (type.kind === "struct" || type.kind === "array") this.memory(type);
  }

  private memory(type: Type): void {
    if (this.memoryTypes.has(type)) return;
    this.memoryTypes.add(type);
    this.type(type);
  }

  private type(outer: Type): void {
    if (outer === outer.context.ptr || this.seen.has(outer)) return;
    this.seen.add(outer);
    for (const pending = [outer]; pending.length > 0; ) {
      const type = pending.pop()!;
      if (type.kind === "pointer" && !this.addressSpaces.has(type.addressSpace)) {
        this.addressSpaces.set(type.addressSpace, this.current);
      }
      for (const part of partsOf(type)) {
        if (!this.seen.has(part)) pending.push(part);
        this.seen.add(part);
      }
    }
  }

  private constant(constant: Constant | null): void {
    if (constant === null || constant.operands.length === 0 || this.seen.has(constant)) return;
    this.seen.add(constant);
    this.type(constant.type);
    if (constant.kind === "expression" && constant.sourceType !== null) this.memory(constant.sourceType);
    for (const operand of constant.operands) this.constant(operand);
  }

  private attributes(list: AttributeList): void {
    if (!namesTypes(list)) return;
    for (const set of [list.fn, ...list.parameters]) {
      for (const item of set.items) if (item.kind === "type" && item.type !== null) this.memory(item.type);
    }
  }
}

function mayBeWide(type: Type): boolean {
  return type.kind === "integer" ? type.bits > 64 : type.kind === "struct" || type.kind === "array";
}
