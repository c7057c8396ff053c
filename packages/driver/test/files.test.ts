import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, mkdirSync, statSync, symlinkSync, watch } from "node:fs";
import { testWithTools, toolBytes } from "@wyrm/testing";
import { describe, expect, test } from "vitest";
import { upgrade } from "../src/index.ts";
import { archiveOf, BAD, Folder, manyFunctions, OLD, UPGRADED_LINE } from "./command.ts";

const bitcodeNamed = (name: string) => upgrade(OLD.replace("first", name), { emit: "bc" }).output;

describe("-o", () => {
  test("upgrades in place and keeps the permissions", () => {
    const folder = new Folder({ "a.ll": OLD });
    chmodSync(folder.path("a.ll"), 0o640);
    expect(folder.wyrm("upgrade a.ll -o a.ll")).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(folder.read("a.ll")).toContain(UPGRADED_LINE);
    expect(statSync(folder.path("a.ll")).mode & 0o777).toBe(0o640);
    expect(folder.files()).toEqual(["a.ll"]);
  });

  test("is untouched by bad input", () => {
    const folder = new Folder({ "bad.ll": BAD, "out.ll": "precious" });
    expect(folder.wyrm("upgrade bad.ll -o out.ll").status).toBe(1);
    expect(folder.read("out.ll")).toBe("precious");
    expect(folder.files()).toEqual(["bad.ll", "out.ll"]);
  });

  testWithTools("bash")("is untouched when the write fails half way", () => {
    const folder = new Folder({ "a.ll": manyFunctions(3000), "out.ll": "precious" });
    const { status, stderr } = folder.shell("ulimit -f 100; $WYRM upgrade a.ll -o out.ll");
    expect([status, stderr]).toEqual([1, "a.ll: error: cannot write out.ll: file too large\n"]);
    expect(folder.read("out.ll")).toBe("precious");
    expect(folder.files()).toEqual(["a.ll", "out.ll"]);
  });

  test("is untouched by an interrupt", async () => {
    const folder = new Folder({ "a.ll": manyFunctions(150_000), "out/a.ll": "precious" });
    const watcher = watch(folder.path("out"));
    const child = folder.start("upgrade a.ll -o out/a.ll");
    await once(watcher, "change");
    child.kill("SIGINT");
    watcher.close();
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(folder.read("out/a.ll")).toBe("precious");
    expect(folder.files("out")).toEqual(["a.ll"]);
  });

  test.skipIf(process.getuid?.() === 0)("does not replace a read-only file", () => {
    const folder = new Folder({ "a.ll": OLD });
    chmodSync(folder.path("a.ll"), 0o444);
    expect(folder.wyrm("upgrade a.ll -o a.ll").stderr).toContain("permission denied");
    expect(folder.read("a.ll")).toBe(OLD);
  });

  test("writes through links, even to a file that is not there yet", () => {
    const folder = new Folder({ "a.ll": OLD, "sub/keep": "" });
    symlinkSync("../real.ll", folder.path("sub/link.ll"));
    folder.wyrm("upgrade a.ll -o sub/link.ll");
    expect(lstatSync(folder.path("sub/link.ll")).isSymbolicLink()).toBe(true);
    expect(folder.read("real.ll")).toContain(UPGRADED_LINE);
  });

  testWithTools("bash", "mkfifo")("writes to a pipe or a descriptor without replacing it", () => {
    const folder = new Folder({ "a.ll": OLD, log: "before\n" });
    expect(folder.shell("mkfifo pipe; $WYRM upgrade a.ll -o pipe & timeout 60 cat pipe").stdout).toContain(
      UPGRADED_LINE,
    );
    expect(statSync(folder.path("pipe")).isFIFO()).toBe(true);
    folder.shell("$WYRM upgrade a.ll -o /dev/fd/3 3>> log");
    expect(folder.read("log")).toMatch(/^before\n; ModuleID/);
  });

  test.each([
    ["absent/a.ll", "no such file or directory"],
    [".", "illegal operation on a directory"],
  ])("%s is refused", (path, reason) => {
    const folder = new Folder({ "a.ll": OLD });
    expect(folder.wyrm(`upgrade a.ll -o ${path}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
    expect(folder.files()).toEqual(["a.ll"]);
  });
});

describe("--out-dir", () => {
  test("mirrors folders and goes on past a bad file, alike on any number of threads", () => {
    const folder = new Folder({
      "in/a.ll": manyFunctions(2000),
      "in/a2.ll": manyFunctions(2000) + BAD,
      "in/bad/only.ll": BAD,
      "in/deep/er/b.bc": bitcodeNamed("b"),
      "in/deep/lto.o": bitcodeNamed("lto"),
      "in/native.a": archiveOf([["notes", Buffer.from("hello")]]),
      "in/README": "no IR",
    });
    symlinkSync("..", folder.path("in/deep/loop"));
    const [serial, parallel] = [1, 3].map((jobs) => folder.wyrm(`upgrade in --out-dir out${jobs} -j ${jobs}`));
    expect(serial).toMatchObject({ status: 1, stderr: expect.stringMatching(/^in\/a2.ll.*only.ll.*2 of 5 inputs/s) });
    expect(parallel).toEqual(serial);
    expect(folder.files("out1")).toEqual(["a.ll", "deep/er/b.ll", "deep/lto.ll"]);
    expect(folder.files("out3")).toEqual(folder.files("out1"));
    for (const file of folder.files("out1")) expect(folder.read(`out3/${file}`)).toBe(folder.read(`out1/${file}`));
    expect(existsSync(folder.path("out1/bad"))).toBe(false);
  });

  test("inside the input folder is not read as input", () => {
    const folder = new Folder({ "in/a.ll": OLD, "in/out/a.ll": "stale" });
    expect(folder.wyrm("upgrade in --out-dir in/out").status).toBe(0);
    expect(folder.files("in")).toEqual(["a.ll", "out/a.ll"]);
    expect(folder.read("in/out/a.ll")).toContain(UPGRADED_LINE);
  });

  test("may be the input folder, but no input is replaced by another's output", () => {
    const folder = new Folder({ "a.bc": bitcodeNamed("other"), "a.ll": OLD });
    const { status, stderr } = folder.wyrm("upgrade . --out-dir .");
    expect(status).toBe(1);
    expect(stderr).toContain("a.bc: error: cannot write ./a.ll: it is another of the inputs");
    expect(folder.read("a.ll")).toContain("@first(ptr %p)");
  });

  test.each([1, 2])("gives a contested output to the first input, with -j %i", (jobs) => {
    const folder = new Folder({ "x/a.ll": manyFunctions(3000), "y/a.ll": OLD });
    const { status, stderr } = folder.wyrm(`upgrade x y --out-dir out -j ${jobs}`);
    expect(status).toBe(1);
    expect(stderr).toContain("y/a.ll: error: cannot write out/a.ll: it is already the output for x/a.ll");
    expect(folder.files("out")).toEqual(["a.ll"]);
    expect(folder.read("out/a.ll")).toContain("@f2999");
  });
});

describe("containers", () => {
  test.each([1, 2])("every member gets a file of its own inside --out-dir, with -j %i", (jobs) => {
    const names = [
      "a.o",
      "a.o",
      "a.0.o",
      "../../up.o",
      "/top.o",
      "..",
      "c:\\x\\NUL.o",
      "\x1b.o",
      "n".repeat(300),
      "link.o",
    ];
    const archive = archiveOf(names.map((name, i) => [name, bitcodeNamed(`m${i}`)]));
    const folder = new Folder({ "lib.a": archive, "outside.ll": "precious" });
    mkdirSync(folder.path("out/lib"), { recursive: true });
    symlinkSync("../../outside.ll", folder.path("out/lib/link.ll"));
    expect(folder.wyrm(`dis lib.a --out-dir out -j ${jobs}`)).toMatchObject({ status: 0, stderr: "" });
    const outputs = ["a.1", "a.2", "a.0", "up", "top", "_.", "_NUL", "_", "n".repeat(240), "link"].map(
      (stem) => `out/lib/${stem}.ll`,
    );
    expect(folder.files()).toEqual([...outputs, "lib.a", "outside.ll"].sort());
    for (const [i, file] of outputs.entries()) expect(folder.read(file)).toContain(`@m${i}(`);
    expect(folder.read("outside.ll")).toBe("precious");
  });

  test("several modules need --out-dir, but for verify and dump", () => {
    const folder = new Folder({ "two.bc": Buffer.concat([bitcodeNamed("one"), bitcodeNamed("two")]) });
    expect(folder.wyrm("dis two.bc")).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("2 modules"),
    });
    expect(folder.wyrm("verify two.bc").status).toBe(0);
    expect(folder.wyrm("dump two.bc").stdout.match(/<MODULE_BLOCK/g)).toHaveLength(2);
    folder.wyrm("dis two.bc --out-dir out");
    expect(folder.files("out")).toEqual(["two.0.ll", "two.1.ll"]);
    expect(folder.read("out/two.1.ll")).toContain("@two(");
  });

  testWithTools("clang-22")("an object file gives its bitcode, or says that it has none", () => {
    const compile = (...flags: string[]) =>
      toolBytes("clang-22", ["--target=x86_64-linux-gnu", "-xc", "-c", ...flags, "-", "-o", "-"], "int answer = 42;");
    const folder = new Folder({ "with.o": compile("-fembed-bitcode"), "without.o": compile() });
    expect(folder.wyrm("dis with.o").stdout).toContain("@answer = dso_local global i32 42");
    expect(folder.wyrm("dis without.o").stderr).toMatch(
      /^without\.o: error: this is an ELF object file with no bitcode/,
    );
  });
});
