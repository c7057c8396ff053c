/** Expressions. Each one that gives a reference gives a unit with it, which its user must spend. */
import { type BinaryOpcode, constantInt, type IntPredicate, type Value, zeroOf } from "@wyrm/ir-core";
import ts from "typescript";
import { isReference, type Program, type TypeName, typeNameOf, unsupported } from "./program.ts";
import { callThreadPrimitive, spawn } from "./threads.ts";

export interface Typed {
  readonly value: Value;
  readonly type: TypeName;
}

/** Its value is the address of its stack slot. */
export interface Variable extends Typed {
  readonly name: string;
}

const arithmetic: Record<string, BinaryOpcode> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "%": "srem",
  "<<": "shl",
  ">>": "ashr",
};
const comparisons: Record<string, IntPredicate> = {
  "===": "eq",
  "!==": "ne",
  "<": "slt",
  "<=": "sle",
  ">": "sgt",
  ">=": "sge",
};

export class Expressions {
  private readonly program: Program;
  private readonly variables: readonly Variable[];

  /** `variables` is a live list of those in scope. */
  constructor(program: Program, variables: readonly Variable[]) {
    this.program = program;
    this.variables = variables;
  }

  evaluate(node: ts.Expression): Typed {
    const { b, rc, module } = this.program;
    const { i1, i64, ptr } = module.context;
    const text = node.getText();
    if (/^-?\d+$/.test(text)) return { value: constantInt(i64, Number(text)), type: "number" };
    if (text === "true" || text === "false")
      return { value: constantInt(i1, Number(text === "true")), type: "boolean" };
    if (text === "null") return { value: zeroOf(ptr), type: "null" };
    if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) return this.evaluate(node.expression);
    if (ts.isBinaryExpression(node)) return this.binary(node);
    if (ts.isCallExpression(node)) return this.call(node);
    if (ts.isPrefixUnaryExpression(node) && text.startsWith("!")) {
      return { value: b.xor(this.evaluate(node.operand).value, true), type: "boolean" };
    }
    if (ts.isIdentifier(node)) {
      const { value, type } = this.variable(node);
      return { value: isReference(type) ? rc.copy(b.load(value), text) : b.load(value, text), type };
    }
    return this.withField(node, (owner, slot, type) => (isReference(type) ? rc.loadCopy(owner, slot) : b.load(slot)));
  }

  discard({ value, type }: Typed): void {
    if (isReference(type) && type !== "null") this.program.rc.destroy(value);
  }

  private variable(node: ts.Identifier): Variable {
    const found = this.variables.findLast(({ name }) => name === node.text);
    if (found === undefined) throw unsupported(node);
    return found;
  }

  /** Holds the object of `object.field` for as long as the field is in use. */
  private withField(
    node: ts.Expression,
    use: (owner: Value, slot: Value, type: TypeName, isWeak: boolean) => Value,
  ): Typed {
    if (!ts.isPropertyAccessExpression(node)) throw unsupported(node);
    const owner = this.evaluate(node.expression);
    const shape = this.program.shapes.get(owner.type)!;
    const field = node.name.text;
    const type = shape.fieldTypes.get(field)!;
    const slot = this.program.rc.field(owner.value, shape.type, field);
    const value = use(owner.value, slot, type, shape.type.fields[field] === "weak");
    this.discard(owner);
    return { value, type };
  }

  private binary(node: ts.BinaryExpression): Typed {
    const { b } = this.program;
    const operator = node.operatorToken.getText();
    if (operator === "&&" || operator === "||") return this.shortCircuit(node, operator === "||");
    if (operator === "=") return this.assign(node.left, this.evaluate(node.right));
    const [left, right] = [this.evaluate(node.left), this.evaluate(node.right)];
    const predicate = comparisons[operator];
    if (predicate !== undefined) {
      const value = b.icmp(predicate, left.value, right.value);
      this.discard(right);
      this.discard(left);
      return { value, type: "boolean" };
    }
    const opcode = arithmetic[operator.replace("=", "")];
    if (opcode === undefined) throw unsupported(node);
    const result = { value: b.binary(opcode, left.value, right.value), type: "number" };
    return operator.endsWith("=") ? this.assign(node.left, result) : result;
  }

  private shortCircuit(node: ts.BinaryExpression, decisive: boolean): Typed {
    const { b, module } = this.program;
    const first = this.evaluate(node.left).value;
    const [from, rest, end] = [b.block, b.function.addBlock("rest"), b.function.addBlock("either")];
    b.brIf(first, decisive ? end : rest, decisive ? rest : end);
    b.moveTo(rest);
    const second = this.evaluate(node.right).value;
    const last = b.br(end).parent!;
    return {
      value: b.moveTo(end).phi(module.context.i1, [
        [decisive, from],
        [second, last],
      ]),
      type: "boolean",
    };
  }

  private assign(target: ts.Expression, source: Typed): Typed {
    const { b, rc } = this.program;
    if (ts.isIdentifier(target)) {
      const { value: slot, type } = this.variable(target);
      const old = b.load(slot);
      b.store(source.value, slot);
      this.discard({ value: old, type });
    } else {
      this.withField(target, (owner, slot, type, isWeak) => {
        if (isWeak) rc.assignWeak(owner, slot, source.value);
        else if (isReference(type)) rc.assign(owner, slot, source.value);
        else b.store(source.value, slot);
        if (isWeak) this.discard(source);
        return source.value;
      });
    }
    return { value: source.value, type: "void" };
  }

  private call(node: ts.CallExpression): Typed {
    const { program } = this;
    const { b, rc, routines, module } = program;
    const name = node.expression.getText();
    const [first, second] = node.arguments;
    if (name === "create") return this.create(typeNameOf(node.typeArguments![0]!), first!);
    if (name === "lock") return this.withField(first!, (_, slot) => rc.loadWeak(slot));
    if (name === "spawn") {
      return {
        value: spawn(program, routines.get(first!.getText())!.fn, this.evaluate(second!).value),
        type: "number",
      };
    }
    const values = node.arguments.map((argument) => this.evaluate(argument).value);
    const routine = routines.get(name);
    if (routine !== undefined) return { value: b.call(routine.fn, values), type: routine.result };
    if (name !== "print") return { value: callThreadPrimitive(program, node, values), type: "void" };
    const printf = program.library("printf", module.context.i32, [module.context.ptr], true);
    return { value: b.call(printf, [b.string("%lld\n"), ...values]), type: "void" };
  }

  private create(type: TypeName, literal: ts.Expression): Typed {
    if (!ts.isObjectLiteralExpression(literal)) throw unsupported(literal);
    const shape = this.program.shapes.get(type)!.type;
    const values: Record<string, Value> = {};
    for (const property of literal.properties) {
      if (!ts.isPropertyAssignment(property)) throw unsupported(property);
      const field = property.name.getText();
      const given = this.evaluate(property.initializer);
      if (given.type === "null") continue;
      if (shape.fields[field] === "weak") throw unsupported(property);
      values[field] = given.value;
    }
    return { value: this.program.rc.create(shape, values), type };
  }
}
