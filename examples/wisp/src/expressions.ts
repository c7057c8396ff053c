/** Generates expressions. Each gives an owned value, which its user must store, return or discard. */
import { constantInt, type IntPredicate, poisonOf, type Value, zeroOf } from "@wyrm/ir-core";
import type { Frame } from "./frame.ts";
import { CODE } from "./layout.ts";
import type { Expression, ExpressionOf, FunctionType, RecordDeclaration } from "./syntax.ts";

const arithmetic: Record<string, "add" | "sub" | "mul"> = { "+": "add", "-": "sub", "*": "mul" };
const comparisons: Record<string, IntPredicate> = {
  "==": "eq",
  "!=": "ne",
  "<": "slt",
  "<=": "sle",
  ">": "sgt",
  ">=": "sge",
};

export function evaluate(frame: Frame, node: Expression): Value {
  const { b, unit } = frame;
  const { i1, i64, ptr } = b.module.context;
  frame.locate(node.at);
  switch (node.kind) {
    case "int":
      return constantInt(i64, node.value);
    case "bool":
      return constantInt(i1, Number(node.value));
    case "nil":
      return zeroOf(ptr);
    case "name":
      return frame.read(unit.program.variables.get(node)!);
    case "negate":
      return b.sub(0, evaluate(frame, node.operand));
    case "not":
      return b.xor(evaluate(frame, node.operand), true);
    case "unwrap": {
      const value = evaluate(frame, node.operand);
      frame.panicIf(b.icmp("eq", value, zeroOf(ptr)), node.at, "this is nil");
      return value;
    }
    case "binary":
      return node.operator === "&&" || node.operator === "||" ? shortCircuit(frame, node) : binary(frame, node);
    case "field":
      return field(frame, node);
    case "call":
      return call(frame, node);
    case "closure": {
      const captures = [...unit.program.captures.get(node.fn)!].map((each) => [each.name, frame.read(each)]);
      const code = unit.functionOf(node.fn);
      return unit.rc.create(unit.layout.closureType(node.fn), { [CODE]: code, ...Object.fromEntries(captures) });
    }
  }
}

function binary(frame: Frame, { at, operator, left, right }: ExpressionOf<"binary">): Value {
  const { b } = frame;
  const [x, y] = [evaluate(frame, left), evaluate(frame, right)];
  frame.locate(at);
  if (operator in arithmetic) return b.binary(arithmetic[operator]!, x, y);
  if (operator in comparisons) {
    const result = b.icmp(comparisons[operator]!, x, y);
    frame.discard([x, y]);
    return result;
  }
  // In IR both of these are undefined behaviour.
  frame.panicIf(b.icmp("eq", y, 0), at, "division by zero");
  frame.panicIf(b.and(b.icmp("eq", x, -(2n ** 63n)), b.icmp("eq", y, -1)), at, "the quotient is too large");
  return operator === "/" ? b.sdiv(x, y) : b.srem(x, y);
}

function shortCircuit(frame: Frame, { operator, left, right }: ExpressionOf<"binary">): Value {
  const { b } = frame;
  const first = evaluate(frame, left);
  const [start, rest, done] = [b.block, b.function.addBlock("rest"), b.function.addBlock("decided")];
  if (operator === "&&") b.brIf(first, rest, done);
  else b.brIf(first, done, rest);
  b.moveTo(rest);
  const [second, end] = [evaluate(frame, right), b.block];
  b.br(done);
  return b.moveTo(done).phi(first.type, [
    [operator === "||", start],
    [second, end],
  ]);
}

function field(frame: Frame, node: ExpressionOf<"field">): Value {
  const { program, layout, rc } = frame.unit;
  const record = program.recordOf(program.types.get(node.object)!)!;
  const object = evaluate(frame, node.object);
  frame.locate(node.at);
  if (record.kind === "struct")
    return frame.b.extractValue(
      object,
      record.fields.findIndex(({ name }) => name === node.name),
    );
  const value = rc.get(object, layout.classType(record), node.name);
  rc.destroy(object);
  return value;
}

function call(frame: Frame, { at, callee, args }: ExpressionOf<"call">): Value {
  const { b, unit } = frame;
  const { program, layout, rc } = unit;
  const declaration = program.declarationOf(callee);
  const values = (declaration === null ? [callee, ...args] : args).map((each) => evaluate(frame, each));
  frame.locate(at);
  if (declaration !== null && declaration.kind !== "fn") return construct(frame, declaration, values);
  const code = declaration === null ? rc.get(values[0]!, layout.anyClosure, CODE) : unit.functionOf(declaration);
  const options = declaration === null ? layout.closureSignature(program.types.get(callee) as FunctionType) : {};
  const result = b.call(code, [frame.depth, ...values], options);
  frame.discard(values);
  return result;
}

function construct({ b, unit }: Frame, record: RecordDeclaration, values: readonly Value[]): Value {
  if (record.kind === "class") {
    const fields = record.fields.map(({ name }, index) => [name, values[index]]);
    return unit.rc.create(unit.layout.classType(record), Object.fromEntries(fields));
  }
  const empty = poisonOf(b.module.context.structType(values.map(({ type }) => type)));
  return values.reduce((struct, value, index) => b.insertValue(struct, value, index), empty);
}
