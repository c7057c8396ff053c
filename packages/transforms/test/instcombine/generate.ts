/** Random functions of two small integers, leaning towards the shapes that `instcombine` looks for. */
const WIDTHS = [1, 3, 4, 4, 8, 8, 16];
const PREDICATES = "eq ne eq ne ult ule ugt uge slt sle sgt sge".split(" ");
const BINARY = "add add add sub sub mul and and or or xor xor shl shl lshr ashr udiv sdiv urem srem".split(" ");
const FLAGS = {
  ...Object.fromEntries(["add", "sub", "mul", "shl", "trunc"].map((opcode) => [opcode, ["nuw", "nsw"]])),
  ...Object.fromEntries(["lshr", "ashr", "udiv", "sdiv"].map((opcode) => [opcode, ["exact"]])),
  or: ["disjoint"],
  zext: ["nneg"],
  icmp: ["samesign"],
};

/** A generator of numbers below a limit. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

export function randomFunction(name, below) {
  const pick = (list) => list[below(list.length)];
  const lines = [];
  const widths = [pick([3, 4, 4]), pick([1, 3, 4, 4])];
  const made = widths.map((bits, index) => ({ bits, text: `%a${index}` }));

  const emit = (bits, opcode, rest) => {
    const flags = (FLAGS[opcode] ?? []).filter(() => below(opcode === "icmp" ? 12 : 5) === 0);
    const value = { bits, text: `%v${lines.length}` };
    lines.push(`  ${value.text} = ${[opcode, ...flags, rest].join(" ")}`);
    made.push(value);
    return value;
  };
  const typed = ({ bits, text }) => `i${bits} ${text}`;
  const int = (bits, number) => ({ bits, text: `${BigInt.asIntN(bits, BigInt(number))}` });
  const constant = (bits) =>
    int(
      bits,
      pick([0, 1, -1, 2 ** below(bits), 2 ** below(bits) - 1, -(2 ** below(bits)), below(8), below(2 ** bits)]),
    );
  const binary = (opcode, a, b) => emit(a.bits, opcode, `${typed(a)}, ${b.text}`);
  const compare = (a, b) => emit(1, "icmp", `${pick(PREDICATES)} ${typed(a)}, ${b.text}`);
  const select = (c, a, b) => emit(a.bits, "select", [c, a, b].map(typed).join(", "));
  const resize = (value, bits) =>
    value.bits === bits
      ? value
      : emit(bits, value.bits > bits ? "trunc" : pick(["zext", "sext"]), `${typed(value)} to i${bits}`);
  const shuffled = (a, b) => (below(2) ? [a, b] : [b, a]);
  const withConstant = (opcode, value) =>
    binary(opcode, value, opcode.includes("sh") ? int(value.bits, below(value.bits)) : constant(value.bits));
  const phi = (c, a, b) => {
    const label = `b${lines.length}`;
    lines.push(`  br ${typed(c)}, label %${label}.t, label %${label}.f`);
    lines.push(`${label}.t:`, `  br label %${label}`, `${label}.f:`, `  br label %${label}`, `${label}:`);
    return emit(a.bits, "phi", `i${a.bits} [ ${a.text}, %${label}.t ], [ ${b.text}, %${label}.f ]`);
  };

  function expression(bits, depth) {
    if (depth <= 0) {
      const known = made.filter((value) => value.bits === bits);
      return known.length > 0 && below(2) > 0 ? pick(known) : resize(made[below(2)], bits);
    }
    const any = (width = bits) => expression(width, depth - 1 - below(2));
    const operand = (width = bits) => (below(2) ? constant(width) : any(width));
    const choose = (a, b) => pick([select, select, phi])(any(1), a, b);
    const other = pick(WIDTHS);
    const opcode = pick(BINARY);
    const shapes = [
      () => withConstant(opcode, any()),
      () => withConstant(opcode, any()),
      () => withConstant(opcode, withConstant(opcode, any())),
      () => withConstant(pick(["shl", "lshr", "ashr"]), withConstant(pick(["shl", "lshr", "ashr", "mul"]), any())),
      () => binary(opcode, operand(), any()),
      () => binary(opcode, any(), any()),
      () => binary("xor", any(), int(bits, -1)),
      () => binary("sub", int(bits, 0), any()),
      () => resize(any(other), bits),
      () => resize(any(other), bits),
      () => binary(opcode, resize(any(other), bits), resize(any(other), bits)),
      () => choose(operand(), operand()),
      () => withConstant(opcode, choose(constant(bits), operand())),
      () => withConstant(pick(["and", "shl", "lshr"]), binary(pick(BINARY), withConstant(opcode, any()), operand())),
      () => choose(resize(any(other), bits), below(2) ? constant(bits) : resize(any(other), bits)),
      () => {
        const [x, inner] = [any(), pick(BINARY)];
        const [a, b] = [0, 1].map(() => binary(inner, ...shuffled(x, operand())));
        return below(3) === 0 ? choose(a, b) : binary(opcode, ...shuffled(a, below(3) === 0 ? x : b));
      },
      () => {
        const [x, bound] = [any(), operand()];
        const near = bound.text.startsWith("%") ? bound : int(bits, Number(bound.text) + below(3) - 1);
        return select(compare(x, bound), ...shuffled(x, near));
      },
      () => {
        const x = any();
        return select(compare(x, int(bits, below(3) - 1)), ...shuffled(x, binary("sub", int(bits, 0), x)));
      },
      () => {
        const [x, n, k] = [any(), any(), below(bits)];
        const masked = (value) => binary("and", value, int(bits, bits - 1));
        const amounts = pick([
          () => [int(bits, k), int(bits, bits - k)],
          () => [n, binary("sub", int(bits, bits), n)],
          () => [below(2) ? n : masked(n), masked(binary("sub", int(bits, 0), n))],
        ])();
        const [up, down] = shuffled(...amounts);
        return binary("or", ...shuffled(binary("shl", x, up), binary("lshr", x, down)));
      },
    ];
    const tests = [
      () => compare(any(other), constant(other)),
      () => compare(withConstant(opcode, any(other)), below(2) ? int(other, 0) : constant(other)),
      () => compare(binary(opcode, operand(other), any(other)), int(other, below(3) - 1)),
      () => compare(operand(other), any(other)),
      () => compare(choose(constant(other), operand(other)), constant(other)),
      () => {
        const x = any(other);
        return compare(binary("add", x, operand(other)), below(2) ? x : binary("add", operand(other), x));
      },
      () => {
        const [x, y, isRange] = [any(other), any(other), below(3) > 0];
        const test = () =>
          isRange ? compare(below(3) ? x : withConstant("add", x), constant(other)) : compare(...shuffled(x, y));
        return below(2)
          ? binary(pick(["and", "or"]), test(), test())
          : select(test(), ...shuffled(test(), constant(1)));
      },
    ];
    return pick(bits === 1 && below(4) > 0 ? tests : shapes)();
  }

  const result = expression(pick([1, 1, ...WIDTHS]), 2 + below(2));
  const parameters = made.slice(0, 2).map(typed).join(", ");
  return `define i${result.bits} @${name}(${parameters}) {\n${lines.join("\n")}\n  ret ${typed(result)}\n}\n`;
}
