/** Makes a tree of tokens, by recursive descent. */
import type { Token } from "./lexer.ts";
import { Nesting, type Position, SourceError } from "./source.ts";
import type { Condition, Declaration, Expression, Func, Statement, Type, TypedVariable, Variable } from "./syntax.ts";

/** The binary operators, loosest first. */
const levels = [["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];

export function parse(tokens: readonly Token[]): Declaration[] {
  return new Parser(tokens).program();
}

class Parser {
  private readonly tokens: readonly Token[];
  private readonly nesting = new Nesting();
  private index = 0;

  constructor(tokens: readonly Token[]) {
    this.tokens = tokens;
  }

  program(): Declaration[] {
    const declarations: Declaration[] = [];
    while (this.next.kind !== "end") {
      const { at, text: kind } = this.next;
      if (kind !== "fn" && kind !== "struct" && kind !== "class") throw this.expected("'fn', 'struct' or 'class'");
      this.take();
      const name = this.name();
      const field = (): TypedVariable => this.typedVariable(kind === "class" && this.accept("var"));
      declarations.push(kind === "fn" ? this.func(at, name) : { kind, at, name, fields: this.list("{", field, "}") });
    }
    return declarations;
  }

  private func(at: Position, name: string): Func {
    const parameters = this.list("(", () => this.typedVariable(false), ")");
    return { kind: "fn", at, name, parameters, result: this.result(), body: this.block() };
  }

  private variable(isMutable = false): Variable {
    return { at: this.next.at, name: this.name(), isMutable };
  }

  private typedVariable(isMutable: boolean): TypedVariable {
    return { ...this.variable(isMutable), type: this.after(":").type() };
  }

  private result(): Type {
    return this.accept("->") ? this.type() : { kind: "void" };
  }

  private type(): Type {
    const { at } = this.next;
    const inner = this.nesting.within(at, (): Type => {
      if (this.accept("(")) return this.before(this.type(), ")");
      if (this.accept("fn"))
        return { kind: "function", parameters: this.list("(", () => this.type(), ")"), result: this.result() };
      const name = this.name("a type");
      return name === "int" || name === "bool" ? { kind: name } : { kind: "record", name, at };
    });
    return this.accept("?") ? { kind: "optional", inner, at } : inner;
  }

  private block(): Statement[] {
    const statements: Statement[] = [];
    for (this.after("{"); !this.accept("}"); ) statements.push(this.statement());
    return statements;
  }

  private statement(): Statement {
    const { at } = this.next;
    return this.nesting.within(at, (): Statement => {
      if (this.accept("while")) return { kind: "while", at, condition: this.condition(), body: this.block() };
      if (this.accept("if")) {
        const [condition, body] = [this.condition(), this.block()];
        const otherwise = !this.accept("else") ? [] : this.next.text === "if" ? [this.statement()] : this.block();
        return { kind: "if", at, condition, body, otherwise };
      }
      if (!this.accept("for")) return this.before(this.simpleStatement(), ";");
      const [variable, from, to] = [this.variable(), this.after("in").expression(), this.after("..").expression()];
      return { kind: "for", at, variable, from, to, body: this.block() };
    });
  }

  private simpleStatement(): Statement {
    const { at, text } = this.next;
    if (this.accept("let") || this.accept("var")) {
      const [variable, type] = [this.variable(text === "var"), this.accept(":") ? this.type() : null];
      return { kind: "let", at, variable, type, value: this.after("=").expression() };
    }
    if (this.accept("return")) return { kind: "return", at, value: this.next.text === ";" ? null : this.expression() };
    if (this.accept("print")) {
      const item = (): Expression | string =>
        this.next.kind === "string" ? this.take().text.slice(1, -1) : this.expression();
      return { kind: "print", at, items: this.list("(", item, ")") };
    }
    const value = this.expression();
    return this.accept("=")
      ? { kind: "assign", at, target: value, value: this.expression() }
      : { kind: "expression", at, value };
  }

  private condition(): Condition {
    return { variable: this.accept("let") ? this.before(this.variable(), "=") : null, value: this.expression() };
  }

  private expression(level = 0): Expression {
    if (level === levels.length) return this.nesting.within(this.next.at, () => this.unary());
    let left = this.expression(level + 1);
    while (levels[level]!.includes(this.next.text)) {
      const { at, text: operator } = this.take();
      left = { kind: "binary", at, operator, left, right: this.expression(level + 1) };
    }
    return left;
  }

  private unary(): Expression {
    const { at } = this.next;
    if (this.accept("-")) return { kind: "negate", at, operand: this.expression(levels.length) };
    if (this.accept("!")) return { kind: "not", at, operand: this.expression(levels.length) };
    for (let value = this.atom(); ; ) {
      const { at, text } = this.next;
      if (text === "(") value = { kind: "call", at, callee: value, args: this.list("(", () => this.expression(), ")") };
      else if (this.accept(".")) value = { kind: "field", at, object: value, name: this.name() };
      else if (this.accept("!")) value = { kind: "unwrap", at, operand: value };
      else return value;
    }
  }

  private atom(): Expression {
    const { at, kind, text } = this.next;
    if (kind === "number") return { kind: "int", at, value: BigInt(this.take().text) };
    if (this.accept("true") || this.accept("false")) return { kind: "bool", at, value: text === "true" };
    if (this.accept("nil")) return { kind: "nil", at };
    if (this.accept("fn")) return { kind: "closure", at, fn: this.func(at, "closure") };
    if (this.accept("(")) return this.before(this.expression(), ")");
    return { kind: "name", at, name: this.name("an expression") };
  }

  private list<T>(open: string, item: () => T, close: string): T[] {
    const items: T[] = [];
    for (this.after(open); !this.accept(close); ) {
      items.push(item());
      if (!this.accept(",") && this.next.text !== close) throw this.expected(`',' or '${close}'`);
    }
    return items;
  }

  private get next(): Token {
    return this.tokens[this.index]!;
  }

  private take(): Token {
    return this.tokens[this.index++]!;
  }

  private accept(symbol: string): boolean {
    const isNext = this.next.text === symbol;
    if (isNext) this.take();
    return isNext;
  }

  private after(symbol: string): this {
    return this.before(this, symbol);
  }

  private before<T>(parsed: T, symbol: string): T {
    if (!this.accept(symbol)) throw this.expected(`'${symbol}'`);
    return parsed;
  }

  private name(what = "a name"): string {
    if (this.next.kind !== "name") throw this.expected(what);
    return this.take().text;
  }

  private expected(what: string): SourceError {
    const { at, kind, text } = this.next;
    return new SourceError(at, `expected ${what}, found ${kind === "end" ? "the end of the file" : `'${text}'`}`);
  }
}
