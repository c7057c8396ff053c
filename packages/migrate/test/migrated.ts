import { expect } from "vitest";
import { type MigrateOptions, migrateFile } from "../src/index.ts";

/** The new text. Migrating that again must change nothing. */
export function migrated(text: string, options?: MigrateOptions): string {
  const { outcome, content, findings } = migrateFile(text, options);
  expect({ outcome, findings: outcome === "refused" ? findings : [] }).toEqual({ outcome: "migrated", findings: [] });
  expect(migrateFile(content, options)).toEqual({ outcome: "current", content, findings: [] });
  return content;
}

/** Checks a migration written as a diff: `-` starts a line of the old text alone, and `+` one of the new. */
export function expectDiff(diff: string, options?: MigrateOptions): void {
  const side = (other: string) =>
    diff
      .split("\n")
      .filter((line) => !line.startsWith(other))
      .map((line) => line.replace(/^[-+ ]/, ""))
      .join("\n");
  expect(migrated(side("+"), options)).toBe(side("-"));
}
