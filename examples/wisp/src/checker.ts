/** Resolves names and checks types. What it finds goes in tables beside the tree. */
import { Nesting, type Position, SourceError } from "./source.ts";
import {
  type Condition,
  type Declaration,
  type Expression,
  type ExpressionOf,
  type Func,
  type RecordDeclaration,
  type Statement,
  type Type,
  type TypedVariable,
  textOf,
  typeOfFunction,
  type Variable,
} from "./syntax.ts";

const INT: Type = { kind: "int" };
const BOOL: Type = { kind: "bool" };
const VOID: Type = { kind: "void" };

interface Scope {
  readonly variables: Map<string, Variable>;
  readonly fn: Func;
}

/** A program that has been checked. The constructor throws a `SourceError` for the first fault. */
export class Program {
  readonly declarations = new Map<string, Declaration>();
  readonly types = new Map<Expression | Variable, Type>();
  /** What each name refers to, unless that is a declaration. */
  readonly variables = new Map<Expression, Variable>();
  readonly captures = new Map<Func, Set<Variable>>();
  private readonly scopes: Scope[] = [];
  private readonly nesting = new Nesting();

  constructor(declarations: readonly Declaration[]) {
    for (const each of declarations) {
      if (["int", "bool", "void"].includes(each.name)) throw new SourceError(each.at, `'${each.name}' is reserved`);
      define(this.declarations, each);
    }
    for (const each of declarations) each.kind === "fn" ? this.checkFunction(each) : this.checkRecord(each);
    const main = this.declarations.get("main");
    if (main?.kind !== "fn" || textOf(typeOfFunction(main)) !== "fn()") {
      throw new SourceError(main?.at ?? { line: 1, column: 1 }, "a program needs 'fn main()'");
    }
  }

  recordOf(type: Type): RecordDeclaration | null {
    const declaration = type.kind === "record" ? this.declarations.get(type.name) : undefined;
    return declaration === undefined || declaration.kind === "fn" ? null : declaration;
  }

  isReference(type: Type): boolean {
    return ["optional", "nil", "function"].includes(type.kind) || this.recordOf(type)?.kind === "class";
  }

  /** The function or record that a call names, or null if it calls a closure. */
  declarationOf(callee: Expression): Declaration | null {
    return (callee.kind === "name" && !this.variables.has(callee) && this.declarations.get(callee.name)) || null;
  }

  private checkType(type: Type): void {
    if (type.kind === "function") for (const part of [...type.parameters, type.result]) this.checkType(part);
    if (type.kind === "record" && !this.recordOf(type))
      throw new SourceError(type.at, `there is no type '${type.name}'`);
    if (type.kind !== "optional") return;
    this.checkType(type.inner);
    if (type.inner.kind === "optional" || !this.isReference(type.inner)) {
      throw new SourceError(type.at, "only a class or a function can be optional");
    }
  }

  private checkRecord({ kind, fields }: RecordDeclaration): void {
    const seen = new Map<string, Variable>();
    for (const field of fields) {
      define(seen, field);
      this.checkType(field.type);
      if (kind === "struct" && !isScalar(field.type))
        throw new SourceError(field.at, "a struct holds only ints and bools");
    }
  }

  private checkFunction(fn: Func): Type {
    this.checkType(typeOfFunction(fn));
    this.captures.set(fn, new Set());
    this.scopes.push({ variables: new Map(), fn });
    for (const parameter of fn.parameters) this.declare(parameter, parameter.type);
    this.block(fn.body);
    this.scopes.pop();
    if (fn.result.kind !== "void" && !returns(fn.body))
      throw new SourceError(fn.at, "this function may end without a return");
    return typeOfFunction(fn);
  }

  private declare(variable: Variable, type: Type): void {
    if (type.kind === "void" || type.kind === "nil")
      throw new SourceError(variable.at, `a variable cannot have type ${type.kind}`);
    define(this.scopes.at(-1)!.variables, variable);
    this.types.set(variable, type);
  }

  private block(statements: readonly Statement[], begin?: () => void): void {
    this.scopes.push({ variables: new Map(), fn: this.scopes.at(-1)!.fn });
    begin?.();
    for (const each of statements) this.nesting.within(each.at, () => this.statement(each));
    this.scopes.pop();
  }

  private statement(node: Statement): void {
    if (node.kind === "let") {
      if (node.type !== null) this.checkType(node.type);
      this.declare(node.variable, node.type === null ? this.infer(node.value) : this.expect(node.value, node.type));
    } else if (node.kind === "assign") {
      const { target } = node;
      this.expect(node.value, this.infer(target));
      const variable =
        target.kind === "field" ? this.fieldOf(this.types.get(target.object)!, target) : this.variables.get(target);
      if (!variable?.isMutable) throw new SourceError(node.at, "only a 'var' can be assigned to");
    } else if (node.kind === "if" || node.kind === "while") {
      this.block(node.body, () => this.condition(node.condition));
      if (node.kind === "if") this.block(node.otherwise);
    } else if (node.kind === "for") {
      for (const bound of [node.from, node.to]) this.expect(bound, INT);
      this.block(node.body, () => this.declare(node.variable, INT));
    } else if (node.kind === "return") {
      const { result } = this.scopes.at(-1)!.fn;
      if (node.value !== null) this.expect(node.value, result);
      else if (result.kind !== "void") throw mismatch(node.at, textOf(result), VOID);
    } else if (node.kind === "print") {
      for (const item of node.items) {
        if (typeof item !== "string" && !isScalar(this.infer(item)))
          throw mismatch(item.at, "int or bool", this.types.get(item)!);
      }
    } else this.infer(node.value);
  }

  private condition({ variable, value }: Condition): void {
    if (variable === null) this.expect(value, BOOL);
    else this.declare(variable, this.unwrap(value));
  }

  private unwrap(node: Expression): Type {
    const type = this.infer(node);
    if (type.kind !== "optional") throw mismatch(node.at, "an optional", type);
    return type.inner;
  }

  private expect(node: Expression, wanted: Type): Type {
    const found = this.infer(node);
    if (!fits(found, wanted)) throw mismatch(node.at, textOf(wanted), found);
    return wanted;
  }

  private infer(node: Expression): Type {
    const type = this.nesting.within(node.at, () => this.typeOf(node));
    this.types.set(node, type);
    return type;
  }

  private typeOf(node: Expression): Type {
    if (node.kind === "int" && node.value >= 2n ** 63n) throw new SourceError(node.at, "this number is too large");
    switch (node.kind) {
      case "name":
        return this.types.get(this.resolve(node))!;
      case "negate":
      case "not":
        return this.expect(node.operand, node.kind === "not" ? BOOL : INT);
      case "unwrap":
        return this.unwrap(node.operand);
      case "binary":
        return this.binary(node);
      case "field":
        return this.fieldOf(this.infer(node.object), node).type;
      case "call":
        return this.call(node);
      case "closure":
        return this.checkFunction(node.fn);
      default:
        return { kind: node.kind };
    }
  }

  /** Each closure between the use and the variable captures it. */
  private resolve(node: ExpressionOf<"name">): Variable {
    const { at, name } = node;
    const depth = this.scopes.map(({ variables }) => variables.has(name)).lastIndexOf(true);
    if (depth < 0)
      throw new SourceError(
        at,
        this.declarations.has(name) ? `'${name}' can only be called` : `'${name}' is not defined`,
      );
    const home = this.scopes[depth]!;
    const variable = home.variables.get(name)!;
    for (const { fn } of this.scopes.slice(depth).filter(({ fn }) => fn !== home.fn)) {
      if (variable.isMutable) throw new SourceError(at, `a closure cannot capture the 'var' ${name}`);
      this.captures.get(fn)!.add(variable);
    }
    this.variables.set(node, variable);
    return variable;
  }

  private binary({ at, operator, left, right }: ExpressionOf<"binary">): Type {
    if (operator !== "==" && operator !== "!=") {
      for (const side of [left, right]) this.expect(side, operator === "&&" || operator === "||" ? BOOL : INT);
      return "+-*/%".includes(operator) ? INT : BOOL;
    }
    const [a, b] = [this.infer(left), this.infer(right)];
    if ((isScalar(a) || this.isReference(a)) && (fits(a, b) || fits(b, a))) return BOOL;
    throw new SourceError(at, `${textOf(a)} cannot be compared with ${textOf(b)}`);
  }

  private fieldOf(type: Type, { at, name }: ExpressionOf<"field">): TypedVariable {
    const field = this.recordOf(type)?.fields.find((each) => each.name === name);
    if (field === undefined) throw new SourceError(at, `${textOf(type)} has no field '${name}'`);
    return field;
  }

  private call({ at, callee, args }: ExpressionOf<"call">): Type {
    const isGlobal = callee.kind === "name" && !this.scopes.some(({ variables }) => variables.has(callee.name));
    const declaration = isGlobal ? this.declarationOf(callee) : null;
    const type = declaration === null ? this.infer(callee) : typeOfCallee(declaration);
    if (type.kind !== "function") throw mismatch(callee.at, "a function", type);
    const { parameters, result } = type;
    if (args.length !== parameters.length)
      throw new SourceError(at, `${textOf(type)} cannot take ${args.length} arguments`);
    for (const [index, argument] of args.entries()) this.expect(argument, parameters[index]!);
    return result;
  }
}

/** A record's name is a function of its fields. */
function typeOfCallee(callee: Declaration): Type {
  if (callee.kind === "fn") return typeOfFunction(callee);
  const { at, name, fields } = callee;
  return { kind: "function", parameters: fields.map(({ type }) => type), result: { kind: "record", name, at } };
}

function define<T extends Variable | Declaration>(names: Map<string, T>, item: T): void {
  if (names.has(item.name)) throw new SourceError(item.at, `'${item.name}' is already defined`);
  names.set(item.name, item);
}

function isScalar({ kind }: Type): boolean {
  return kind === "int" || kind === "bool";
}

function fits(found: Type, wanted: Type): boolean {
  if (textOf(found) === textOf(wanted)) return true;
  return wanted.kind === "optional" && (found.kind === "nil" || fits(found, wanted.inner));
}

function returns(block: readonly Statement[]): boolean {
  return block.some(
    (each) => each.kind === "return" || (each.kind === "if" && returns(each.body) && returns(each.otherwise)),
  );
}

function mismatch(at: Position, wanted: string, found: Type): SourceError {
  return new SourceError(at, `expected ${wanted}, found ${textOf(found)}`);
}
