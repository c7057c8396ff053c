import { expect, test } from "vitest";
import { upgrade } from "../src/index.ts";
import { archiveOf, BAD, Folder, OLD, UPGRADED_LINE } from "./command.ts";

const CALLER = `declare i32 @first(ptr)
define i32 @caller(ptr %p) {
  %r = call i32 @first(ptr %p)
  ret i32 %r
}
`;

test("modules of any era and format become one, from files, archives or a folder", () => {
  const archive = archiveOf([["old.o", upgrade(OLD, { emit: "bc" }).output]]);
  const folder = new Folder({ "in/a.ll": CALLER, "in/lib.a": archive, "old.ll": OLD });
  for (const inputs of ["in/a.ll old.ll", "in/a.ll in/lib.a", "in"]) {
    expect(folder.wyrm(`link ${inputs} -o all.bc`)).toMatchObject({ status: 0, stderr: "" });
    const { stdout } = folder.wyrm("dis all.bc");
    expect(stdout).toContain(UPGRADED_LINE);
    expect(stdout.match(/^de\w+ i32 @\w+/gm).sort()).toEqual(["define i32 @caller", "define i32 @first"]);
  }
});

test.each([
  ["a.ll bad.ll", /^bad\.ll:2:11: error: .*\n {2}ret i32 %missing\n/],
  ["a.ll missing.ll", /^missing\.ll: error: cannot read/],
  ["a.ll a.ll", /error: .*@first/],
])("nothing is written when link %s fails", (inputs, message) => {
  const folder = new Folder({ "a.ll": OLD, "bad.ll": BAD });
  expect(folder.wyrm(`link ${inputs} -o out.bc`)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(folder.files()).toEqual(["a.ll", "bad.ll"]);
});

test("inputs for different targets get a warning", () => {
  const [a, b] = ["x86_64-pc-linux-gnu", "wasm32-wasi"].map((triple) => `target triple = "${triple}"\n`);
  const { status, stderr } = new Folder({ "a.ll": a, "b.ll": b }).wyrm("link -S a.ll b.ll");
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(/warning: .*wasm32/) });
});
