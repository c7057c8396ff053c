/** Seeded Objective-C whose output does not depend on when ARC lets objects die. */
export function randomSource(seed: number, count: number): string {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <T>(choices: readonly T[]) => choices[below(choices.length)]!;
  const lines = ['#include "runtime.h"', "id global, other;", "__weak id weak;"];
  lines.push("void stir(void) { global = nil; other = nil; }");
  let names = 0;

  function value(locals: string[], callees: string[]): string {
    const local = () => (locals.length > 0 ? pick(locals) : "nil");
    const call = () => (callees.length > 0 ? `${pick(callees)}(${local()}, ${local()})` : "make()");
    const contents = () => `[(Box *)${local()} contents]`;
    const choice = () => `(flip() ? ${local()} : ${local()})`;
    const fixed = () => pick(["make()", "make()", "make_autoreleased()", "global", "other", "nil"]);
    return pick([local, local, local, fixed, fixed, fixed, call, call, contents, choice])();
  }

  function block(outer: string[], callees: string[], depth: number, exit: (locals: string[]) => string): string {
    const locals = [...outer];
    const any = () => value(locals, callees);
    const local = () => (locals.length > 0 ? pick(locals) : "global");
    const inner = () => block(locals, callees, depth + 1, exit);
    const declare = () => {
      const text = `id v${names} = ${any()};`;
      locals.push(`v${names++}`);
      return text;
    };
    const simple = [
      ...[declare, declare, declare, () => `use(${local()});`, () => `use(${local()});`, () => `use(${any()});`],
      () => `[(Box *)${local()} show];`,
      () => `${local()} = ${any()};`,
      () => `${pick(["global", "other"])} = ${any()};`,
      () => pick(["disturb();", "nothing();", "check(weak);", `weak = ${local()};`]),
      () => pick(["disturb();", `consume(${any()});`, `[(Box *)${local()} setContents:make()];`]),
    ];
    const nested = [
      () => `if (flip()) ${inner()} else ${inner()}`,
      () => `if (${local()}) ${inner()}`,
      () => `for (int i = 0; i < 3 && flip(); i++) ${inner()}`,
      () => pick([`@autoreleasepool ${inner()}`, `if (flip()) ${exit(locals)}`]),
    ];
    const statements = Array.from({ length: 1 + below(depth === 0 ? 7 : 3) }, () =>
      pick(depth < 2 ? [...simple, ...nested] : simple)(),
    );
    return `{\n${statements.join("\n")}\n${depth === 0 ? exit(locals) : ""}}`;
  }

  for (let program = 0; program < count; program++) {
    const callees: string[] = [];
    for (const name of [`f${program}`, `g${program}`]) {
      const attributes = pick(["", "__attribute__((noinline))", "__attribute__((noinline)) OWNED"]);
      const body = block(["a", "b"], callees, 0, (locals) => `return ${value(locals, callees)};`);
      lines.push(`${attributes} static id ${name}(id a, id b) ${body}`);
      callees.push(name);
    }
    const body = block(["a"], callees, 0, (locals) => `return use(g${program}(${pick(locals)}, ${pick(locals)}));`);
    lines.push(`static void p${program}(void) { id a = make(); ${body} }`);
  }
  const runs = Array.from({ length: count }, (_, program) => `run("p${program}", p${program});`);
  return [...lines, `int main(void) {\n${runs.join("\n")}\n}`].join("\n");
}
