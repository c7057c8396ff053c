/**
 * Programs that a careless optimiser breaks. Each prints what its PRINTS line says, before and after the passes: a
 * number for a use and its negation for a drop. Replacing each line that has a SPRUNG comment by that comment makes the
 * careless change, which must then show.
 */
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseModule, printModule } from "@wyrm/ir-text";
import { testWithTools } from "@wyrm/testing";
import { linkModules } from "@wyrm/transforms";
import { afterAll, expect } from "vitest";
import { linkRuntime } from "../src/index.ts";
import { type Program, programOf, removeScratchFiles } from "./native.ts";
import { optimize } from "./programs.ts";

afterAll(removeScratchFiles);

const test = testWithTools("clang-22");
const folder = new URL("traps/", import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), "utf8");

const variants = {
  original: (source: string) => parseModule(source),
  optimized: (source: string) => optimize(source, "rc-opt"),
  elidedOnly: (source: string) => optimize(source, "rc-verify,rc-localize,rc-elide"),
  sprung: (source: string) => parseModule(source.replace(/^.*; SPRUNG:/gm, "")),
};
const kinds = Object.keys(variants);
const names = readdirSync(folder).filter((name) => /^\d\d-/.test(name));
const sources = names.map((name) => read(name) + read("prelude.ll"));

/** Each variant of each trap is optimised alone, and all are linked into one program. */
function build(): Program {
  const modules = sources.flatMap((source) => Object.values(variants).map((make) => make(source)));
  const entries = modules.map(
    (module, index) => Object.assign(module.getFunction("trap")!, { name: `trap${index}` }).name,
  );
  const table = `@programs = constant [${entries.length} x ptr] [${entries.map((name) => `ptr @${name}`)}]`;
  const whole = parseModule([table, ...entries.map((name) => `declare void @${name}()`)].join("\n"));
  const linked = linkModules([
    whole,
    ...modules.map((module) => parseModule(printModule(module), { context: whole.context })),
  ]);
  linkRuntime(linked, { checking: true });
  return programOf([linked], "-w", fileURLToPath(new URL("outside.cpp", folder)), "-lstdc++");
}

let program: Program | undefined;

test("there are fifteen", () => expect(names).toHaveLength(15));

for (const [index, source] of sources.entries()) {
  test(names[index]!, () => {
    program ??= build();
    const outcomeOf = (kind: string) => {
      const { status, out, err } = program!(`${index * kinds.length + kinds.indexOf(kind)}`);
      return { status, prints: out.trim(), leaked: /leaked=(\d+)/.exec(err)?.[1] };
    };
    const expected = { status: 0, prints: /^; PRINTS: (.*)/m.exec(source)![1], leaked: "0" };
    for (const kind of ["original", "optimized", "elidedOnly"]) expect(outcomeOf(kind), kind).toEqual(expected);
    expect(outcomeOf("sprung")).not.toEqual(expected);
    const never = /^; NEVER: (.*)/m.exec(source)?.[1];
    if (never !== undefined) expect(printModule(variants.optimized(source))).not.toMatch(new RegExp(never));
  });
}
