import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const repositoryRoot = join(import.meta.dirname, "../../..");

export interface Manifest {
  readonly exports?: Record<string, string | { readonly import?: string }>;
  readonly dependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
  readonly optionalDependencies?: Record<string, string>;
}

export interface Package {
  /** The folder's own name, such as `ir-core`. */
  readonly name: string;
  readonly folder: string;
  readonly manifest: Manifest;
}

/** The packages directly under `parent`. */
export function packagesIn(parent: string): Package[] {
  return readdirSync(parent).flatMap((name) => {
    const folder = join(parent, name);
    const file = join(folder, "package.json");
    return existsSync(file) ? { name, folder, manifest: JSON.parse(readFileSync(file, "utf8")) } : [];
  });
}

/** The paths of a package's built declarations: one for each entry point. */
export function declarationsOf({ folder, manifest }: Package): string[] {
  return Object.values(manifest.exports ?? {}).flatMap((conditions) =>
    typeof conditions === "string" || conditions.import === undefined
      ? []
      : join(folder, conditions.import.replace(/\.js$/, ".d.ts")),
  );
}
