/**
 * Programs that pass values between our code and clang's. One source is compiled by both, with `HERE` and `THERE`
 * swapped, so that each side's callers call the other side's functions.
 */
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ProgramMaker } from "../back-end.ts";
import { execute, LIMIT_AFTER, UNOPTIMIZED } from "../programs.ts";
import type { Target } from "../targets.ts";
import { type Sample, Sampler } from "./types.ts";

export const SIGNATURES_PER_PROGRAM = 100;

const PRELUDE = `#include <stdarg.h>
void same_integer(const char *what, long long found, long long expected);
void same_bytes(const char *what, const void *found, const void *expected, int offset, int size);`;

const HARNESS = `#include <stdio.h>
#include <string.h>
static int compared;
void same_integer(const char *what, long long found, long long expected) {
  compared++;
  if (found != expected) puts(what);
}
void same_bytes(const char *what, const char *found, const char *expected, int offset, int size) {
  same_integer(what, memcmp(found + offset, expected + offset, size), 0);
}
void wyrm_run(void), clang_run(void);
int main(void) {
  wyrm_run();
  clang_run();
  printf("compared %d values\\n", compared);
}`;

function comparisons(variable: string, expected: string, { leaves }: Sample): string[] {
  return leaves.flatMap(({ path, spans }) => {
    const what = `SIDE " got a wrong ${expected}"`;
    if (spans === null) return `same_integer(${what}, ${variable}${path}, ${expected}${path});`;
    return spans.map((span) => `same_bytes(${what}, &${variable}${path}, &${expected}${path}, ${span.join(", ")});`);
  });
}

function signature(sampler: Sampler, name: string): string[] {
  const variadicArgument = (): Sample => sampler.variadicArgument();
  const result = sampler.below(10) === 0 ? null : sampler.sample();
  const fixed = Array.from({ length: sampler.below(15) }, () => sampler.sample());
  const extra = sampler.below(4) === 0 ? Array.from({ length: 1 + sampler.below(12) }, variadicArgument) : [];
  if (extra.length > 0) fixed.push(variadicArgument());
  const all = [...fixed, ...extra];
  const parameters = fixed.map(({ type }, i) => `${type} a${i}`).concat(extra.length > 0 ? ["..."] : []);
  const head = (side: string): string =>
    `${result?.type ?? "void"} ${side}(${name})(${parameters.join(", ") || "void"})`;
  const call = `THERE(${name})(${all.map((_, i) => `${name}_a${i}`).join(", ")})`;
  return [
    ...all.map(({ type, initializer }, i) => `static ${type} ${name}_a${i} = ${initializer};`),
    ...(result ? [`static ${result.type} ${name}_result = ${result.initializer};`] : []),
    `${head("THERE")};`,
    `${head("HERE")} {`,
    ...(extra.length > 0 ? [`va_list list; va_start(list, a${fixed.length - 1});`] : []),
    ...extra.map(({ type }, i) => `${type} a${fixed.length + i} = va_arg(list, ${type});`),
    ...(extra.length > 0 ? ["va_end(list);"] : []),
    ...all.flatMap((sample, i) => comparisons(`a${i}`, `${name}_a${i}`, sample)),
    result ? `return ${name}_result; }` : "}",
    `void HERE(call_${name})(void) {`,
    ...(result
      ? [`${result.type} result = ${call};`, ...comparisons("result", `${name}_result`, result)]
      : [`${call};`]),
    "}",
  ];
}

function sourceOf(seed: number, { dialect }: Target): string {
  const sampler = new Sampler(seed, dialect);
  const names = Array.from({ length: SIGNATURES_PER_PROGRAM }, (_, i) => `s${i}`);
  const functions = names.flatMap((name) => signature(sampler, name));
  const run = `void HERE(run)(void) { ${names.map((name) => `HERE(call_${name})();`).join(" ")} }`;
  return [PRELUDE, ...sampler.typedefs, ...functions, run].join("\n");
}

const side = (here: string, there: string): string[] => [
  `-DSIDE="${here}"`,
  `-DHERE(name)=${here}_##name`,
  `-DTHERE(name)=${there}_##name`,
];

export const signaturePrograms: ProgramMaker = {
  nameFor(target) {
    return `signatures-${createHash("sha256")
      .update(HARNESS + sourceOf(0, target))
      .digest("hex")
      .slice(0, 8)}`;
  },
  async make(seed, target, folder, work) {
    const [source, harness] = [join(folder, "signatures.c"), join(folder, "harness.c")];
    writeFileSync(source, sourceOf(seed, target));
    writeFileSync(harness, HARNESS);
    const compile = async (output: string, ...args: string[]): Promise<string> => {
      await execute("clang-22", [...target.clangFlags, "-w", "-c", ...args, "-o", output]);
      return output;
    };
    const ours = [...side("wyrm", "clang"), source];
    const module = await compile(join(folder, `${seed}-signatures.bc`), ...ours, ...UNOPTIMIZED, "-emit-llvm");
    const objects = [
      await compile(join(folder, "harness.o"), harness),
      // Only optimised code counts on the other side to have widened a narrow integer.
      await compile(join(folder, "clang.o"), ...side("clang", "wyrm"), source, "-O1"),
      await compile(join(work, `${seed}.o`), module, "-O1"),
    ];
    const reference = join(work, `${seed}.clang`);
    await target.link(objects, reference);
    const expected = await target.run(reference, LIMIT_AFTER);
    // Where clang's code does not agree with itself, there is nothing to compare with.
    return expected.startsWith("compared") ? expected : null;
  },
};
