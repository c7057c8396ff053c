import { type Analysis, type IrFunction, isCall, type Module } from "@wyrm/ir-core";

/** Which functions call which by name. Intrinsics are left out. */
export class CallGraph {
  /**
   * The strongly connected components, each after all that it calls. A function that is not recursive is a component
   * of its own. Where calls allow it, a function also comes after those whose address it takes, since inlining may
   * turn that into a call.
   */
  readonly cycles: readonly (readonly IrFunction[])[];
  private readonly callees = new Map<IrFunction, IrFunction[]>();
  private readonly callers = new Map<IrFunction, IrFunction[]>();
  private readonly indirectCallers = new Set<IrFunction>();

  constructor(module: Module) {
    const functions = module.functions.filter((fn) => !fn.isIntrinsic);
    for (const fn of functions) this.callers.set(fn, []);
    const mentions = new Map<IrFunction, IrFunction[]>();
    for (const fn of functions) {
      const callees = new Set<IrFunction>();
      const mentioned = new Set<IrFunction>();
      for (const instruction of fn.instructions()) {
        for (const operand of instruction.operands) {
          if (operand.kind === "function" && !operand.isIntrinsic) mentioned.add(operand);
        }
        if (!isCall(instruction)) continue;
        const { callee } = instruction;
        if (callee.kind !== "function" && callee.kind !== "asm") this.indirectCallers.add(fn);
        else if (callee.kind === "function" && !callee.isIntrinsic) callees.add(callee);
      }
      this.callees.set(fn, [...callees]);
      mentions.set(fn, [...mentioned]);
      for (const callee of callees) this.callers.get(callee)!.push(fn);
    }
    const roots = componentsOf(functions, (fn) => mentions.get(fn)!).flat();
    this.cycles = componentsOf(roots, (fn) => this.calleesOf(fn));
  }

  calleesOf(fn: IrFunction): readonly IrFunction[] {
    return this.callees.get(fn) ?? [];
  }

  callersOf(fn: IrFunction): readonly IrFunction[] {
    return this.callers.get(fn) ?? [];
  }

  /** Whether it calls through a pointer or an alias. */
  hasIndirectCall(fn: IrFunction): boolean {
    return this.indirectCallers.has(fn);
  }
}

/** Tarjan's algorithm with its own stack. A component comes after those that it reaches. */
export function componentsOf<Node>(nodes: readonly Node[], successorsOf: (node: Node) => readonly Node[]): Node[][] {
  const components: Node[][] = [];
  const open: Node[] = [];
  /** A node's index in `open`, or infinity once its component is closed. */
  const indices = new Map<Node, number>();
  const path: { index: number; lowest: number; successors: readonly Node[]; next: number }[] = [];
  const enter = (node: Node): void => {
    const index = open.push(node) - 1;
    indices.set(node, index);
    path.push({ index, lowest: index, successors: successorsOf(node), next: 0 });
  };
  for (const root of nodes) {
    if (!indices.has(root)) enter(root);
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      if (top.next < top.successors.length) {
        const successor = top.successors[top.next++]!;
        if (indices.has(successor)) top.lowest = Math.min(top.lowest, indices.get(successor)!);
        else enter(successor);
        continue;
      }
      path.pop();
      if (top.lowest < top.index) {
        path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, top.lowest);
      } else {
        components.push(open.splice(top.index));
        for (const node of components.at(-1)!) indices.set(node, Number.POSITIVE_INFINITY);
      }
    }
  }
  return components;
}

/** Gives a module's {@link CallGraph}. */
export const callGraph: Analysis<CallGraph, Module> = { compute: (module) => new CallGraph(module) };
