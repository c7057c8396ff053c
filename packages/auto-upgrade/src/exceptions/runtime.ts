/** What the bare `invoke` and `unwind` of LLVM 2.9 need from the unwinder of the Itanium ABI. */
import { type Constant, type FunctionType, type Module, zeroOf } from "@wyrm/ir-core";

/** Room for an `_Unwind_Exception` on any target. */
const EXCEPTION_BYTES = 128;

export class UnwindRuntime {
  private readonly module: Module;
  private exception: Constant | null = null;

  constructor(module: Module) {
    this.module = module;
  }

  /** C++'s personality, under which `catch ptr null` stops an exception of any language. */
  get personality(): Constant {
    const { context } = this.module;
    return this.declare("__gxx_personality_v0", context.functionType(context.i32, [], true));
  }

  /** The signature of `rethrow`. */
  get rethrowType(): FunctionType {
    const { context } = this.module;
    return context.functionType(context.i32, [context.ptr]);
  }

  /** Raises an exception, whether it is new or has been caught. */
  get rethrow(): Constant {
    return this.declare("_Unwind_Resume_or_Rethrow", this.rethrowType);
  }

  /** An exception of no language, for an `unwind` that has none to pass on. */
  get newException(): Constant {
    if (this.exception !== null) return this.exception;
    const { module } = this;
    const type = module.context.arrayType(module.context.i8, EXCEPTION_BYTES);
    const variable = module.addVariable(module.freeName("unwind.exception"), type, zeroOf(type));
    variable.linkage = "internal";
    variable.threadLocal = "generaldynamic";
    variable.align = 16;
    this.exception = variable;
    return variable;
  }

  private declare(name: string, signature: FunctionType): Constant {
    return this.module.getGlobal(name) ?? this.module.addFunction(name, signature);
  }
}
