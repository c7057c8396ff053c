import { once } from "node:events";
import { chmodSync, cpSync, readFileSync, statSync, symlinkSync, watch, writeFileSync } from "node:fs";
import { testWithTools } from "@wyrm/testing";
import { expect, test } from "vitest";
import { Folder } from "./command.ts";

const [OLD, NEW] = ["i8*", "ptr"].map((type) => `; kept\n@p = global ${type} null\n`) as [string, string];
const REFUSED = "@a = extern_weak global i32\n@b = global i1 icmp eq (i32* @a, i32* null)\n";

testWithTools("git")("git applies the diff, whatever the names, encodings and line ends", () => {
  const filesWith = (text: string) => ({
    "t/with space.ll": Buffer.from(text.replaceAll("\n", "\r\n")),
    't/"q\\\t\né.ll': Buffer.from(text.trimEnd()),
    "t/latin.ll": Buffer.from(`; \xe9\n${text}${"\n".repeat(9)}${text.replace("@p", "@q")}; end`, "latin1"),
    "t/wide.ll": Buffer.from(`\ufeff${text}`, "utf16le"),
  });
  const folder = new Folder(filesWith(OLD));
  expect(folder.shell("git init -q && cd t && $WYRM migrate $PWD . | git apply")).toMatchObject({ status: 0 });
  for (const [name, bytes] of Object.entries(filesWith(NEW))) expect(readFileSync(folder.path(name))).toEqual(bytes);
});

test("--write keeps modes, follows no link out, and goes on after a bad file", () => {
  const folder = new Folder({ "t/a.ll": REFUSED, "t/b.ll": OLD, "t/.git/c.ll": OLD, "out/d.ll": OLD });
  chmodSync(folder.path("t/b.ll"), 0o751);
  symlinkSync("../out/d.ll", folder.path("t/file.ll"));
  symlinkSync("../out", folder.path("t/folder"));
  symlinkSync("b.ll", folder.path("t/inside.ll"));
  const { status, stdout, stderr } = folder.wyrm("migrate t t/file.ll missing.ll --write");
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^t\/a\.ll:2:1: error: left as it is: /m);
  expect(stderr).toMatch(/^t\/folder: warning: this link leads out/m);
  expect(stderr).toContain("wyrm: 1 migrated, 0 already current, 2 failed; 4 need a person");
  expect(["t/a.ll", "t/b.ll", "t/.git/c.ll", "out/d.ll"].map((name) => folder.read(name))).toEqual([
    REFUSED,
    NEW,
    OLD,
    OLD,
  ]);
  expect(statSync(folder.path("t/b.ll")).mode & 0o777).toBe(0o751);
});

test("--check changes nothing and sets the status", () => {
  const folder = new Folder({ "old.ll": OLD, "new.ll": NEW });
  expect(folder.wyrm("migrate . --check")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("old.ll"),
  });
  expect(folder.read("old.ll")).toBe(OLD);
  expect(folder.wyrm("migrate new.ll --check --llvm 15").status).toBe(0);
  expect(folder.wyrm("migrate new.ll --llvm 14").status).toBe(2);
});

test("a finding has the line of the file as it is afterwards", () => {
  const folder = new Folder({ "a.ll": "; CHECK: %c = bitcast i8* %p to i32*\n; CHECK: ret\n; CHECK: %FramePtr\n" });
  const lineWith = (flag: string) =>
    JSON.parse(folder.wyrm(`migrate a.ll --diagnostics json ${flag}`).stderr).diagnostics[0].at.line;
  expect([lineWith(""), lineWith("--write")]).toEqual([3, 2]);
});

test("a kill leaves each file old or new, and a second run finishes the job", async () => {
  const names = Array.from({ length: 200 }, (_, i) => `${i}.ll`).sort();
  const folder = new Folder(Object.fromEntries(names.map((name) => [name, OLD])));
  const child = folder.start("migrate . --write");
  const watcher = watch(folder.root, (_, name) => name === names[0] && child.kill("SIGKILL"));
  await once(child, "exit");
  watcher.close();
  const contents = new Set(names.map((name) => folder.read(name)));
  contents.delete(OLD);
  expect(contents).toEqual(new Set([NEW]));
  writeFileSync(folder.path(`.wyrm-migrate-${child.pid}-x.tmp`), "; half");
  expect(folder.wyrm("migrate . --write").status).toBe(0);
  expect(folder.files()).toEqual(names);
  expect(new Set(names.map((name) => folder.read(name)))).toEqual(new Set([NEW]));
});

testWithTools("opt-22", "llvm-config-22")("the guide's commands leave a suite that passes", () => {
  const folder = new Folder();
  cpSync(new URL("../../../examples/suite", import.meta.url), folder.path("examples/suite"), { recursive: true });
  const guide = readFileSync(new URL("../../../docs/migrating.md", import.meta.url), "utf8");
  const commands = [...guide.matchAll(/^```sh\n(.*?)^```/gms)].map((match) => match[1]).join("");
  const { status, stderr } = folder.shell(`set -e; wyrm() { $WYRM "$@"; }\n${commands}`);
  expect(status).toBe(0);
  expect(stderr).toContain(/^```\n(suite.*?)^```/ms.exec(guide)![1]);
  for (const name of ["alias", "forward", "stride"]) {
    const script = /RUN:(.*)/.exec(folder.read(`suite/${name}.ll`))![1]!.replaceAll("%s", `suite/${name}.ll`);
    expect(folder.shell(`PATH=$(llvm-config-22 --bindir):$PATH; ${script}`)).toMatchObject({ status: 0, stderr: "" });
  }
});

testWithTools("git", "patch")("a diff of files outside the working folder applies in the folder that it names", () => {
  const folder = new Folder({ "build/keep": "", "test/a b.ll": OLD });
  const script = "cd build && $WYRM migrate ../test >../p && cd .. && git apply p && patch -R -p1 <p && patch -p1 <p";
  expect(folder.shell(script)).toMatchObject({ status: 0, stderr: expect.stringContaining("apply this diff in") });
  expect(folder.read("test/a b.ll")).toBe(NEW);
});
