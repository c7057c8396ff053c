/** Adds the runtime's functions and variables to a module. */
import {
  AttributeList,
  type CallInstruction,
  type Constant,
  type Context,
  constantAggregate,
  constantInt,
  type FunctionType,
  type GlobalObject,
  type GlobalVariable,
  type IrFunction,
  type Module,
  type Operand,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { passes } from "@wyrm/transforms";
import { silentContext } from "@wyrm/transforms/internal";
import { functionNamed } from "../model/operations.ts";
import { Emitter } from "./emitter.ts";

export const sanitizers = ["sanitize_address", "sanitize_thread"] as const;
export type Sanitizer = (typeof sanitizers)[number];

/** The runtime's functions have at most three parameters. */
export type Body = (e: Emitter, first: Value, second: Value, third: Value) => unknown;

type TypeName = "void" | "ptr" | "i32" | "i64" | "word" | "...";
/** The result, then the parameters. */
type Signature = readonly [TypeName, ...TypeName[]];

export class Workshop {
  readonly module: Module;
  readonly context: Context;
  readonly sanitizers: readonly Sanitizer[];
  private readonly attributes: AttributeList;
  private readonly helpers = new Map<string, IrFunction>();
  private readonly texts = new Map<string, Value>();

  constructor(module: Module, wanted: readonly Sanitizer[]) {
    this.module = module;
    this.context = module.context;
    this.sanitizers = wanted;
    this.attributes = AttributeList.empty.with("fn", "nounwind", ...wanted);
  }

  /** Whether the target triple matches. */
  targets(pattern: RegExp): boolean {
    return pattern.test(this.module.targetTriple);
  }

  /** Defines a function that every module of a program may have a copy of. A declaration of it gets the body. */
  export(name: string, signature: Signature, body: Body): IrFunction {
    const fn = functionNamed(this.module, name, this.signatureOf(signature), AttributeList.empty);
    return this.define(this.share(fn), body);
  }

  /** A local function, which is made on first need. */
  helper(name: string, signature: Signature, body: Body): IrFunction {
    const known = this.helpers.get(name);
    if (known !== undefined) return known;
    const fn = this.module.addFunction(this.module.freeName(`__rc.${name}`), this.signatureOf(signature));
    fn.linkage = "internal";
    this.helpers.set(name, fn);
    return this.define(fn, body);
  }

  /** A zeroed variable, of which a program has one however many of its modules hold the runtime. */
  state(name: string, type: Type, scope: "process" | "thread"): GlobalVariable {
    const symbol = `__rc_state_${name}`;
    const known = this.module.getGlobal(symbol);
    if (known?.kind === "variable") return known;
    const variable = this.share(this.module.addVariable(symbol, type, zeroOf(type)));
    variable.threadLocal = scope === "thread" ? "generaldynamic" : null;
    variable.align = this.module.dataLayout.preferredAlign(type);
    return variable;
  }

  /** The address of this thread's copy of a variable. */
  addressOf(e: Emitter, variable: GlobalVariable): Value {
    return e.withPointee(e.intrinsic("llvm.threadlocal.address", [variable]), variable.valueType);
  }

  text(e: Emitter, text: string): Value {
    if (!this.texts.has(text)) this.texts.set(text, e.string(text, "__rc.text"));
    return this.texts.get(text)!;
  }

  /** Calls the C library, however the module may have declared that function. */
  callLibrary(e: Emitter, name: string, types: Signature, ...args: Operand[]): CallInstruction {
    const { module } = this;
    const signature = this.signatureOf(types);
    const namesake = module.getGlobal(name);
    if (namesake?.hasLocalLinkage) namesake.name = module.freeName(name);
    return e.call(module.getGlobal(name) ?? module.addFunction(name, signature), args, { signature });
  }

  abortIf(e: Emitter, condition: Value): void {
    e.when(condition, () => this.abort(e));
  }

  abort(e: Emitter): void {
    this.callLibrary(e, "abort", ["void"]).attributes = AttributeList.empty.with("fn", "cold", "noreturn");
    e.unreachable();
  }

  /** Has a function run when the program ends or its library is unloaded, after the program's own destructors. */
  runAtExit(fn: IrFunction): void {
    const { module, context } = this;
    const name = "llvm.global_dtors";
    const old = module.getGlobal(name);
    const type = context.structType([context.i32, context.ptr, context.ptr]);
    const entries: Constant[] = old?.kind === "variable" ? [...(old.initializer?.operands ?? [])] : [];
    // Mach-O has no priorities. Elsewhere the least runs last, and 100 and under are the system's.
    const priority = constantInt(context.i32, this.targets(/apple/) ? 65535 : 101);
    const entryType = entries[0]?.type.kind === "struct" ? entries[0].type : type;
    entries.push(constantAggregate(entryType, [priority, fn, zeroOf(context.ptr)]));
    old?.remove();
    const list = constantAggregate(context.arrayType(entryType, entries.length), entries);
    module.addVariable(name, list.type, list).linkage = "appending";
  }

  private share<T extends GlobalObject>(global: T): T {
    global.linkage = "weak_odr";
    global.dllStorage = null;
    // COFF merges copies only through a comdat.
    if (this.targets(/windows|mingw|cygwin/)) global.comdat = this.module.comdat(global.name);
    return global;
  }

  private define(fn: IrFunction, body: Body): IrFunction {
    fn.attributes = this.attributes;
    fn.attachments = [];
    const e = new Emitter(this.module).moveTo(fn.addBlock("entry"));
    const [first, second, third] = fn.arguments;
    body(e, first!, second!, third!);
    if (e.block.terminator === null) e.ret();
    passes.mem2reg.run(fn, silentContext());
    return fn;
  }

  private signatureOf([result, ...parameters]: Signature): FunctionType {
    const { context, dataLayout } = this.module;
    const typeOf = (name: TypeName): Type[] =>
      name === "..." ? [] : [name === "word" ? context.integerType(dataLayout.pointerBits()) : context[name]];
    return context.functionType(typeOf(result)[0]!, parameters.flatMap(typeOf), parameters.includes("..."));
  }
}
