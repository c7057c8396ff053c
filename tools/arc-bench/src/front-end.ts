/**
 * A front end that places counts in the simplest way that is right. Reading a variable or a field copies. A temporary
 * is destroyed once it has been used, and a variable at the end of its scope. Nothing is moved or borrowed to save work.
 */
import type { RcStyle } from "@wyrm/arc";
import type { BasicBlock, Module, Value } from "@wyrm/ir-core";
import ts from "typescript";
import { Expressions, type Variable } from "./expressions.ts";
import { Program, type Routine, type TypeName, typeNameOf, unsupported } from "./program.ts";

/** Adds the program to a module, with a `main` that calls `run(size)`. */
export function compile(module: Module, source: string, style: RcStyle, size: number): void {
  const program = new Program(module, style, ts.createSourceFile(module.name, source, ts.ScriptTarget.Latest, true));
  for (const routine of program.routines.values()) new Statements(program).define(routine);
  const main = program.addFunction("main", module.context.i32, []);
  main.linkage = "external";
  program.b.moveTo(main.addBlock("entry")).call(program.routines.get("run")!.fn, [size]);
  program.b.ret(0);
}

class Statements {
  private readonly program: Program;
  private readonly variables: Variable[] = [];
  private readonly expressions: Expressions;

  constructor(program: Program) {
    this.program = program;
    this.expressions = new Expressions(program, this.variables);
  }

  define({ fn, node }: Routine): void {
    const { b } = this.program;
    b.moveTo(fn.addBlock("entry"));
    this.goTo(fn.addBlock("start"));
    for (const [index, { name, type }] of node.parameters.entries()) {
      this.declare(name.getText(), typeNameOf(type!), fn.arguments[index]!);
    }
    this.emit(node.body!);
    if (!this.isOpen) return;
    this.destroyFrom(0);
    b.ret();
  }

  private get isOpen(): boolean {
    return this.program.b.block.terminator === null;
  }

  private goTo(block: BasicBlock, next = block): void {
    if (this.isOpen) this.program.b.br(block);
    this.program.b.moveTo(next);
  }

  private declare(name: string, type: TypeName, initial: Value): void {
    const { b } = this.program;
    const here = b.block;
    const slot = b.moveTo(b.function.entry!.last!).alloca(this.program.irTypeOf(type), `${name}.slot`);
    b.moveTo(here).store(initial, slot);
    this.variables.push({ name, type, value: slot });
  }

  private destroyFrom(depth: number): void {
    for (const { value, type } of this.variables.slice(depth).reverse()) {
      this.expressions.discard({ value: this.program.b.load(value), type });
    }
  }

  private scoped(code: () => void): void {
    const depth = this.variables.length;
    code();
    if (this.isOpen) this.destroyFrom(depth);
    this.variables.length = depth;
  }

  private emit(node: ts.Node): void {
    const { b } = this.program;
    const { expressions } = this;
    if (ts.isBlock(node)) {
      this.scoped(() => {
        for (const statement of node.statements) this.emit(statement);
      });
    } else if (ts.isVariableStatement(node)) {
      this.emit(node.declarationList);
    } else if (ts.isVariableDeclarationList(node)) {
      for (const { name, type, initializer } of node.declarations) {
        const initial = expressions.evaluate(initializer!);
        this.declare(name.getText(), type === undefined ? initial.type : typeNameOf(type), initial.value);
      }
    } else if (ts.isExpressionStatement(node)) {
      expressions.discard(expressions.evaluate(node.expression));
    } else if (ts.isReturnStatement(node)) {
      const result = node.expression && expressions.evaluate(node.expression).value;
      this.destroyFrom(0);
      b.ret(result);
    } else if (ts.isIfStatement(node) && node.elseStatement === undefined) {
      const end = this.enterIf(node.expression);
      this.emit(node.thenStatement);
      this.goTo(end);
    } else if (ts.isWhileStatement(node)) {
      this.loop(node.expression, node.statement);
    } else if (ts.isForStatement(node)) {
      this.scoped(() => {
        this.emit(node.initializer!);
        this.loop(node.condition!, node.statement, node.incrementor);
      });
    } else {
      throw unsupported(node);
    }
  }

  /** Goes where the condition holds, and gives the block for when it does not. */
  private enterIf(condition: ts.Expression): BasicBlock {
    const { b } = this.program;
    const { value } = this.expressions.evaluate(condition);
    const [then, otherwise] = [b.function.addBlock("then"), b.function.addBlock("else")];
    b.brIf(value, then, otherwise);
    b.moveTo(then);
    return otherwise;
  }

  private loop(condition: ts.Expression, body: ts.Statement, step?: ts.Expression): void {
    const head = this.program.b.function.addBlock("loop");
    this.goTo(head);
    const end = this.enterIf(condition);
    this.emit(body);
    if (step !== undefined) this.expressions.evaluate(step);
    this.goTo(head, end);
  }
}
