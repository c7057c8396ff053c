import { parseModule } from "@wyrm/ir-text";
import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { compile } from "../../src/x86-64/compile.ts";
import { objectBy, quietly, routes, scratch } from "./support.ts";

const withTools = testWithTools("clang++-22", "llvm-mc-22", "llvm-dwarfdump-22", "as", "gdb");
const builds = [...routes.map((route) => [route, 0]), ["our encoder", 2]];
const irOf = (source, ...flags) => toolText("clang++-22", ["-w", "-S", "-emit-llvm", ...flags, source, "-o", "-"]);
const objectOf = (ir, route, level, file) =>
  objectBy(route, file, (output) => compile(parseModule(ir), output, { level }));

/** Compiled twice, with HERE and THERE swapped, so that the frames on the stack are by turns ours and clang's. */
const MIXED = String.raw`
  extern "C" int printf(const char *, ...);
  struct Base { int code; };
  struct Derived : Base { Derived(int code) : Base{code} {} };
  struct Noisy { int depth; ~Noisy() { printf("~%d ", depth); } };
  namespace THERE { long descend(int depth, int kind); }
  namespace HERE {
    inline void raise(int kind) {
      if (kind == 0) throw 7;
      if (kind == 1) throw Derived(8);
      if (kind == 2) throw "text";
      if (kind == 3) throw 2.5;
    }
    long filtered(int depth, int kind) throw(int, Base, const char *) { return THERE::descend(depth, kind); }
    long descend(int depth, int kind) {
      Noisy noisy{depth};
      char sized[depth + 1];
      alignas(64) volatile long kept = depth * 11 + (sized[depth] = 1);
      if (depth == 0) return raise(kind), 0;
      try {
        if (depth == 2) return filtered(depth - 1, kind);
        return THERE::descend(depth - 1, kind) + kept;
      } catch (const Base &base) {
        printf("base %d at %ld ", base.code, kept);
        if (depth < 3) throw;
      } catch (int number) {
        printf("int %d at %ld ", number, kept);
        throw Derived(number + 1);
      }
      return kept;
    }
    void run() {
      for (int kind = 0; kind < 5; kind++, printf("\n"))
        try { printf("= %ld", THERE::descend(4, kind)); } catch (...) { printf("anything"); }
    }
  }
`;
const MIXED_MAIN = `
  namespace std { void (*set_unexpected(void (*)()))(); }
  namespace ours { void run(); }
  namespace theirs { void run(); }
  int main() { std::set_unexpected([] { throw 9; }); ours::run(); theirs::run(); }
`;

withTools("exceptions cross our frames and clang's in both directions", () => {
  const file = scratch();
  const source = file("mixed.cpp", MIXED);
  const side = (here, there) => ["-std=c++14", "-O1", `-DHERE=${here}`, `-DTHERE=${there}`];
  quietly("clang++-22", ["-w", "-c", ...side("theirs", "ours"), source, "-o", file("theirs.o")]);
  quietly("clang++-22", ["-c", file("main.cpp", MIXED_MAIN), "-o", file("main.o")]);
  const outputWith = (ours) => {
    quietly("clang++-22", [file("main.o"), ours, file("theirs.o"), "-o", file("program")]);
    return toolText(file("program"), []);
  };
  const ir = irOf(source, ...side("ours", "theirs"), "-fno-inline");
  const expected = outputWith(file("ours.ll", ir));
  expect(expected).toContain("~0 ~1 int 9 at 23 ~2 base 10 at 34 ~3 ~4 = 79\n");
  for (const [route, level] of builds) expect(outputWith(objectOf(ir, route, level, file)), route).toBe(expected);
});

const HEADER = `extern "C" void abort();
  template <class T> __attribute__((noinline)) T leaf(T x) {
    if (x > 2) abort();
    return x;
  }
  __attribute__((always_inline)) inline int inner(int x) { return leaf(x + 1) * 3; }
`;
const CRASHING = `#include "leaf.h"
  __attribute__((always_inline)) static int outer(int x) {
    return inner(x) + inner(x * 5);
  }
  namespace space { __attribute__((noinline)) int middle(int x) {
    volatile char sized[x];
    sized[0] = outer(x);
    return sized[0];
  } }
  int main(int argc, char **) {
    return space::middle(argc) + 1;
  }
`;

withTools.for(builds)("gdb shows a backtrace with source lines, through %s, at level %s", ([route, level]) => {
  const file = scratch();
  file("leaf.h", HEADER);
  const object = objectOf(irOf(file("crash.cpp", CRASHING), "-g", `-O${level}`), route, level, file);
  quietly("clang++-22", [object, "-o", file("program")]);
  expect(quietly("llvm-dwarfdump-22", ["--verify", file("program")])).toContain("No errors");
  const commands = ["set debuginfod enabled off", "run", "backtrace"].flatMap((command) => ["-ex", command]);
  const shown = toolText("gdb", ["-nx", "-batch", ...commands, file("program")]);
  const frames = [...shown.matchAll(/^#\d+ +(?:0x\w+ in )?([\w:]+).* at \S*?(\w+\.(?:h|cpp):\d+)$/gm)];
  expect(frames.map(([, name, place]) => `${name} ${place}`)).toEqual([
    "leaf leaf.h:3",
    "inner leaf.h:6",
    "outer crash.cpp:3",
    "space::middle crash.cpp:7",
    "main crash.cpp:11",
  ]);
});
