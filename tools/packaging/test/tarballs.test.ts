import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { codeBlocksIn, examplesIn } from "@wyrm/testing/markdown";
import { build, transformSync } from "esbuild";
import { publint } from "publint";
import { beforeAll, describe, expect, test } from "vitest";
import { install, output, packAll, packages, root, scratchFolder, tarballOf } from "./outside.ts";

const scratch = scratchFolder();
beforeAll(() => packAll(scratch));

const kilobytes = (bytes: number) => `${Math.round(bytes / 1000)} KB`;

function sizeOf(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + readFileSync(join(file.parentPath, file.name)).length, 0);
}

describe.concurrent("the installed command upgrades and runs an old file", () => {
  async function tryCommand(project: string) {
    const [wyrm, old] = [join(project, "node_modules/.bin/wyrm"), join(root, "examples/hello.ll")];
    expect(await output(project, wyrm, "upgrade", old)).toContain("declare i32 @printf(ptr");
    expect(await output(project, wyrm, "run", old)).toBe("Hello from 2013\n");
    expect(await output(project, wyrm, "run", "--target", "wasm32", old)).toBe("Hello from 2013\n");
  }

  test("from the tarballs", async () => {
    await install(["@wyrm/driver"], join(scratch, "from-tarballs"), scratch);
    await tryCommand(join(scratch, "from-tarballs"));
  });

  test("from git", async () => {
    const project = join(scratch, "from-git");
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    await output(project, "npm", "install", "--no-audit", "--no-fund", `git+file://${root}`);
    await tryCommand(project);
  });
});

/** For the one run of the type checker, which is slow to start. */
const examples: string[] = [];

describe.concurrent.each(packages)("$name", ({ name, folder, exports }) => {
  const readme = readFileSync(join(folder, "README.md"), "utf8");

  test("passes publint and the types check", async () => {
    const tarball = new Uint8Array(readFileSync(tarballOf(name, scratch)));
    expect((await publint({ pack: { tarball: tarball.buffer }, strict: true })).messages).toEqual([]);
    expect(await checkPackage(createPackageFromTarballData(tarball))).toMatchObject({ problems: [] });
  });

  test("installs alone, with a licence and a README, and each entry point loads both ways", async () => {
    const project = join(scratch, "alone", name);
    await install([name], project, scratch);
    const installed = join(project, "node_modules", name);
    expect(readdirSync(installed)).toEqual(expect.arrayContaining(["LICENSE", "README.md"]));
    const entries = Object.keys(exports).flatMap((path) => (exports[path].import ? name + path.slice(1) : []));
    const script = `(async () => { for (const entry of ${JSON.stringify(entries)})
      console.log(Object.keys(require(entry)).sort().join() === Object.keys(await import(entry)).join()); })()`;
    // With this flag, require() takes the CommonJS build, as it does before Node 20.19.
    const printed = await output(project, "node", "--no-experimental-require-module", "-e", script);
    expect(printed).toBe("true\n".repeat(entries.length));
    const [own, all] = [installed, join(project, "node_modules")].map(sizeOf).map(kilobytes);
    console.log(`${name}: ${own}; with its dependencies ${all}`);
  });

  test("runs its README's examples from ESM and from CommonJS, after the README's install line", async () => {
    const line = codeBlocksIn(readme)
      .find(({ text }) => text.startsWith("npm install "))!
      .text.split("\n")[0]!;
    const project = join(scratch, "readme", name);
    await install(line.split(" ").slice(2), project, scratch);
    expect(examplesIn(readme)).not.toEqual([]);
    for (const [i, { code, output: stated }] of examplesIn(readme).entries()) {
      for (const [format, letter] of [
        ["esm", "m"],
        ["cjs", "c"],
      ] as const) {
        const stem = join(project, `example-${i + 1}.${letter}`);
        writeFileSync(`${stem}ts`, code);
        writeFileSync(`${stem}js`, transformSync(code, { loader: "ts", format }).code);
        examples.push(`${stem}ts`);
        const printed = await output(project, "node", "--no-experimental-require-module", `${stem}js`);
        expect(printed.trim()).toBe(stated?.trim());
      }
    }
  });
});

test("the examples and the declarations that they reach pass strict type checking", async () => {
  expect(examples.length).toBeGreaterThanOrEqual(2 * packages.length);
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", noEmit: true, types: [] };
  writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify({ compilerOptions, files: examples }));
  expect(await output(scratch, "tsc")).toBe("");
});

test("a text upgrader for browsers is at most 200 KB, minified and gzipped", async () => {
  const project = join(scratch, "browser");
  await install(["@wyrm/ir-core", "@wyrm/ir-text", "@wyrm/auto-upgrade"], project, scratch);
  const contents = `
    import { upgradeModule } from "@wyrm/auto-upgrade";
    import { verifyModule } from "@wyrm/ir-core";
    import { parseModule, printModule } from "@wyrm/ir-text";
    export function upgrade(text) {
      const module = parseModule(text);
      upgradeModule(module);
      return verifyModule(module)[0]?.problem ?? printModule(module);
    }`;
  const outfile = join(project, "upgrader.mjs");
  await build({ stdin: { contents, resolveDir: project }, bundle: true, minify: true, format: "esm", outfile });
  const { upgrade } = await import(outfile);
  expect(upgrade("declare void @f(i8*)")).toContain("declare void @f(ptr)");
  const size = gzipSync(readFileSync(outfile)).length;
  console.log(`A text upgrader for browsers: ${kilobytes(size)}`);
  expect(size).toBeLessThanOrEqual(200_000);
});
