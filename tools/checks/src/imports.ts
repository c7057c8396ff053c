/** The rules for who may import what. */
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import ts from "typescript";
import { type Manifest, type Package, packagesIn } from "./workspace.ts";

/** The packages that each package's sources may import. */
const mayImport: Record<string, readonly string[] | "all"> = {
  "ir-core": [],
  "ir-text": ["ir-core"],
  bitcode: ["ir-core"],
  "auto-upgrade": ["ir-core"],
  analyses: ["ir-core"],
  transforms: ["ir-core", "analyses"],
  arc: ["ir-core", "analyses", "transforms"],
  gc: ["ir-core", "analyses", "transforms"],
  codegen: ["ir-core", "analyses", "transforms"],
  downgrade: ["ir-core", "analyses"],
  migrate: ["ir-core", "ir-text", "auto-upgrade"],
  driver: "all",
};

const isInside = (folder: string, path: string): boolean => `${path}${sep}`.startsWith(`${folder}${sep}`);
const isPath = (specifier: string): boolean => specifier.startsWith(".") || isAbsolute(specifier);
const packageOf = (specifier: string): string => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

function runtimeDependencies({ dependencies, peerDependencies, optionalDependencies }: Manifest): string[] {
  return Object.keys({ ...dependencies, ...peerDependencies, ...optionalDependencies });
}

function layerProblem({ name }: Package, dependency: string): string | undefined {
  const allowed = mayImport[name] ?? [];
  const sibling = dependency.match(/^@wyrm\/(.*)/)?.[1];
  const permitted = sibling ? allowed === "all" || allowed.includes(sibling) : name !== "ir-core";
  return permitted ? undefined : `${name} may not depend on ${dependency}`;
}

/** The rules for a published package's sources, which are stricter than those for tests and tools. */
function sourceProblem(owner: Package, file: string, specifier: string): string | undefined {
  const inCommand = (path: string): boolean => owner.name === "driver" && isInside(join(owner.folder, "src/cli"), path);
  // The command runs on Node and is bundled with all it imports, so it needs no run-time dependency.
  if (inCommand(file)) return undefined;
  if (isPath(specifier)) {
    const target = resolve(dirname(file), specifier);
    if (inCommand(target)) return "code that runs in a browser may not import the command";
    const shipped = isInside(join(owner.folder, "src"), target) || target === join(owner.folder, "package.json");
    return shipped ? undefined : "sources may not import from outside src";
  }
  if (specifier.startsWith("node:") || isBuiltin(specifier))
    return "only the driver's src/cli may import Node's modules";
  const dependency = packageOf(specifier);
  const declared = runtimeDependencies(owner.manifest).includes(dependency);
  return layerProblem(owner, dependency) ?? (declared ? undefined : `${dependency} is not a run-time dependency`);
}

function pathProblem(owner: Package, file: string, specifier: string): string | undefined {
  const leaves = isPath(specifier) && !isInside(owner.folder, resolve(dirname(file), specifier));
  return leaves ? "import another package by its name, not by a path" : undefined;
}

function* importsOf({ folder }: Package): Generator<{ file: string; line: number; specifier: string }> {
  const extensions = [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"];
  for (const found of ts.sys.readDirectory(folder, extensions, ["dist", "dist-cli"], ["**/*"])) {
    const file = resolve(found);
    const text = readFileSync(file, "utf8");
    for (const { fileName, pos } of ts.preProcessFile(text, true, true).importedFiles) {
      yield { file, line: text.slice(0, pos).split("\n").length, specifier: fileName };
    }
  }
}

/** Every breach of the rules in the workspace at `root`, as `file:line: problem`. */
export function importProblems(root: string): string[] {
  const problems: string[] = [];
  const published = packagesIn(join(root, "packages"));
  for (const owner of published) {
    const manifest = relative(root, join(owner.folder, "package.json"));
    if (!(owner.name in mayImport)) problems.push(`${manifest}: add ${owner.name} to tools/checks/src/imports.ts`);
    for (const dependency of runtimeDependencies(owner.manifest)) {
      const problem = layerProblem(owner, dependency);
      if (problem) problems.push(`${manifest}: ${problem}`);
    }
  }
  for (const owner of [...published, ...packagesIn(join(root, "tools"))]) {
    for (const { file, line, specifier } of importsOf(owner)) {
      const isSource = published.includes(owner) && isInside(join(owner.folder, "src"), file);
      const problem = pathProblem(owner, file, specifier) ?? (isSource && sourceProblem(owner, file, specifier));
      if (problem) problems.push(`${relative(root, file)}:${line}: "${specifier}": ${problem}`);
    }
  }
  return problems;
}
