/** What the runtime's functions are written with. */
import {
  AttributeList,
  Builder,
  type IntegerType,
  type IrFunction,
  type Module,
  type Operand,
  type Type,
  type Value,
} from "@wyrm/ir-core";

/** `size` is the integer that is as wide as a pointer. */
type TypeName = "void" | "ptr" | "i32" | "i64" | "size";

export interface Definition {
  /** The result, then the parameters. */
  readonly type: readonly [TypeName, ...TypeName[]];
  /** Gives the result, if the end can be reached and there is one. */
  readonly body: (r: Routine, first: Value, second: Value, third: Value) => unknown;
}

/** Builds one function in SSA form, from conditions and loops that are left by returning. */
export class Routine extends Builder {
  /** The function of this name in `module`, which is made on first need. */
  static define(module: Module, name: string, { type, body }: Definition, isLocal: boolean): IrFunction {
    const known = module.getFunction(name);
    if (known !== null) return known;
    const r = new Routine(module);
    const [result, ...parameters] = type.map((each): Type => (each === "size" ? r.size : module.context[each]));
    const fn = module.addFunction(name, module.context.functionType(result!, parameters));
    fn.attributes = AttributeList.empty.with("fn", "nounwind");
    if (isLocal) fn.linkage = "internal";
    const [first, second, third] = fn.arguments;
    const value = body(r.moveTo(fn.addBlock()), first!, second!, third!);
    if (r.block.terminator === null) r.ret(value as Operand | undefined);
    return fn;
  }

  get size(): IntegerType {
    return this.module.context.integerType(this.module.dataLayout.pointerBits());
  }

  callHelper(name: string, definition: Definition, ...args: Operand[]): Value {
    return this.call(Routine.define(this.module, `__wyrm.${name}`, definition, true), args);
  }

  when(condition: Value, then: () => unknown): void {
    const [inside, after] = [this.function.addBlock(), this.function.addBlock()];
    this.brIf(condition, inside, after);
    this.moveTo(inside);
    then();
    if (this.block.terminator === null) this.br(after);
    this.moveTo(after);
  }

  returnIf(condition: Value, result?: Operand): void {
    this.when(condition, () => this.ret(result));
  }

  /** Replaces a value by `step` of it for as long as `goesOn`, and gives the last. */
  iterate(first: Value, goesOn: (value: Value) => Value, step: (value: Value) => Value): Value {
    const before = this.block;
    const [test, inside, after] = [this.function.addBlock(), this.function.addBlock(), this.function.addBlock()];
    this.br(test);
    const value = this.moveTo(test).phi(first.type, [[first, before]]);
    this.brIf(goesOn(value), inside, after);
    this.moveTo(inside);
    value.addIncoming(step(value), this.block);
    this.br(test);
    this.moveTo(after);
    return value;
  }

  isZero(value: Value): Value {
    return this.icmp("eq", value, 0);
  }

  isSet(value: Value): Value {
    return this.icmp("ne", value, 0);
  }

  /** Addresses and sizes within the memory have 32 bits, whatever the layout. */
  toI32(value: Value): Value {
    const { i32 } = this.module.context;
    if (value.type.kind === "pointer") return this.ptrtoint(value, i32);
    return value.type === i32 ? value : this.trunc(value, i32);
  }

  toPointer(address: Value): Value {
    return this.inttoptr(address, this.module.context.ptr);
  }
}
