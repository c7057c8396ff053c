import { readFileSync } from "node:fs";
import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { parseArguments } from "../src/cli/arguments.ts";
import { BAD, Folder, manyFunctions, OLD, UPGRADED_LINE } from "./command.ts";

const BITCODE_MAGIC = Buffer.from("4243c0de", "hex");

test("--help and --version answer on standard output", () => {
  const folder = new Folder();
  expect(folder.wyrm("--version")).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  expect(folder.wyrm("-help").stdout).toMatch(/upgrade.*verify.*as.*dis.*dump/s);
  expect(folder.wyrm("upgrade --help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--out-dir") });
});

test.each([
  ["upgrade a", { paths: ["a"], product: "ll" }],
  ["upgrade a -o b.bc", { product: "bc", output: "b.bc" }],
  ["upgrade a -o b.bc --emit ll", { product: "ll" }],
  ["upgrade -S a -o=b.bc", { product: "ll", output: "b.bc" }],
  ["upgrade a -emit=bc -o - -f", { product: "bc", output: "-" }],
  ["upgrade a -o -report", { output: "-report" }],
  ["upgrade -like-llvm -disable-output -verify-each a", { product: "nothing", likeLlvm: true }],
  ["upgrade -j4 -- -S", { jobs: 4, paths: ["-S"] }],
  ["verify -passes=verify -", { product: "nothing", paths: ["-"] }],
  ["as a -o b.ll", { product: "bc" }],
  ["dis a -o b.bc", { product: "ll" }],
  ["dump -dump a", { product: "dump" }],
])("%s", (line, request) => {
  expect(parseArguments(line.split(" "))).toMatchObject(request);
});

test.each([
  ["", "Usage"],
  ["upgrde a.ll", "upgrade"],
  ["upgrade a.ll --emit c", "ll, bc"],
  ["upgrade a.ll -j 0", "from 1 up"],
  ["upgrade a.ll -o x --out-dir y", "cannot be used with"],
  ["upgrade a.ll in/b.ll", "2 inputs need --out-dir"],
  ["upgrade in", "in is a folder"],
  ["upgrade in --out-dir a.ll", "a.ll is a file"],
])("bad usage gives status 2: wyrm %s", (line, complaint) => {
  const folder = new Folder({ "a.ll": OLD, "in/b.ll": OLD });
  expect(folder.wyrm(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(complaint) });
  expect(folder.files()).toEqual(["a.ll", "in/b.ll"]);
});

test("as, dis and dump work through pipes", () => {
  const folder = new Folder();
  const { bytes } = folder.wyrm("as", { input: OLD });
  expect(bytes.subarray(0, 4)).toEqual(BITCODE_MAGIC);
  expect(folder.wyrm("dis -", { input: bytes }).stdout).toContain(UPGRADED_LINE);
  expect(folder.wyrm("dump", { input: bytes }).stdout).toContain("MODULE_BLOCK");
  expect(folder.wyrm("dump", { input: OLD })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^<stdin>: error: expected bitcode/),
  });
});

test("the format is found by content, whatever the name", () => {
  const folder = new Folder({ "text.bc": OLD });
  folder.wyrm("upgrade text.bc --emit bc -o binary.ll");
  expect(readFileSync(folder.path("binary.ll")).subarray(0, 4)).toEqual(BITCODE_MAGIC);
  expect(folder.wyrm("upgrade binary.ll").stdout).toContain(UPGRADED_LINE);
});

test("verify takes many inputs and writes nothing", () => {
  const folder = new Folder({ "a.ll": OLD, "in/b.ll": OLD, "bad.ll": BAD });
  expect(folder.wyrm("verify a.ll in")).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(folder.wyrm("verify bad.ll a.ll")).toMatchObject({ status: 1, stdout: "" });
});

testWithTools("bash")("long input and output pass through pipes, and a reader may stop early", () => {
  const folder = new Folder({ "a.ll": manyFunctions(10_000) });
  expect(folder.shell("$WYRM upgrade <(cat a.ll) | grep -c ^define").stdout).toBe("10000\n");
  expect(folder.shell("$WYRM upgrade a.ll | head -c 1")).toMatchObject({ status: 0, stdout: ";", stderr: "" });
});

testWithTools("bash", "script")("a terminal gets a progress bar, and never bitcode", () => {
  const folder = new Folder({ "in/a.ll": OLD, "in/b.ll": OLD });
  const onTerminal = (line: string) => folder.shell(`script -qec "$WYRM ${line}" /dev/null`);
  expect(onTerminal("as in/a.ll")).toMatchObject({ status: 2, stdout: expect.stringContaining("garble") });
  expect(onTerminal("as in/a.ll -o /dev/tty").status).toBe(2);
  expect(onTerminal("upgrade")).toMatchObject({ status: 2, stdout: expect.stringContaining("no input") });
  expect(onTerminal("upgrade in --out-dir out").stdout).toContain("/2 files");
});
