import { Builder, type Instruction, Module } from "../src/index.ts";

/** `i32 @f(i32 %x, i32 %y, ptr %p)` with an empty entry block, and a builder that stands in it. */
export function sampleFunction(module = new Module(), name = "f") {
  const { context } = module;
  const fn = module.addFunction(name, context.functionType(context.i32, [context.i32, context.i32, context.ptr]));
  const [x, y, p] = fn.arguments.map((argument, index) => Object.assign(argument, { name: "xyp"[index] }));
  const entry = fn.addBlock("entry");
  return { module, context, fn, x: x!, y: y!, p: p!, entry, builder: new Builder(module).moveTo(entry) };
}

/** The name of each instruction, or its opcode if it has none. */
export function namesIn(instructions: Iterable<Instruction>) {
  return Array.from(instructions, ({ name, opcode }) => name || opcode);
}

/** Identities, since `toEqual` would compare two values by walking their whole module. */
export function sameItems(actual: readonly unknown[], expected: readonly unknown[]) {
  return actual.length === expected.length && actual.every((item, index) => item === expected[index]);
}
