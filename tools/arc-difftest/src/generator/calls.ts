/** Calls with each convention: direct, indirect and recursive, and those that unwind. */
import { canLend, isBound } from "./body.ts";
import { branch, join, writeOn } from "./control.ts";
import { fieldsOf, type Level, type Parameter, type Ref, type Signature } from "./model.ts";
import { allocate, globalOf } from "./objects.ts";
import { parameterType, resultType, Writer } from "./writer.ts";

const THROWER: Signature = {
  name: "@maybe_throw",
  parameters: [],
  result: null,
  level: "reading",
  mayThrow: true,
  isRecursive: false,
};

/** The level for a new function that is to run from here. */
export function calleeLevel(writer: Writer): Level {
  if (writer.allows("writing") && writer.random.oneIn(2)) return "writing";
  return writer.allows("reading") ? "reading" : "calm";
}

/** Writes a new function with random statements, unless the program has enough. */
export function addFunction(caller: Writer, shape: Omit<Signature, "name">): Signature | null {
  const { program, random } = caller;
  if (program.functionsLeft === 0) return null;
  const signature = { ...shape, name: `@${program.prefix}.f${program.functionsLeft--}` };
  const writer = new Writer(program, signature, caller.choices);
  writer.budget = 1 + random.below(random.oneIn(2) ? 3 : 8);
  const linkage = program.letsEscape && random.oneIn(5) ? "dso_local" : "internal";
  writer.define({ linkage, more: random.oneIn(4) ? "" : "noinline" }, () => {
    writer.statements(writer.budget - random.below(2));
    if (signature.isRecursive) recurse(writer);
    writer.statements(1);
  });
  return signature;
}

function randomShape(writer: Writer): Omit<Signature, "name"> {
  const { random } = writer;
  const level = calleeLevel(writer);
  const parameters = random
    .list(1, 2, (): Parameter[] => {
      const sort = writer.pick()?.sort ?? writer.randomSort();
      const strong = writer.strong();
      const mode = random.oneIn(2) ? strong : strong === "owned" && !random.oneIn(4) ? "lent" : "view";
      const parameter = { sort, mode, isNonNull: level !== "calm" && !random.oneIn(3) } as const;
      return mode === "unit" && random.oneIn(2) ? [parameter, { sort, mode: "alias", isNonNull: false }] : [parameter];
    })
    .flat();
  const { sort, mode, isNonNull } = parameters[0]!;
  const results: Signature["result"][] = [null, null, { sort: random.oneIn(3) ? "node" : sort, mode: writer.strong() }];
  if ((mode === "lent" || mode === "view") && isNonNull && sort !== "leaf") results.push({ sort, mode: "field" });
  if (mode === "view" && writer.program.form !== "ownership") results.push({ sort, mode: "retains" });
  const mayThrow = level !== "calm" && random.oneIn(3);
  return { parameters, result: random.pick(results), level, mayThrow, isRecursive: random.oneIn(5) };
}

export function call(writer: Writer): boolean {
  const { program, random } = writer;
  const known = program.callable.filter(({ level }) => writer.allows(level));
  const fresh = known.length > 0 && random.oneIn(2) ? null : addFunction(writer, randomShape(writer));
  if (fresh !== null) program.callable.push(fresh);
  else if (known.length === 0) return false;
  callOf(writer, fresh ?? random.pick(known), "2");
  return true;
}

export function maybeThrow(writer: Writer): boolean {
  if (!writer.signature.mayThrow && !writer.random.oneIn(4)) return false;
  callOf(writer, THROWER);
  return true;
}

function recurse(writer: Writer): void {
  const again = (): void => callOf(writer, writer.signature, writer.value("sub i32 %depth, 1"));
  branch(writer, writer.value("icmp ne i32 %depth, 0"), again, () => writer.nested());
}

/** Gives the arguments. Units are spent first, so that nothing lent depends on one. */
function argumentsFor(writer: Writer, { parameters, result }: Signature): { names: string[]; lent: Ref[] } {
  const names: string[] = [];
  const lent: Ref[] = [];
  for (const [index, { sort, mode, isNonNull }] of parameters.entries()) {
    if (mode === "owned" || mode === "unit") {
      const isLast = writer.allows("reading") && writer.random.oneIn(4);
      const given = isLast ? allocate(writer, sort) : writer.spendable(writer.obtain(sort, isNonNull));
      names[index] = writer.spend(given, mode);
    } else if (mode === "alias") {
      const holder = names[index - 1]!;
      const field = parameters[index - 1]!.isNonNull && writer.random.oneIn(2) ? fieldsOf[sort][0] : undefined;
      names[index] = field ? writer.value(`load ptr, ptr ${writer.address(holder, field.offset)}`) : holder;
    }
  }
  for (const [index, { sort, mode, isNonNull }] of parameters.entries()) {
    if (mode !== "lent" && mode !== "view") continue;
    // Making one argument must not use up another.
    writer.pinning(() => {
      const source = writer.obtain(sort, isNonNull);
      const isRetained = result?.mode === "retains" && index === 0;
      const isCopied = !isRetained && writer.random.oneIn(3);
      if (mode === "lent" && !canLend(source)) lent[index] = writer.copy(source, "owned");
      else if (isRetained && isBound(source)) lent[index] = writer.copy(source, "unit");
      else lent[index] = isCopied ? writer.copy(source, mode === "lent" ? "owned" : undefined) : source;
    });
    names[index] = lent[index]!.name;
  }
  return { names, lent };
}

function calleeOf(writer: Writer, { name }: Signature): string {
  const { program, random } = writer;
  if (name === THROWER.name || !random.oneIn(8)) return name;
  const pointer = globalOf(program, `to.${name.split(".").at(-1)}`, (self) => `${self} = internal global ptr ${name}`);
  return writer.value(`load volatile ptr, ptr ${pointer}`);
}

export function callOf(writer: Writer, signature: Signature, depth = ""): void {
  const { random } = writer;
  const { parameters, result } = signature;
  if (signature.level === "writing") writer.endFieldViews();
  const { names, lent } = argumentsFor(writer, signature);
  const inputs = parameters.map((parameter, index) => `${parameterType(parameter)} ${names[index]}`);
  if (signature.isRecursive) inputs.push(`i32 ${depth}`);
  const type = resultType(signature);
  const name = writer.newName();
  const text = (opcode: string): string =>
    `${type === "void" ? "" : `${name} = `}${opcode} ${type} ${calleeOf(writer, signature)}(${inputs.join(", ")})`;
  const receive = (): void => {
    if (result === null) return;
    const first = lent[0]!;
    if (result.mode === "retains") writer.add(first.name, result.sort, "unit", { identity: first.identity });
    else if (result.mode !== "field") writer.add(name, result.sort, result.mode);
    else writer.add(name, result.sort, type === "ptr" ? "view" : "scope", { lenders: [first], needsFields: true });
  };

  const holds = new Set(writer.path.refs.map(({ hold }) => hold));
  // Plain units may leak when an exception passes; nothing else may.
  const mayLeave = !holds.has("owned") && !holds.has("scope") && (random.oneIn(4) || !holds.has("unit"));
  if (!signature.mayThrow || (writer.signature.mayThrow && mayLeave)) {
    writer.emit(`${text("call")}${signature.mayThrow ? "" : " nounwind"}`);
    receive();
    return;
  }
  writer.hasPads = true;
  const [normal, pad] = [writer.fork(), writer.fork()];
  writer.emit(`${text("invoke")} to label %${normal.block.label} unwind label %${pad.block.label}`);
  if (writer.signature.mayThrow && !random.oneIn(4)) {
    writer.path = pad;
    const exception = writer.value("landingpad { ptr, i32 } cleanup");
    writer.endAll();
    writer.emit(`resume { ptr, i32 } ${exception}`);
    writeOn(writer, normal, receive);
    return;
  }
  const handled = writeOn(writer, pad, () => {
    writer.value("landingpad { ptr, i32 } catch ptr null");
    writer.statements(random.below(2));
  });
  const returned = writeOn(writer, normal, () => {
    receive();
    writer.statements(random.below(3));
  });
  join(writer, returned, handled);
}
