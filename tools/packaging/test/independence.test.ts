/** What a change to one package sets off, tried in a copy of the repository. */
import { appendFileSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { output, packages, root, scratchFolder } from "./outside.ts";

const copy = scratchFolder();
beforeAll(async () => {
  await output(root, "git", "clone", "--quiet", root, copy);
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
});

/** turbo runs a task again exactly when its hash changes. */
async function taskHashes(): Promise<Map<string, string>> {
  const { tasks } = JSON.parse(await output(copy, "turbo", "run", "build", "test", "--dry=json"));
  const real = tasks.filter(({ command }) => command !== "<NONEXISTENT>");
  return new Map(real.map(({ taskId, hash }) => [taskId, hash]));
}

test.each(["migrate", "gc"])(
  "a change in %s rebuilds and retests, of the packages, only it and the driver",
  async (leaf) => {
    const before = await taskHashes();
    appendFileSync(join(copy, "packages", leaf, "src/index.ts"), "// A change.\n");
    const rerun = [...(await taskHashes())].flatMap(([task, hash]) => (hash === before.get(task) ? [] : task));
    const ofPackages = rerun.filter((task) => packages.some(({ name }) => task.startsWith(`${name}#`)));
    const expected = ["driver#build", "driver#bundle", "driver#test", `${leaf}#build`, `${leaf}#test`];
    expect(ofPackages.sort()).toEqual(expected.map((task) => `@wyrm/${task}`));
  },
);

const versions = () =>
  Object.fromEntries(
    readdirSync(join(copy, "packages")).map((name) => [
      name,
      JSON.parse(readFileSync(join(copy, "packages", name, "package.json"), "utf8")).version,
    ]),
  );

test.each([
  ["migrate", "patch", ["migrate"]],
  ["ir-core", "minor", ["ir-core"]],
  ["migrate", "major", ["driver", "migrate"]],
])("a changeset for %s at %s level bumps %j", async (name, level, bumped) => {
  const folder = join(copy, ".changeset");
  for (const pending of readdirSync(folder).filter((file) => file.endsWith(".md"))) rmSync(join(folder, pending));
  writeFileSync(join(folder, "trial.md"), `---\n"@wyrm/${name}": ${level}\n---\n\nA ${level} trial.\n`);
  const before = versions();
  await output(copy, "changeset", "version");
  expect(Object.entries(versions()).flatMap(([each, version]) => (version === before[each] ? [] : each))).toEqual(
    bumped,
  );
  expect(readFileSync(join(copy, "packages", name, "CHANGELOG.md"), "utf8")).toContain(`A ${level} trial.`);
});
