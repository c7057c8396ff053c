/**
 * Sets up a fresh clone with nothing but Node and npm, then runs a command with the project's tools on PATH.
 *
 *   node tools/bootstrap.js [--bundle] [COMMAND ARG...]
 *
 * `--bundle` builds the wyrm command first. The COMMAND `wyrm` runs it, in the folder where npm was started.
 * Set-up reads no input and prints nothing unless it fails, so the command's own streams can be piped.
 */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const pnpmHome = join(root, ".cache/pnpm");
const bin = (folder) => join(folder, "node_modules/.bin");
const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

process.env.PATH = [bin(pnpmHome), bin(root), process.env.PATH].join(delimiter);
process.env.TURBO_TELEMETRY_DISABLED = "1";
process.env.TURBO_NO_UPDATE_NOTIFIER = "1";

/** Runs a command, and ends this process with its status if it fails. */
function run([program, ...args], options) {
  // On Windows, package managers install their commands as batch files.
  const shell = process.platform === "win32" && program !== process.execPath;
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, { cwd: root, shell, ...options });
  if (status === 0) return;
  process.stderr.write(error ? `${error.message}\n` : `${stdout ?? ""}${stderr ?? ""}`);
  process.exit(status ?? (signal ? 128 + constants.signals[signal] : 1));
}

function setUp(command) {
  run(command.split(" "), { stdio: ["ignore", "pipe", "pipe"], maxBuffer: Number.POSITIVE_INFINITY });
}

const { packageManager } = manifest(root);
const pnpm = join(pnpmHome, "node_modules/pnpm");
if (!existsSync(pnpm) || `pnpm@${manifest(pnpm).version}` !== packageManager) {
  setUp(`npm install --prefix .cache/pnpm --no-global --no-save --no-audit ${packageManager}`);
}
setUp("pnpm install");

const command = process.argv.slice(2);
if (command[0] === "--bundle") {
  command.shift();
  setUp("turbo run bundle --filter=@wyrm/driver");
}
if (command[0] === "wyrm") {
  const wyrm = join(root, "packages/driver/bin/wyrm.js");
  run([process.execPath, wyrm, ...command.slice(1)], { stdio: "inherit", cwd: process.env.INIT_CWD ?? "." });
} else if (command.length > 0) {
  run(command, { stdio: "inherit" });
}
