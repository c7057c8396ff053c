import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { wholeNumber } from "@wyrm/testing/arguments";
import { Option, program } from "commander";
import { buildSite, serveSite } from "./build.ts";

const { port, outDir } = program
  .name("npm run playground --")
  .description("Builds the playground and serves it on 127.0.0.1.")
  .option("--port <number>", "listen here (default: the first free port from 8000)", wholeNumber)
  .addOption(new Option("--out-dir <folder>", "only build, into this folder").conflicts("port"))
  .parse()
  .opts<{ port?: number; outDir?: string }>();

try {
  if (outDir === undefined) {
    const folder = fileURLToPath(new URL("../dist", import.meta.url));
    await buildSite(folder);
    console.log(`The playground is at ${(await serveSite(folder, port)).url} until you press Ctrl+C.`);
  } else {
    // npm runs scripts in the top folder, wherever it was started.
    const folder = resolve(process.env.INIT_CWD ?? ".", outDir);
    await buildSite(folder);
    console.log(`The playground is in ${folder}.`);
  }
} catch (error) {
  program.error(`error: ${(error as Error).message}`);
}
