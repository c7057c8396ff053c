/** The grammar of `wyrm migrate`. It is apart from the work, which is loaded on demand. */
import { type Command, Option } from "commander";
import { releaseOption } from "../release-option.ts";

export interface MigrateRequest {
  readonly migrate: readonly string[];
  readonly llvm?: number;
  readonly write?: boolean;
  readonly check?: boolean;
  readonly diagnostics: "text" | "json";
}

export function addMigrate(program: Command, diagnostics: Option, onRequest: (request: MigrateRequest) => void): void {
  program
    .command("migrate")
    .description("move sources and tests to opaque pointers, comments and CHECK lines included; prints a diff")
    .argument("<path...>", "files or folders")
    .addOption(releaseOption("apply only the rules up to this release", 15))
    .option("--write", "replace the files instead of printing a diff")
    .addOption(new Option("--check", "change nothing, and exit with 1 if a file would change").conflicts("write"))
    .addOption(diagnostics)
    .action((migrate: string[], flags: Omit<MigrateRequest, "migrate">) => onRequest({ ...flags, migrate }));
}
