/** What the front end knows of a program's declarations. The language is a small part of TypeScript. */
import {
  type FieldType,
  type ObjectType,
  type ParameterType,
  RcBuilder,
  type RcStyle,
  type ResultType,
} from "@wyrm/arc";
import { AttributeList, Builder, type IrFunction, type Module, type Type } from "@wyrm/ir-core";
import ts from "typescript";

/** `number`, `boolean`, `void`, `null` or the name of an interface. */
export type TypeName = string;

export interface Shape {
  readonly type: ObjectType;
  readonly fieldTypes: ReadonlyMap<string, TypeName>;
}

export interface Routine {
  readonly fn: IrFunction;
  readonly node: ts.FunctionDeclaration;
  readonly result: TypeName;
}

export function isReference(type: TypeName): boolean {
  return type !== "number" && type !== "boolean" && type !== "void";
}

export function unsupported(node: ts.Node): Error {
  return new Error(`${node.getSourceFile().fileName}: the front end does not know \`${node.getText()}\``);
}

/** `T | null` and `Weak<T>` are both `T`. */
export function typeNameOf(node: ts.Node): TypeName {
  return node.getText().replace(/ \| null$|^Weak<|>$/g, "");
}

export class Program {
  readonly module: Module;
  readonly b: Builder;
  readonly rc: RcBuilder;
  readonly shapes = new Map<TypeName, Shape>();
  readonly routines = new Map<string, Routine>();

  constructor(module: Module, style: RcStyle, { statements }: ts.SourceFile) {
    this.module = module;
    this.b = new Builder(module);
    this.rc = new RcBuilder(this.b, style);
    this.declareShapes(statements.filter(ts.isInterfaceDeclaration));
    for (const node of statements.filter(ts.isFunctionDeclaration)) this.declareRoutine(node);
  }

  irTypeOf(type: TypeName): Type {
    const { context } = this.module;
    return { number: context.i64, boolean: context.i1, void: context.void }[type] ?? context.ptr;
  }

  /** The language has no exceptions. */
  addFunction(name: string, result: ResultType, parameters: ParameterType[]): IrFunction {
    const fn = this.rc.addFunction(this.module.freeName(name), result, parameters);
    fn.attributes = fn.attributes.with("fn", "nounwind");
    fn.linkage = "internal";
    return fn;
  }

  library(name: string, result: Type, parameters: Type[], isVariadic = false): IrFunction {
    const { module } = this;
    const attributes = AttributeList.empty.with("fn", "nounwind");
    const signature = module.context.functionType(result, parameters, isVariadic);
    return module.getFunction(name) ?? Object.assign(module.addFunction(name, signature), { attributes });
  }

  private declareShapes(nodes: readonly ts.InterfaceDeclaration[]): void {
    const fieldsOf = (node: ts.InterfaceDeclaration) =>
      node.members.filter(ts.isPropertySignature).map(({ name, type }) => ({
        name: name.getText(),
        type: typeNameOf(type!),
        isWeak: type!.getText().startsWith("Weak<"),
      }));
    // No type has a destructor, so all are quiet in a program without weak references.
    const isQuiet = !nodes.flatMap(fieldsOf).some(({ isWeak }) => isWeak);
    for (const node of nodes) {
      const fields = fieldsOf(node);
      const kinds = fields.map(({ name, type, isWeak }): [string, FieldType] => [
        name,
        isWeak ? "weak" : isReference(type) ? "strong" : this.irTypeOf(type),
      ]);
      this.shapes.set(node.name.text, {
        type: this.rc.defineType(node.name.text, Object.fromEntries(kinds), { isQuiet }),
        fieldTypes: new Map(fields.map(({ name, type }) => [name, type])),
      });
    }
  }

  /** Every reference is passed and returned with a unit. */
  private declareRoutine(node: ts.FunctionDeclaration): void {
    const passed = (type: TypeName): "owned" | Type => (isReference(type) ? "owned" : this.irTypeOf(type));
    const result = typeNameOf(node.type!);
    const parameters = node.parameters.map(({ type }) => passed(typeNameOf(type!)));
    this.routines.set(node.name!.text, {
      fn: this.addFunction(node.name!.text, passed(result), parameters),
      node,
      result,
    });
  }
}
