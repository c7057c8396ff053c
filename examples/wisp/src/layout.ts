/** How Wisp's types and functions look in IR. */
import type { ObjectType, ParameterType, RcBuilder, ResultType, Signature } from "@wyrm/arc";
import { type AttributeLike, declareHeap, type IrFunction, type Type as IrType } from "@wyrm/ir-core";
import type { Program } from "./checker.ts";
import { type Func, type FunctionType, type RecordDeclaration, type Type, typeOfFunction } from "./syntax.ts";

/** The first field of every closure. No captured variable can have this name. */
export const CODE = ".code";

export class Layout {
  /** What all closures start with. */
  readonly anyClosure: ObjectType;
  private readonly program: Program;
  private readonly rc: RcBuilder;
  private readonly objects = new Map<RecordDeclaration | Func, ObjectType>();

  constructor(program: Program, rc: RcBuilder) {
    this.program = program;
    this.rc = rc;
    this.anyClosure = this.objectType("fn", [], true);
  }

  irType(type: Type): IrType {
    const { context } = this.rc.builder.module;
    if (this.program.isReference(type)) return context.ptr;
    const struct = this.program.recordOf(type);
    if (struct !== null) return context.structType(struct.fields.map(({ type }) => this.irType(type)));
    return type.kind === "int" ? context.i64 : type.kind === "bool" ? context.i1 : context.void;
  }

  /** What the type system guarantees of any value of a type. */
  promises(type: Type): AttributeLike[] {
    if (this.program.recordOf(type)?.kind === "struct") return [];
    return this.program.isReference(type) && type.kind !== "optional" ? ["noundef", "nonnull"] : ["noundef"];
  }

  classType(record: RecordDeclaration): ObjectType {
    if (!this.objects.has(record)) this.objects.set(record, this.objectType(record.name, record.fields, false));
    return this.objects.get(record)!;
  }

  closureType(fn: Func): ObjectType {
    const { captures, types } = this.program;
    const members = [...captures.get(fn)!].map((each) => ({ name: each.name, type: types.get(each)! }));
    if (!this.objects.has(fn)) this.objects.set(fn, this.objectType("fn", members, true));
    return this.objects.get(fn)!;
  }

  /** The prefix keeps a program's names apart from the C library's. */
  addFunction(source: Func, isClosure: boolean): IrFunction {
    const name = this.rc.builder.module.freeName(`wisp.${source.name}`);
    const fn = this.rc.addFunction(name, ...this.conventions(typeOfFunction(source), isClosure));
    fn.linkage = "internal";
    fn.attributes = fn.attributes.with("fn", "nounwind");
    return fn;
  }

  closureSignature(type: FunctionType): Signature {
    const { signature, attributes } = this.rc.signature(...this.conventions(type, true));
    return { signature, attributes: attributes.with("fn", "nounwind") };
  }

  /** A function takes the depth of calls, then a closure takes itself. Parameters are borrowed, and results owned. */
  private conventions({ parameters, result }: FunctionType, isClosure: boolean): [ResultType, ParameterType[]] {
    const { i32 } = this.rc.builder.module.context;
    const own = parameters.map((type) => (this.program.isReference(type) ? "borrowed" : this.irType(type)));
    const returned = this.program.isReference(result) ? "owned" : this.irType(result);
    return [returned, isClosure ? [i32, "borrowed", ...own] : [i32, ...own]];
  }

  /** With no destructors and no weak references, nothing can tell when an object dies: every type is quiet. */
  private objectType(name: string, members: readonly { name: string; type: Type }[], isClosure: boolean): ObjectType {
    const { module } = this.rc.builder;
    const fields = members.map(({ name, type }) => [
      name,
      this.program.isReference(type) ? "strong" : this.irType(type),
    ]);
    if (isClosure) fields.unshift([CODE, module.context.ptr]);
    const heap = declareHeap(module, "wisp", name);
    return this.rc.defineType(`wisp.${name}`, Object.fromEntries(fields), { isQuiet: true, heap });
  }
}
