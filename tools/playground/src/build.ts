/** Bundles the page into a folder, and serves such a folder. */
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, context } from "esbuild";

const web = fileURLToPath(new URL("../web", import.meta.url));

const common = {
  absWorkingDir: web,
  bundle: true,
  conditions: ["@wyrm/source"],
  target: "es2023",
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
} satisfies BuildOptions;

/**
 * The worker's code is a string in the page's. A worker that is started from a blob inherits the page's
 * Content-Security-Policy, where one with an address of its own would depend on the server's headers.
 */
export async function buildSite(folder: string): Promise<void> {
  const worker = await build({ ...common, entryPoints: ["worker/main.ts"], write: false });
  const page = await build({
    ...common,
    entryPoints: { index: "index.html", page: "page/main.ts", style: "style.css" },
    outdir: folder,
    loader: { ".html": "copy", ".ll": "text" },
    define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0]!.text) },
  });
  const inputs = Object.keys({ ...worker.metafile.inputs, ...page.metafile.inputs });
  await writeFile(join(folder, "licences.txt"), await licencesOf(inputs));
}

/** Whoever hosts the folder passes on the libraries in it, and must pass on their licences. */
async function licencesOf(inputs: readonly string[]): Promise<string> {
  const texts = new Map([["Wyrm", await readFile(resolve(web, "../../../LICENSE"), "utf8")]]);
  for (const input of inputs) {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input) ?? [];
    if (folder === undefined || texts.has(name!)) continue;
    const file = (await readdir(resolve(web, folder))).find((entry) => /^licen[cs]e/i.test(entry));
    if (file === undefined) throw new Error(`${name} has no licence file`);
    texts.set(name!, await readFile(resolve(web, folder, file), "utf8"));
  }
  return Array.from(texts, ([name, text]) => `==== ${name} ====\n\n${text}`).join("\n");
}

export interface Server {
  readonly url: string;
  readonly close: () => Promise<void>;
}

/** Port 0 is any free one. Without a port, it is the first free one from 8000. */
export async function serveSite(folder: string, port?: number): Promise<Server> {
  const server = await context({ logLevel: "silent" });
  try {
    const address = await server.serve({ servedir: folder, host: "127.0.0.1", port });
    return { url: `http://127.0.0.1:${address.port}/`, close: () => server.dispose() };
  } catch (error) {
    await server.dispose();
    throw error;
  }
}
