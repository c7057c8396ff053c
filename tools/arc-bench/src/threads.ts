/** Threads and the monitor, on Linux's pthreads. */
import { type IrFunction, type Value, zeroOf } from "@wyrm/ir-core";
import type ts from "typescript";
import { type Program, unsupported } from "./program.ts";

/** Starts `body(argument)`, to which the unit goes. */
export function spawn(program: Program, body: IrFunction, argument: Value): Value {
  const { b, rc, module } = program;
  const { i32, i64, ptr } = module.context;
  const here = b.block;
  const start = program.addFunction(`${body.name}.start`, ptr, [ptr]);
  b.moveTo(start.addBlock("entry")).call(body, [rc.adopt(start.arguments[0]!)]);
  b.ret(zeroOf(ptr));
  const thread = b.moveTo(here.parent!.entry!.first!).alloca(i64, "thread");
  const create = program.library("pthread_create", i32, [ptr, ptr, ptr, ptr]);
  b.moveTo(here).call(create, [thread, zeroOf(ptr), start, rc.forget(rc.share(argument))]);
  return b.load(thread);
}

export function callThreadPrimitive(program: Program, node: ts.CallExpression, values: readonly Value[]): Value {
  const { b, module } = program;
  const { i32, i64, ptr } = module.context;
  // All zeros is a valid mutex, and a valid condition variable.
  const zeroed = (name: string): Value => {
    const type = module.context.arrayType(i64, 8);
    return (
      module.getGlobal(name) ?? Object.assign(module.addVariable(name, type, zeroOf(type)), { linkage: "internal" })
    );
  };
  const call = (name: string, ...args: Value[]): Value =>
    b.call(
      program.library(
        name,
        i32,
        args.map(({ type }) => type),
      ),
      args,
    );
  switch (node.expression.getText()) {
    case "join":
      return call("pthread_join", ...values, zeroOf(ptr));
    case "enter":
      return call("pthread_mutex_lock", zeroed("mutex"));
    case "leave":
      return call("pthread_mutex_unlock", zeroed("mutex"));
    case "wait":
      return call("pthread_cond_wait", zeroed("changed"), zeroed("mutex"));
    case "notify":
      return call("pthread_cond_broadcast", zeroed("changed"));
    default:
      throw unsupported(node);
  }
}
