import {
  anyFloat,
  anyInteger,
  anyKind,
  anyVector,
  call,
  cast,
  countBelow,
  type Family,
  floatOf,
  integerLike,
  LENGTHS,
  NATIVE_WIDTHS,
  such,
  truths,
  WIDTHS,
} from "./cases.ts";
import { floats, integer, type Kind, someInteger } from "./values.ts";

export const vectorFamilies: Record<string, Family> = {
  select: (random) => {
    const kind = anyKind(random);
    const test = random.below(3) === 0 ? integer(1) : truths(kind);
    return { operands: [test, kind, kind], result: kind, code: `%r = select ${test} $0, ${kind} $1, ${kind} $2` };
  },
  masks: (random) => {
    const kind = anyVector(random);
    const [left, right, mask] = [integerLike(random, kind), integerLike(random, kind), truths(kind)];
    const code = `%x = icmp slt ${left} $0, zeroinitializer\n%y = icmp ugt ${right} $1, splat (${right.name} 0)
      %m = ${random.word("and or xor add")} ${mask} %x, %y\n%z = freeze ${mask} %m\n%r = select ${mask} %z, ${kind} $2, ${kind} $3`;
    return { operands: [left, right, kind, kind], result: kind, code };
  },
  bitcast: (random) => {
    const from = anyKind(random);
    const to = random.pick([1, 4, 8, 16, 32, 64, from.totalBits].filter((bits) => from.totalBits % bits === 0));
    const other = integer(to).times(to === from.totalBits ? 0 : from.totalBits / to);
    return random.below(2) === 0 || from.exponentBits > 0 ? cast("bitcast", from, other) : cast("bitcast", other, from);
  },
  element: (random) => {
    const kind = anyVector(random);
    const [lane, index] = [kind.times(0), integer(random.pick([8, 32, 64]))];
    const operands = [kind, index, lane];
    const shared = { operands, constrain: countBelow(kind.length), constantOperand: 1 };
    if (random.below(2) === 0) return { ...shared, result: lane, code: `%r = extractelement ${kind} $0, ${index} $1` };
    return { ...shared, result: kind, code: `%r = insertelement ${kind} $0, ${lane} $2, ${index} $1` };
  },
  shuffle: (random) => {
    const kind = anyVector(random);
    const { length } = kind;
    const result = kind.times(random.pick([length, length, random.pick(LENGTHS.slice(0, -1))]));
    const start = random.below(length);
    const pattern = random.pick<(at: number) => number>([
      () => random.below(2 * length),
      () => start,
      (at) => start + at,
      (at) => 2 * length - 1 - (at % length),
      (at) => 2 * at + (start & 1),
      (at) => (at & 1) * length + (at >> 1) + (start & 1) * (length >> 1),
    ]);
    const mask = Array.from({ length: result.length }, (_, at) => `i32 ${pattern(at) % (2 * length)}`);
    return {
      operands: [kind, kind],
      result,
      code: `%r = shufflevector ${kind} $0, ${kind} $1, <${result.length} x i32> <${mask.join(", ")}>`,
    };
  },
  chain: (random) => {
    // Widened and masked lanes, for which the legaliser has shorter code.
    const length = random.pick([2, 4, 8, 16]);
    const lanes = (): Kind => integer(random.pick(NATIVE_WIDTHS)).times(length);
    const [left, right, wide, result] = [lanes(), lanes(), lanes(), lanes()];
    const resize = (value: string, from: Kind, to: Kind): string =>
      `${from.bits === to.bits ? "bitcast" : from.bits > to.bits ? "trunc" : random.word("zext sext")} ${from} ${value} to ${to}`;
    const steps = Array.from({ length: 1 + random.below(4) }, (_, i) => {
      const opcode = random.word("mul mul mul add and or lshr ashr udiv sdiv urem srem");
      const small = opcode.endsWith("shr")
        ? BigInt(random.below(wide.bits))
        : 1n + BigInt.asUintN(wide.bits - 2, someInteger(random, random.pick([8, 16, wide.bits])));
      const isConstant = /shr|div|rem/.test(opcode) || random.below(2) === 0;
      return `%v${i + 2} = ${opcode} ${wide} %v${i + 1}, ${isConstant ? wide.constant(new Array(length).fill(small)) : `%v${random.below(i + 1)}`}`;
    });
    const code = `%v0 = ${resize("$0", left, wide)}\n%v1 = ${resize("$1", right, wide)}\n${steps.join("\n")}
      %r = ${resize(`%v${steps.length + 1}`, wide, result)}`;
    return { operands: [left, right], result, code };
  },
  floatSelect: (random) => {
    const kind = anyFloat(random);
    const code = `%c = fcmp ${random.word("olt ogt ole ult")} ${kind} $0, $1
      %r = select ${truths(kind)} %c, ${random.pick([`${kind} $0, ${kind} $1`, `${kind} $1, ${kind} $0`])}`;
    return { operands: [kind, kind], result: kind, code };
  },
  splatShift: (random) => {
    const kind = such(random, anyInteger, ({ length }) => length > 0);
    const code = `%x = insertelement ${kind} poison, ${kind.name} $1, i32 0
      %y = shufflevector ${kind} %x, ${kind} poison, <${kind.length} x i32> zeroinitializer
      %r = ${random.word("shl lshr ashr")} ${kind} $0, %y`;
    return {
      operands: [kind, kind.times(0)],
      result: kind,
      code,
      constrain: countBelow(kind.bits),
      constantOperand: 1,
    };
  },
  reduction: (random) => {
    const kind = anyVector(random);
    const lane = kind.times(0);
    if (kind.exponentBits === 0)
      return call(`vector.reduce.${random.word("add mul and or xor smax smin umax umin")}`, lane, [kind]);
    const name = random.word("fadd fmul fmaximum fminimum");
    return call(`vector.reduce.${name}`, lane, name.length === 4 ? [lane, kind] : [kind]);
  },
  masked: (random) => {
    const kind = such(random, anyVector, ({ bits, totalBits }) => NATIVE_WIDTHS.includes(bits) && totalBits <= 256);
    const [mask, isCompact] = [truths(kind), random.below(2) === 0];
    const code = `call void @llvm.masked.${isCompact ? "compressstore" : "store"}(${kind} $0, ptr align 1 %spare, ${mask} $1)
      %r = call ${kind} @llvm.masked.${isCompact ? "expandload" : "load"}(ptr align 1 %spare, ${mask} $2, ${kind} $0)`;
    return { operands: [kind, mask, mask], result: kind, code };
  },
};

export const otherFamilies: Record<string, Family> = {
  memory: (random) => {
    const kind = anyKind(random);
    const pair = `{i8, [2 x ${kind}]}`;
    // The bits that fill up the last byte are not defined, so that byte is overwritten.
    const code = `%x = insertvalue ${pair} zeroinitializer, ${kind} $0, 1, 1
      %slot = alloca ${pair}\nstore volatile ${pair} %x, ptr %slot\n%y = load volatile ${pair}, ptr %slot
      %z = extractvalue ${pair} %y, 1, 1\nstore volatile ${kind} %z, ptr %spare, align 1
      %r = load volatile ${kind}, ptr %spare, align 1
      %last = getelementptr i8, ptr %spare, i64 ${kind.byteCount - 1}\nstore i8 0, ptr %last`;
    return { operands: [kind], result: kind, code };
  },
  transfer: (random) => {
    const [kind, size] = [integer(8).times(64), random.pick([random.below(40), random.below(200)])];
    const name = random.word("memcpy memmove memset memcpy.inline memset.inline");
    const from = name.includes("set") ? "i8 $1" : name === "memmove" ? "ptr %near" : "ptr %far";
    const code = `store ${kind} $0, ptr %spare, align 1\n%near = getelementptr i8, ptr %spare, i64 ${random.below(9)}
      %far = getelementptr i8, ptr %spare, i64 1000\nstore ${kind} $0, ptr %far, align 1\n%to = getelementptr i8, ptr %spare, i64 4
      call void @llvm.${name}(ptr %to, ${from}, i64 ${size}, i1 ${random.below(2)})\n%r = add i8 $1, 0`;
    return { operands: [kind, integer(8)], result: integer(8), code };
  },
  atomic: (random) => {
    const kind = random.pick([...[...NATIVE_WIDTHS, 128].map(integer), ...floats.slice(2, 4)]);
    const integerNames =
      "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat cmpxchg cmpxchg";
    const name = random.word(kind.exponentBits > 0 ? "xchg fadd fsub fmaximum fminimum" : integerNames);
    const update =
      name === "cmpxchg"
        ? `%p = cmpxchg ptr %slot, ${kind} ${random.word("$0 $1")}, ${kind} $2 seq_cst monotonic\n%old = extractvalue {${kind}, i1} %p, 0
           %done = extractvalue {${kind}, i1} %p, 1\n%byte = zext i1 %done to i8\n%at = getelementptr i8, ptr %spare, i64 16\nstore i8 %byte, ptr %at`
        : `%old = atomicrmw ${name} ptr %slot, ${kind} $1 acq_rel`;
    const code = `%slot = alloca ${kind}, align 16\nstore atomic ${kind} $0, ptr %slot seq_cst, align 16\n${update}
      ${random.below(2) === 0 ? `store ${kind} %old, ptr %spare, align 1` : ""}\n%r = load atomic ${kind}, ptr %slot acquire, align 16`;
    return { operands: [kind, kind, kind], result: kind, code };
  },
  switch: (random) => {
    const kind = integer(random.pick(WIDTHS));
    const values = new Set<bigint>();
    for (let clusters = 1 + random.below(4); clusters > 0; clusters--) {
      const [base, spread] = [someInteger(random, kind.bits), random.pick([4, 12, 60, 300])];
      for (let count = random.below(16); count >= 0; count--)
        values.add(BigInt.asUintN(kind.bits, base + BigInt(random.below(spread))));
    }
    const targets = Array.from({ length: random.pick([1, 2, 9]) }, (_, i) => i);
    const isTotal = random.below(4) === 0;
    const code = `switch ${kind} $0, label %other [${[...values].map((value) => `${kind} ${kind.constant([value])}, label %b${random.pick(targets)}`).join("\n")}]
      ${targets.map((i) => `b${i}:\nbr label %end`).join("\n")}\nother:\n${isTotal ? "unreachable" : "br label %end"}
      end:\n%r = phi i32 ${targets.map((i) => `[${i}, %b${i}]`).join(", ")}${isTotal ? "" : ", [-1, %other]"}`;
    const constrain = (lanes: bigint[]): void => {
      lanes[0] = BigInt.asUintN(
        kind.bits,
        random.pick([...values]) + (isTotal ? 0n : random.pick([0n, 0n, 1n, -1n, lanes[0]])),
      );
    };
    return { operands: [kind], result: integer(32), code, constrain, constantOperand: -1 };
  },
  loop: (random) => {
    const kind = anyKind(random);
    const code = `br label %head\nhead:\n%r = phi ${kind} [$0, %entry], [%y, %head]\n%y = phi ${kind} [$1, %entry], [%r, %head]
      %n = phi i2 [$2, %entry], [%m, %head]\n%m = add i2 %n, 1\n%c = icmp eq i2 %m, 0\nbr i1 %c, label %end, label %head\nend:`;
    return { operands: [kind, kind, integer(2)], result: kind, code };
  },
  passing: (random) => {
    const kind = random.below(8) === 0 ? floatOf(random, floats) : anyKind(random);
    const [wide, bytes] = [integer(kind.totalBits), integer(kind.byteCount * 8)];
    const record = (value: string, offset: number): string => `%bits = bitcast ${kind} ${value} to ${wide}
      %bytes = ${wide.bits === bytes.bits ? "bitcast" : "zext"} ${wide} %bits to ${bytes}
      %at = getelementptr i8, ptr %spare, i64 ${offset}\nstore ${bytes} %bytes, ptr %at, align 1`;
    const result = random.pick([`{${kind}}`, `{i32, ${kind}}`, `{${kind}, ${kind}}`]);
    const field = result.includes(",") ? 1 : 0;
    const head = `(${kind} %x, i32 %n, double %d, ${kind} %y, ptr %spare)`;
    return {
      operands: [kind, kind],
      result: kind,
      code: `%p = call ${result} @$f.there(${kind} $0, i32 1, double 2.0, ${kind} $1, ptr %spare)\n%r = extractvalue ${result} %p, ${field}`,
      local: `declare ${result} @$f.there${head}
        define ${result} @$f.back${head} {\n${record("%x", 128)}\n%p = insertvalue ${result} poison, ${kind} %y, ${field}\nret ${result} %p\n}`,
      foreign: `declare ${result} @$f.back${head}
        define ${result} @$f.there${head} {\n%p = call ${result} @$f.back(${kind} %y, i32 %n, double %d, ${kind} %x, ptr %spare)
        %z = extractvalue ${result} %p, ${field}\n${record("%z", 0)}\n%q = insertvalue ${result} poison, ${kind} %y, ${field}\nret ${result} %q\n}`,
    };
  },
};
