/** Turns Wisp source into a module of IR. */
import { RcBuilder } from "@wyrm/arc";
import { createModule } from "@wyrm/driver";
import { Builder, DebugInfoBuilder, type IrFunction, type Module } from "@wyrm/ir-core";
import { Program } from "./checker.ts";
import { Frame, type Unit } from "./frame.ts";
import { Layout } from "./layout.ts";
import { tokenize } from "./lexer.ts";
import { Library } from "./library.ts";
import { parse } from "./parser.ts";
import { generateBlock } from "./statements.ts";
import type { Func } from "./syntax.ts";

export type Target = "x86-64" | "wasm32";

/** Throws a `SourceError` for the first fault in the source. */
export function translate(source: string, fileName: string, target: Target): Module {
  const program = new Program(parse(tokenize(source)));
  const module = createModule(fileName, target);
  const rc = new RcBuilder(new Builder(module));
  const debug = new DebugInfoBuilder(module, { language: "DW_LANG_C11", fileName, producer: "wisp" });
  const layout = new Layout(program, rc);
  const functions = new Map<Func, IrFunction>();
  const functionOf = (fn: Func): IrFunction => {
    if (!functions.has(fn)) functions.set(fn, layout.addFunction(fn, isClosure(program, fn)));
    return functions.get(fn)!;
  };
  const unit = { fileName, program, layout, library: new Library(module), rc, debug, functionOf };

  const { context } = module;
  rc.builder.moveTo(module.addFunction("main", context.functionType(context.i32, [])).addBlock());
  const start = program.declarations.get("main") as Func;
  // The call has a location so that the lines of what is inlined here are kept.
  const scope = debug.subprogram(rc.builder.function, {
    name: "start",
    line: start.at.line,
    type: debug.functionType(null, []),
  });
  rc.builder.debugLocation = debug.location(scope, start.at.line);
  rc.builder.call(functionOf(start), [0]);
  rc.builder.ret(0);

  // The map grows as bodies mention other functions.
  for (const [source, fn] of functions) generateFunction(unit, source, fn);
  return module;
}

function isClosure(program: Program, fn: Func): boolean {
  return program.declarations.get(fn.name) !== fn;
}

function generateFunction(unit: Unit, source: Func, fn: IrFunction): void {
  const { program, layout, rc } = unit;
  const frame = new Frame(unit, source, fn);
  const args = fn.arguments.slice(1);
  if (isClosure(program, source)) {
    const [self, type] = [args.shift()!, layout.closureType(source)];
    for (const variable of program.captures.get(source)!) {
      const attributes = layout.promises(program.types.get(variable)!);
      frame.declare(variable, rc.get(self, type, variable.name, { attributes }));
    }
  }
  for (const [index, parameter] of source.parameters.entries()) frame.declare(parameter, args[index]!, "borrowed");
  generateBlock(frame, source.body);
  if (frame.isOpen) frame.return();
}
