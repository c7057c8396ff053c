/** Walks an expression tree with boxed values and linked environments, to compute Fibonacci numbers. */
import { create, print } from "./prelude.ts";

interface Box {
  value: number;
}

interface Scope {
  bound: Box;
  outer: Scope | null;
}

/** The kinds are 0 literal, 1 variable, 2 sum, 3 less than, 4 if, 5 let and 6 a call of the one function. */
interface Expression {
  kind: number;
  depth: number;
  literal: Box | null;
  a: Expression | null;
  b: Expression | null;
  c: Expression | null;
}

function box(value: number): Box {
  return create<Box>({ value: value });
}

function literal(value: number): Expression {
  return create<Expression>({ kind: 0, depth: 0, literal: box(value), a: null, b: null, c: null });
}

function variable(depth: number): Expression {
  return create<Expression>({ kind: 1, depth: depth, literal: null, a: null, b: null, c: null });
}

function form(kind: number, a: Expression, b: Expression | null, c: Expression | null): Expression {
  return create<Expression>({ kind: kind, depth: 0, literal: null, a: a, b: b, c: c });
}

function lookUp(scope: Scope, depth: number): Box {
  if (depth === 0) return scope.bound;
  return lookUp(scope.outer!, depth - 1);
}

function evaluate(e: Expression, scope: Scope | null, body: Expression): Box {
  if (e.kind === 0) return e.literal!;
  if (e.kind === 1) return lookUp(scope!, e.depth);
  const first = evaluate(e.a!, scope, body);
  if (e.kind === 2) return box(first.value + evaluate(e.b!, scope, body).value);
  if (e.kind === 3) {
    if (first.value < evaluate(e.b!, scope, body).value) return box(1);
    return box(0);
  }
  if (e.kind === 4) {
    if (first.value !== 0) return evaluate(e.b!, scope, body);
    return evaluate(e.c!, scope, body);
  }
  if (e.kind === 5) return evaluate(e.b!, create<Scope>({ bound: first, outer: scope }), body);
  return evaluate(body, create<Scope>({ bound: first, outer: null }), body);
}

function recur(depth: number, step: number): Expression {
  return form(6, form(2, variable(depth), literal(step), null), null, null);
}

export function run(size: number): void {
  // f(n) = if n < 2 then n else let x = f(n - 1) in x + f(n - 2)
  const otherwise = form(5, recur(0, -1), form(2, variable(0), recur(1, -2), null), null);
  const body = form(4, form(3, variable(0), literal(2), null), variable(0), otherwise);
  let total = 0;
  for (let round = 0; round < size; round += 1) {
    total += evaluate(form(6, literal(15 + (round % 2)), null, null), null, body).value;
  }
  print(total);
}
