/** Generates statements. */
import { type BasicBlock, zeroOf } from "@wyrm/ir-core";
import { evaluate } from "./expressions.ts";
import type { Frame } from "./frame.ts";
import type { Condition, Statement } from "./syntax.ts";

/** What follows a `return` is left out. */
export function generateBlock(frame: Frame, statements: readonly Statement[]): void {
  frame.scoped(() => {
    for (const statement of statements) if (frame.isOpen) generateStatement(frame, statement);
  });
}

function generateStatement(frame: Frame, node: Statement): void {
  const { b, unit } = frame;
  frame.locate(node.at);
  if (node.kind === "let") frame.declare(node.variable, evaluate(frame, node.value));
  else if (node.kind === "expression") frame.discard([evaluate(frame, node.value)]);
  else if (node.kind === "return") frame.return(node.value === null ? undefined : evaluate(frame, node.value));
  else if (node.kind === "assign") assign(frame, node);
  else if (node.kind === "for") count(frame, node);
  else if (node.kind === "print") {
    unit.library.print(
      b,
      node.items.map((item) => (typeof item === "string" ? item : evaluate(frame, item))),
    );
  } else if (node.kind === "while") {
    const loop = b.function.addBlock("while");
    b.br(loop);
    b.moveTo(loop);
    when(frame, node.condition, node.body, loop);
  } else {
    const done = b.function.addBlock("done");
    when(frame, node.condition, node.body, done);
    generateBlock(frame, node.otherwise);
    if (frame.isOpen) b.br(done);
    b.moveTo(done);
    if (done.predecessors.length === 0) b.unreachable();
  }
}

/** If the condition holds, runs the body and goes to `next`. It leaves the builder where the condition has failed. */
function when(frame: Frame, { variable, value }: Condition, body: readonly Statement[], next: BasicBlock): void {
  const { b } = frame;
  const tested = evaluate(frame, value);
  const [yes, no] = [b.function.addBlock("then"), b.function.addBlock("else")];
  // A reference that is known to be null need not be destroyed.
  b.brIf(variable === null ? tested : b.icmp("ne", tested, zeroOf(tested.type)), yes, no);
  b.moveTo(yes);
  frame.scoped(() => {
    if (variable !== null) frame.declare(variable, tested);
    generateBlock(frame, body);
  });
  if (frame.isOpen) b.br(next);
  b.moveTo(no);
}

function count(frame: Frame, { at, variable, from, to, body }: Statement & { kind: "for" }): void {
  const { b } = frame;
  const [first, limit, before] = [evaluate(frame, from), evaluate(frame, to), b.block];
  const [loop, inside, done] = [b.function.addBlock("for"), b.function.addBlock("body"), b.function.addBlock("done")];
  b.br(loop);
  const index = b.moveTo(loop).phi(first.type, [[first, before]]);
  b.brIf(b.icmp("slt", index, limit), inside, done);
  b.moveTo(inside);
  frame.declare(variable, index);
  generateBlock(frame, body);
  if (frame.isOpen) {
    frame.locate(at);
    index.addIncoming(b.add(index, 1, { flags: ["nsw"] }), b.block);
    b.br(loop);
  }
  b.moveTo(done);
}

function assign(frame: Frame, { target, value }: Statement & { kind: "assign" }): void {
  const { program, layout, rc } = frame.unit;
  if (target.kind === "field") {
    const type = layout.classType(program.recordOf(program.types.get(target.object)!)!);
    const object = evaluate(frame, target.object);
    rc.set(object, type, target.name, evaluate(frame, value));
    rc.destroy(object);
  } else frame.write(program.variables.get(target)!, evaluate(frame, value));
}
