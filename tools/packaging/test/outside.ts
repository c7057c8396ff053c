/** Folders outside the checkout, and the packed packages that are installed into them. */
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";

export const root = join(import.meta.dirname, "../../..");

export const packages = readdirSync(join(root, "packages")).map((name) => {
  const folder = join(root, "packages", name);
  return { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder };
});

/** What npm tells its scripts would point a nested npm back at the checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local_)?prefix/.test(name)),
);

/** What a command prints. It throws, with all the output, if the command fails. */
export async function output(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 28 })).stdout;
  } catch (error) {
    throw new Error(`${error}\n${(error as { stdout: string }).stdout}`);
  }
}

/** A folder that goes when the test file ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-packaging-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const tarballOf = (name: string, scratch: string): string => join(scratch, `${name.split("/")[1]}.tgz`);

export async function packAll(scratch: string): Promise<void> {
  for (const { name, folder } of packages) await output(folder, "pnpm", "pack", "--out", tarballOf(name, scratch));
}

/** Makes a project with these packages. npm finds what they declare, and takes it from the tarballs too. */
export async function install(names: readonly string[], project: string, scratch: string): Promise<void> {
  const specs = (all: readonly string[]) =>
    Object.fromEntries(all.map((name) => [name, `file:${tarballOf(name, scratch)}`]));
  const manifest = { dependencies: specs(names), overrides: specs(packages.map(({ name }) => name)) };
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, "package.json"), JSON.stringify(manifest));
  await output(project, "npm", "install", "--no-audit", "--no-fund");
}
