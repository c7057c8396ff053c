/** The tree that the parser makes. */
import type { Position } from "./source.ts";

export type Type =
  | { kind: "int" | "bool" | "void" | "nil" }
  | { kind: "record"; name: string; at: Position }
  | { kind: "optional"; inner: Type; at: Position }
  | FunctionType;

export type FunctionType = { kind: "function"; parameters: Type[]; result: Type };

/** A local, a parameter or a field. */
export type Variable = { at: Position; name: string; isMutable: boolean };
export type TypedVariable = Variable & { type: Type };

export type Expression = { at: Position } & (
  | { kind: "int"; value: bigint }
  | { kind: "bool"; value: boolean }
  | { kind: "nil" }
  | { kind: "name"; name: string }
  | { kind: "negate" | "not" | "unwrap"; operand: Expression }
  | { kind: "binary"; operator: string; left: Expression; right: Expression }
  | { kind: "field"; object: Expression; name: string }
  | { kind: "call"; callee: Expression; args: Expression[] }
  | { kind: "closure"; fn: Func }
);

/** With a variable it is `let x = optional`, which holds if that is not nil. */
export type Condition = { variable: Variable | null; value: Expression };

export type Statement = { at: Position } & (
  | { kind: "let"; variable: Variable; type: Type | null; value: Expression }
  | { kind: "assign"; target: Expression; value: Expression }
  | { kind: "if"; condition: Condition; body: Statement[]; otherwise: Statement[] }
  | { kind: "while"; condition: Condition; body: Statement[] }
  | { kind: "for"; variable: Variable; from: Expression; to: Expression; body: Statement[] }
  | { kind: "return"; value: Expression | null }
  | { kind: "print"; items: (Expression | string)[] }
  | { kind: "expression"; value: Expression }
);

export type Func = {
  kind: "fn";
  at: Position;
  name: string;
  parameters: TypedVariable[];
  result: Type;
  body: Statement[];
};

/** A struct is a value. A class's instances are counted objects. */
export type RecordDeclaration = { kind: "struct" | "class"; at: Position; name: string; fields: TypedVariable[] };

export type Declaration = Func | RecordDeclaration;
export type ExpressionOf<Kind> = Expression & { kind: Kind };

export function typeOfFunction({ parameters, result }: Func): FunctionType {
  return { kind: "function", parameters: parameters.map(({ type }) => type), result };
}

/** Two types are the same if their texts are. */
export function textOf(type: Type): string {
  if (type.kind === "record") return type.name;
  if (type.kind === "optional")
    return type.inner.kind === "function" ? `(${textOf(type.inner)})?` : `${textOf(type.inner)}?`;
  if (type.kind !== "function") return type.kind;
  return `fn(${type.parameters.map(textOf).join(", ")})${type.result.kind === "void" ? "" : ` -> ${textOf(type.result)}`}`;
}
