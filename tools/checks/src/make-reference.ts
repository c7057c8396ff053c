/** Writes the API reference, as web pages, from the built declarations of every public entry point. */
import { join } from "node:path";
import { Application } from "typedoc";
import { declarationsOf, packagesIn, repositoryRoot } from "./workspace.ts";

const entryPoints = packagesIn(join(repositoryRoot, "packages"))
  .flatMap(declarationsOf)
  .filter((declarations) => !declarations.endsWith("internal.d.ts"));
const app = await Application.bootstrap({
  name: "Wyrm",
  entryPoints,
  tsconfig: join(import.meta.dirname, "../tsconfig.reference.json"),
  readme: "none",
  disableSources: true,
  skipErrorChecking: true,
  validation: { notExported: false },
});
const project = await app.convert();
if (project === undefined) throw new Error("typedoc could not read the declarations");
for (const module of project.children!) module.name = `@wyrm/${module.name.replace("/dist", "")}`;
await app.generateDocs(project, join(repositoryRoot, "reference"));
if (app.logger.hasErrors() || app.logger.hasWarnings()) process.exitCode = 1;
