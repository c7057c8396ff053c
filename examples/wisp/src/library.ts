/** All that Wisp asks of the C library: to print, and to stop with a message. */
import { Builder, declareHeap, type IrFunction, type Module, setHeapEffects, type Value, zeroOf } from "@wyrm/ir-core";

export class Library {
  readonly printf: IrFunction;
  /** Takes a message, and ends the program with status 1. */
  readonly panic: IrFunction;

  constructor(module: Module) {
    const { context } = module;
    const { i32, ptr } = context;
    const add = (name: string, ...type: Parameters<typeof context.functionType>): IrFunction => {
      const fn = module.addFunction(name, context.functionType(...type));
      fn.attributes = fn.attributes.with("fn", "nounwind");
      return fn;
    };

    // Printing touches no object, so a field that was read before it need not be read again. No class is named "print".
    this.printf = add("printf", i32, [ptr], true);
    const output = declareHeap(module, "wisp", "print");
    setHeapEffects(this.printf, { reads: [output], writes: [output] });

    this.panic = add("wisp-panic", context.void, [ptr]);
    this.panic.linkage = "internal";
    this.panic.attributes = this.panic.attributes.with("fn", "noreturn", "cold", "noinline");
    const b = new Builder(module).moveTo(this.panic.addBlock());
    b.call(add("fflush", i32, [ptr]), [zeroOf(ptr)]);
    b.call(add("dprintf", i32, [i32, ptr], true), [2, b.string("%s\n"), this.panic.arguments[0]!]);
    b.call(add("exit", context.void, [i32]), [1]);
    b.unreachable();
  }

  /** Prints strings, ints and bools on one line, with spaces between them. */
  print(b: Builder, items: readonly (Value | string)[]): void {
    const { i1, i64 } = b.module.context;
    const values = items.map((item) => {
      if (typeof item === "string") return b.string(item);
      return item.type === i1 ? b.select(item, b.string("true"), b.string("false")) : item;
    });
    const format = values.map(({ type }) => (type === i64 ? "%lld" : "%s")).join(" ");
    b.call(this.printf, [b.string(`${format}\n`), ...values]);
  }
}
