/**
 * Prints a program for collector.c that builds and sums binary trees.
 *
 *   trees.ts shadow-stack|statepoints [DEPTH] [ROUNDS]
 */
import {
  AttributeList,
  Builder,
  DataLayout,
  declareHeap,
  type IrFunction,
  Module,
  setHeapEffects,
  stringAttribute,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";

const [kind, depth = "14", rounds = "1000"] = process.argv.slice(2);
if (kind !== "shadow-stack" && kind !== "statepoints") throw new Error("say shadow-stack or statepoints");
const usesStatepoints = kind === "statepoints";

const module = new Module("trees");
module.targetTriple = "x86_64-unknown-linux-gnu";
module.dataLayout = DataLayout.parse(
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1",
);
const { context } = module;
const { i32, i64, ptr } = context;
const ref = context.pointerType(usesStatepoints ? 1 : 0);
const Tree = module.createStruct("Tree", [i64, ref, ref, i64]);
const [LEFT, RIGHT, WEIGHT] = [1, 2, 3];
const b = new Builder(module);

function declare(name: string, result: Type, parameters: Type[]): IrFunction {
  const fn = module.addFunction(name, context.functionType(result, parameters));
  fn.attributes = AttributeList.empty.with("fn", "nounwind");
  return fn;
}

function define(name: string, result: Type, parameters: Type[]): IrFunction {
  const fn = declare(name, result, parameters);
  fn.gc = usesStatepoints ? "statepoint-example" : "shadow-stack";
  b.moveTo(fn.addBlock("entry"));
  return fn;
}

// The runtime. Under statepoints, the optimiser may keep what it knows of a tree across both of these.
const allocate = declare("gc_allocate", ref, [i32, i32]);
const remember = declare("gc_remember", context.void, [ref, ref]);
remember.attributes = remember.attributes.with("fn", stringAttribute("gc-leaf-function"));
const [collector, trees] = usesStatepoints ? [declareHeap(module, "vm", "gc"), declareHeap(module, "vm", "Tree")] : [];
if (collector !== undefined) {
  allocate.attributes = allocate.attributes.with("result", "noalias");
  setHeapEffects(allocate, { reads: [collector], writes: [collector] });
  setHeapEffects(remember, { reads: [collector], writes: [] });
} else {
  // gc-lowering calls this for each llvm.gcwrite.
  const barrier = declare("gc.write_barrier", context.void, [ptr, ptr, ptr]);
  const [value, holder, address] = barrier.arguments;
  b.moveTo(barrier.addBlock()).store(value!, address!);
  b.call(remember, [holder!, value!]);
  b.ret();
}

const field = (tree: Value, index: number): Value => b.field(tree, index, { type: Tree });
const read = (tree: Value, index: number): Value => b.load(field(tree, index), { heap: trees });

function link(tree: Value, index: number, child: Value): void {
  if (usesStatepoints) {
    b.store(child, field(tree, index), { heap: trees });
    b.call(remember, [tree, child]);
  } else {
    b.intrinsic("llvm.gcwrite", [child, tree, field(tree, index)]);
  }
}

/** Holds a pointer across calls. Under statepoints that takes nothing; a shadow stack needs a root to reload it from. */
function hold(pointer: Value): () => Value {
  if (usesStatepoints) return () => pointer;
  const entry = new Builder(module).moveTo(b.function.entry!.first!);
  const root = entry.alloca(ptr);
  entry.intrinsic("llvm.gcroot", [root, zeroOf(ptr)]);
  b.store(pointer, root);
  return () => b.load(root);
}

// build(depth) = a tree whose nodes each weigh their height
const build = define("build", ref, [i64]);
{
  const height = build.arguments[0]!;
  const [leaf, inner] = [build.addBlock("leaf"), build.addBlock("inner")];
  const node = b.call(allocate, [2, 1], "node");
  b.store(height, field(node, WEIGHT), { heap: trees });
  b.brIf(b.icmp("eq", height, 0), leaf, inner);
  b.moveTo(leaf).ret(node);
  b.moveTo(inner);
  const held = hold(node);
  for (const side of [LEFT, RIGHT]) {
    const child = b.call(build, [b.sub(height, 1)], "child");
    link(held(), side, child);
  }
  b.ret(held());
}

// weigh(tree) allocates nothing, so it needs no roots.
const weigh = define("weigh", i64, [ref]);
{
  const tree = weigh.arguments[0]!;
  const [empty, node] = [weigh.addBlock("empty"), weigh.addBlock("node")];
  weigh.attributes = weigh.attributes.with("fn", stringAttribute("gc-leaf-function"));
  b.brIf(b.icmp("eq", tree, zeroOf(ref)), empty, node);
  b.moveTo(empty).ret(0);
  b.moveTo(node);
  const [left, right] = [LEFT, RIGHT].map((side) => b.call(weigh, [read(tree, side)]));
  b.ret(b.add(read(tree, WEIGHT), b.add(left!, right!)));
}

// One tree lives through all the rounds, and each round makes another.
const main = define("main", i32, []);
{
  const [entry, loop, done] = [b.block, main.addBlock("loop"), main.addBlock("done")];
  const old = hold(b.call(build, [Number(depth)], "old"));
  b.br(loop);
  b.moveTo(loop);
  const [round, total] = [b.phi(i32, [[0, entry]], "round"), b.phi(i64, [[0, entry]], "total")];
  const sum = b.add(total, b.call(weigh, [b.call(build, [Number(depth)], "young")]));
  const next = b.add(round, 1);
  round.addIncoming(next, loop);
  total.addIncoming(sum, loop);
  b.brIf(b.icmp("slt", next, Number(rounds)), loop, done);
  const printf = module.addFunction("printf", context.functionType(i32, [ptr], true));
  b.moveTo(done).call(printf, [b.string("%ld %ld\n"), b.call(weigh, [old()]), sum]);
  b.ret(0);
}

process.stdout.write(printModule(module));
