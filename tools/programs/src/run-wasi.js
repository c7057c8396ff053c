import { closeSync, openSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";
import { parentPort } from "node:worker_threads";

// Node 20 can crash when it collects garbage during a fast call of a WASI function.
setFlagsFromString("--no-turbo-fast-api-calls");

/** Gives the exit status. `args` starts with the program's file: without that list, wasi-libc ends before `main`. */
function run(args, options) {
  const wasi = new WASI({ version: "preview1", args, returnOnExit: true, ...options });
  const module = new WebAssembly.Module(readFileSync(args[0]));
  return wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));
}

if (parentPort === null) {
  const start = process.cpuUsage();
  const isTimed = process.argv[2] === "--timed";
  process.exitCode = run(process.argv.slice(isTimed ? 3 : 2), { preopens: { "/usr/share": "/usr/share" } });
  const { user, system } = process.cpuUsage(start);
  if (isTimed) console.log(`elapsed ${(user + system) / 1000}`);
}

parentPort?.on("message", ({ program, output }) => {
  const stdout = openSync(output, "w");
  try {
    const status = run([program], { stdout });
    parentPort.postMessage(status === 0 ? null : `status ${status}`);
  } catch (error) {
    parentPort.postMessage(String(error));
  } finally {
    closeSync(stdout);
  }
});
