/** Folders in which a page's commands run: each stands for the checkout, and for a project that uses the packages. */
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { wyrmCommand } from "@wyrm/testing/commands";
import { expect } from "vitest";
import { root } from "./pages.ts";
import type { Command, Step } from "./steps.ts";

const quoted = (...words: string[]): string => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
const binOf = (folder: string, name: string): string => quoted(join(root, folder, "node_modules/.bin", name));

/** Shell scripts for `node_modules/.bin`. Installing and building, which each npm script starts with, are done already. */
const programs = {
  wyrm: `exec ${quoted(...wyrmCommand())} "$@"`,
  clang: 'exec clang-22 "$@"',
  // tsx needs seconds to load the libraries' sources, so it gets their fresh builds.
  tsx: `[ "$1" = --conditions=@wyrm/source ] && shift; exec ${binOf(".", "tsx")} "$@"`,
  esbuild: `exec ${binOf("tools/manual", "esbuild")} "$@"`,
  pnpm: `[ "$*" = install ] && exit; cd ${quoted(root)} && exec ${binOf(".cache/pnpm", "pnpm")} "$@"`,
  turbo: `case $2 in build | bundle) exit ;; esac; cd ${quoted(root)} && exec ${binOf(".", "turbo")} "$@"`,
};

function furnish(folder: string): void {
  const at = (path: string): string => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    return join(folder, path);
  };
  // The bootstrap script is a copy, since it takes the folder above itself for the checkout.
  const copied = ["package.json", "tools/bootstrap.js"];
  const tools = readdirSync(join(root, "tools")).map((name) => `tools/${name}`);
  const configurations = readdirSync(root).filter((name) => name.startsWith("tsconfig."));
  for (const path of copied) cpSync(join(root, path), at(path));
  for (const path of ["examples", "packages", ".cache/pnpm/node_modules/pnpm", ...tools, ...configurations]) {
    if (!copied.includes(path)) symlinkSync(join(root, path), at(path));
  }
  symlinkSync(join(root, "packages"), at("node_modules/@wyrm"));
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(at(`node_modules/.bin/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
}

function environmentFor(folder: string): NodeJS.ProcessEnv {
  // What npm and vitest tell their children would point nested ones back at this run.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$|VITEST|MAKE)/.test(name));
  return {
    ...Object.fromEntries(inherited),
    PATH: [join(folder, "node_modules/.bin"), process.env.PATH].join(delimiter),
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
}

async function outputOf({ script, input = "" }: Command, cwd: string): Promise<string> {
  const options = { cwd, env: environmentFor(cwd), maxBuffer: 2 ** 28 };
  const running = promisify(execFile)("bash", ["-euo", "pipefail", "-c", `exec 2>&1\n${script}`], options);
  // A script that has ended no longer reads, and its status tells the story.
  running.child.stdin.on("error", () => {}).end(input);
  try {
    return (await running).stdout.trim();
  } catch ({ code, stdout }) {
    throw new Error(`status ${code} from:\n${script}\n\n${stdout.slice(-3000)}`);
  }
}

function compare(printed: string, { lang, text }: Command["stated"]): void {
  const parts = text.split(/\s*\.\.\.\s*/).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  if (lang === "json") expect(JSON.parse(printed)).toEqual(JSON.parse(text));
  else if (parts.length === 1) expect(printed).toBe(text);
  else expect(printed).toMatch(new RegExp(`^${parts.join(".*")}$`, "s"));
}

/** Takes the steps in a new folder, which starts with a copy of the files in `fixtures`. */
export async function runSteps(steps: readonly Step[], fixtures?: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-manual-"));
  try {
    if (fixtures !== undefined) cpSync(fixtures, folder, { recursive: true });
    furnish(folder);
    for (const step of steps) {
      if ("file" in step) {
        writeFileSync(join(folder, step.file), `${step.text}\n`);
      } else {
        const printed = await outputOf(step, folder);
        if (step.stated) compare(printed, step.stated);
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
