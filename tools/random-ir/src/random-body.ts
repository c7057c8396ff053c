/** Fills a function with nested regions of random instructions. Only values that dominate a place are used there. */
import {
  type BasicBlock,
  Builder,
  blockAddress,
  type Context,
  constantInt,
  type DebugInfoBuilder,
  type Instruction,
  type IrFunction,
  inlineAsm,
  type LocalScope,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import type { Random } from "./random.ts";

const FAST_MATH = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"] as const;

export class RandomBody {
  private readonly random: Random;
  private readonly fn: IrFunction;
  private readonly context: Context;
  private readonly builder: Builder;
  private readonly debug: DebugInfoBuilder | null;
  private scope: LocalScope | null = null;
  private available: Value[];

  constructor(random: Random, fn: IrFunction, debug: DebugInfoBuilder | null) {
    this.random = random;
    this.fn = fn;
    this.context = fn.module.context;
    this.builder = new Builder(fn.module).moveTo(fn.addBlock(random.name()));
    this.debug = debug;
    this.available = [...fn.arguments];
  }

  fill(): void {
    const { random, fn, builder, debug } = this;
    for (const argument of fn.arguments) argument.name = random.name();
    this.scope = debug?.subprogram(fn, { name: "f", type: debug.functionType(null, []), line: 1 }) ?? null;
    this.region(2);
    const { result } = fn.valueType;
    builder.ret(result.kind === "void" ? undefined : this.value(result));
  }

  private value(type: Type): Value {
    const candidates = this.available.filter((value) => value.type === type);
    return candidates.length > 0 && !this.random.oneIn(5) ? this.random.pick(candidates) : this.random.constant(type);
  }

  private block(): BasicBlock {
    return this.fn.addBlock(this.random.name());
  }

  private region(depth: number): void {
    const { random } = this;
    const shapes = [this.choice, this.loop, this.invoke, this.jump];
    for (let left = 1 + random.below(6); left > 0; left--) {
      this.locate();
      if (depth > 0 && random.oneIn(4)) random.pick(shapes).call(this, depth - 1);
      else this.instruction();
    }
  }

  /** Fills each block with a region of its own, and goes on where they meet. */
  private join(blocks: readonly BasicBlock[], depth: number): void {
    const { random, builder, available } = this;
    const type = random.type();
    const end = this.block();
    const inputs = blocks.map((block) => {
      this.available = [...available];
      builder.moveTo(block);
      this.region(depth);
      return [this.value(type), builder.br(end).parent!] as const;
    });
    this.available = [...available, builder.moveTo(end).phi(type, inputs, random.name())];
  }

  private choice(depth: number): void {
    const { random, builder, context } = this;
    const [first, ...rest] = random.list(2, 4, () => this.block()) as [BasicBlock, ...BasicBlock[]];
    if (rest.length === 1) builder.brIf(this.value(context.i1), first, rest[0]!);
    else
      builder.switch(
        this.value(context.i32),
        first,
        [...rest, first].map((block, i) => [i * 7 - 9, block]),
      );
    this.join([first, ...rest], depth);
  }

  private jump(depth: number): void {
    const { random, builder, context } = this;
    const [first, second] = [this.block(), this.block()];
    const asm = inlineAsm(context.functionType(context.void, []), "jmp $0", "!i", { hasSideEffects: true });
    if (random.oneIn(2)) builder.indirectbr(blockAddress(second), [first, second]);
    else builder.callbr(asm, [], first, [second]);
    this.join([first, second], depth);
  }

  private loop(depth: number): void {
    const { random, builder, context } = this;
    const [body, exit] = [this.block(), this.block()];
    const before = builder.br(body).parent!;
    const counter = builder.moveTo(body).phi(context.i64, [[0, before]], random.name());
    this.available.push(counter);
    this.region(depth);
    const next = builder.add(counter, 1, { flags: ["nuw"] });
    counter.addIncoming(next, builder.block);
    const branch = builder.brIf(builder.icmp("ult", next, 10), body, exit);
    const loop = this.fn.module.tuple([null, branch.debugLocation].slice(0, branch.debugLocation ? 2 : 1), true);
    loop.setElement(0, loop);
    branch.setMetadata("llvm.loop", loop);
    builder.moveTo(exit);
  }

  private invoke(): void {
    const { random, builder, context, fn } = this;
    const [normal, unwind] = [this.block(), this.block()];
    const callee = random.pick(fn.module.functions.filter((each) => !each.isIntrinsic));
    const result = builder.invoke(callee, this.argumentsFor(callee), normal, unwind, random.name());
    fn.personality ??= callee;
    builder.moveTo(unwind);
    if (fn.valueType.parameters.length % 2 === 0) this.landingPad();
    else this.funclet();
    if (result.type !== context.void) this.available.push(result);
    builder.moveTo(normal);
  }

  private landingPad(): void {
    const { random, builder, context } = this;
    const clauses = random.subset([context.ptr, context.arrayType(context.ptr, 2)]).map(zeroOf);
    const type = context.structType([context.ptr, context.i32]);
    builder.resume(builder.landingPad(type, clauses, clauses.length === 0 || random.oneIn(2), random.name()));
  }

  private funclet(): void {
    const { random, builder, context } = this;
    if (random.oneIn(2)) {
      builder.cleanupRet(builder.cleanupPad(null, [], random.name()), null);
      return;
    }
    const [handler, after] = [this.block(), this.block()];
    const dispatch = builder.catchSwitch(null, [handler], null, random.name());
    builder.catchRet(builder.moveTo(handler).catchPad(dispatch, [this.value(context.i32)]), after);
    builder.moveTo(after).unreachable();
  }

  private locate(): void {
    const { random, debug, builder } = this;
    if (debug === null || this.scope === null) return;
    if (random.oneIn(6)) this.scope = debug.lexicalBlock(this.scope, 1 + random.below(99), random.below(10));
    builder.debugLocation = debug.location(this.scope, random.below(100), random.below(10));
  }

  private instruction(): void {
    const { random, builder, debug, scope, fn } = this;
    const kinds = [this.integer, this.float, this.conversion, this.vector, this.aggregate, this.memory, this.atomic];
    const made = random.pick([...kinds, this.call]).call(this);
    for (const kind of random.oneIn(6) ? random.subset(["note", "odd kind", "other"]) : []) {
      made.setMetadata(kind, fn.module.tuple([random.name(), random.constant(random.scalarType()), null]));
    }
    if (made.type.kind === "void") return;
    made.name = random.name();
    this.available.push(made);
    if (debug === null || scope === null || !random.oneIn(3)) return;
    const variable = debug.localVariable(scope, { name: "v", type: debug.basicType("int", 32, "DW_ATE_signed") });
    if (made.opcode === "alloca") builder.debugDeclare(made, variable);
    else builder.debugValue(made, variable);
  }

  private integer(): Instruction {
    const { random, builder } = this;
    const type = random.shaped(random.integerType());
    const [left, right] = [this.value(type), this.value(type)];
    return random.pick([
      () =>
        builder.binary(random.pick(["add", "sub", "mul", "shl"]), left, right, {
          flags: random.subset(["nuw", "nsw"]),
        }),
      () =>
        builder.binary(random.pick(["udiv", "sdiv", "lshr", "ashr"]), left, right, { flags: random.subset(["exact"]) }),
      () => builder.binary(random.pick(["urem", "srem", "and", "xor"]), left, right),
      () => builder.or(left, right, { flags: random.subset(["disjoint"]) }),
      () => builder.icmp(random.pick(["eq", "ne", "ult", "sge"]), left, right, { flags: random.subset(["samesign"]) }),
      () => builder.intrinsic(random.pick(["llvm.smax", "llvm.uadd.with.overflow"]), [left, right]),
      () => builder.freeze(left),
    ])();
  }

  private float(): Instruction {
    const { random, builder, context } = this;
    const type = random.shaped(random.floatType());
    const [left, right] = [this.value(type), this.value(type)];
    const options = { flags: random.oneIn(4) ? FAST_MATH : random.subset(FAST_MATH) };
    return random.pick([
      () => builder.binary(random.pick(["fadd", "fsub", "fmul", "fdiv", "frem"]), left, right, options),
      () => builder.fneg(left, options),
      () => builder.fcmp(random.pick(["false", "oeq", "uno", "ule", "true"]), left, right, options),
      () => builder.select(this.value(context.i1), left, right, options),
      () => builder.intrinsic("llvm.fma", [left, right, 1], options),
    ])();
  }

  private conversion(): Instruction {
    const { random, builder } = this;
    const { i8, i32, i64, float, double, ptr } = this.context;
    const [opcode, from, to, flags] = random.pick([
      ["trunc", i64, i8, ["nuw", "nsw"]],
      ["zext", i8, i32, ["nneg"]],
      ["sext", i32, i64, []],
      ["fptrunc", double, float, FAST_MATH],
      ["fpext", float, double, FAST_MATH],
      ["fptoui", float, i32, []],
      ["fptosi", double, i8, []],
      ["uitofp", i64, float, ["nneg"]],
      ["sitofp", i32, double, []],
      ["ptrtoint", ptr, i32, []],
      ["ptrtoaddr", ptr, i64, []],
      ["inttoptr", i64, ptr, []],
      ["bitcast", i64, double, []],
      ["addrspacecast", ptr, this.context.pointerType(1), []],
    ]);
    return builder.cast(opcode, this.value(from), to, { flags: random.subset(flags) });
  }

  private vector(): Instruction {
    const { random, builder, context } = this;
    const type = context.vectorType(random.scalarType(), 1 + random.below(4));
    const vector = this.value(type);
    const lane = () => (random.oneIn(4) ? null : random.below(2 * type.length));
    return random.pick([
      () => builder.extractElement(vector, this.value(random.integerType())),
      () => builder.insertElement(vector, this.value(type.element), 0),
      () => builder.shuffleVector(vector, this.value(type), random.list(1, 4, lane)),
    ])();
  }

  private aggregate(): Instruction {
    const { random, builder } = this;
    const type = random.aggregateType();
    const member = type.kind === "array" ? type.element : type.fields[0]!;
    return random.pick([
      () => builder.extractValue(this.value(type), 0),
      () => builder.insertValue(this.value(type), this.value(member), 0),
      () => builder.gep(this.value(random.pointerType()), [1, 0], { type, flags: random.subset(["inbounds", "nuw"]) }),
    ])();
  }

  private memory(): Instruction {
    const { random, builder, context } = this;
    const type = random.type();
    const pointer = this.value(random.pointerType());
    const options = { isVolatile: random.oneIn(4), ...(random.oneIn(3) && { align: 2 ** random.below(33) }) };
    return random.pick([
      () => builder.alloca(type, random.oneIn(3) ? { count: this.value(random.integerType()) } : {}),
      () => builder.load(pointer, { type, ...options }),
      () => builder.store(this.value(type), pointer, options),
      () => builder.ptradd(pointer, this.value(context.i64), { flags: random.subset(["nusw"]) }),
      () => builder.vaArg(pointer, type),
    ])();
  }

  private atomic(): Instruction {
    const { random, builder, context } = this;
    const type = random.pick([context.i8, context.i32, context.i64]);
    const [pointer, value] = [this.value(context.ptr), this.value(type)];
    const syncScope = random.pick(["", "", "singlethread", "agent one"]);
    const ordering = random.pick(["monotonic", "acquire", "release", "acq_rel", "seq_cst"]);
    const options = { syncScope, ordering, isVolatile: random.oneIn(4) };
    return random.pick([
      () => builder.load(pointer, { ...options, type, ordering: random.pick(["unordered", "acquire"]) }),
      () => builder.store(value, pointer, { ...options, ordering: random.pick(["monotonic", "release"]) }),
      () => builder.cmpxchg(pointer, value, 1, { ...options, isWeak: random.oneIn(2) }),
      () => builder.atomicrmw(random.pick(["xchg", "nand", "umax", "usub_sat"]), pointer, value, options),
      () => builder.atomicrmw(random.pick(["fadd", "fminimum"]), pointer, this.value(context.float), options),
      () => builder.fence(random.pick(["acquire", "seq_cst"]), syncScope),
    ])();
  }

  private call(): Instruction {
    const { random, builder, context, fn } = this;
    const callee = random.pick(fn.module.functions.filter((each) => !each.isIntrinsic));
    const bundles = random.subset(["deopt", "my tag"]).map((tag) => ({ tag, values: [constantInt(context.i32, 1)] }));
    const options = {
      signature: callee.valueType,
      ...(random.oneIn(4) && { bundles }),
      ...(random.oneIn(3) && { tailKind: random.pick(["tail", "notail"]) }),
    };
    const call = builder.call(random.oneIn(4) ? this.value(context.ptr) : callee, this.argumentsFor(callee), options);
    if (random.oneIn(3)) call.attributes = call.attributes.with("fn", ...random.subset(["nounwind", "cold"]));
    return call;
  }

  private argumentsFor({ valueType: { parameters, isVariadic } }: IrFunction): Value[] {
    const extra = isVariadic ? this.random.list(0, 2, () => this.random.type()) : [];
    return [...parameters, ...extra].map((type) => this.value(type));
  }
}
