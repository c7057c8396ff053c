/** API reports: one for each entry point of a built package, kept under its `api/` folder. */
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { declarationsOf, type Package } from "./workspace.ts";

function extract(folder: string, declarations: string): string {
  const scratch = mkdtempSync(join(tmpdir(), "wyrm-api-"));
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, "package.json"),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: declarations,
      newlineKind: "lf",
      // Without the source condition, siblings resolve to their declarations, as they do for a user.
      compiler: {
        overrideTsconfig: {
          files: [declarations],
          compilerOptions: { target: "es2023", module: "nodenext", strict: true, types: [] },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: "report",
        reportFolder: scratch,
        reportTempFolder: scratch,
        // A type that is reachable from an export is part of the promise, whether or not it has a public name.
        includeForgottenExports: true,
      },
      messages: { compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } } },
    },
  });
  try {
    const { succeeded } = Extractor.invoke(config, {
      localBuild: true,
      messageCallback(message) {
        message.handled = message.logLevel !== ExtractorLogLevel.Error;
      },
    });
    if (!succeeded) throw new Error(`${declarations} does not compile`);
    return readFileSync(join(scratch, "report.api.md"), "utf8");
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function currentReports(owner: Package): Map<string, string> {
  const reportOf = (declarations: string): string =>
    join(owner.folder, "api", `${basename(declarations, ".d.ts")}.api.md`);
  return new Map(
    declarationsOf(owner).map((declarations) => [reportOf(declarations), extract(owner.folder, declarations)]),
  );
}

/** The reports of a package that are missing, out of date or left over. With `update`, it also puts them right. */
export function staleReports(owner: Package, update: boolean): string[] {
  const reports = currentReports(owner);
  const folder = join(owner.folder, "api");
  const files = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const committed = new Map(files.map((file) => [file, readFileSync(file, "utf8")]));
  const stale = [...new Set([...reports.keys(), ...files])].filter((file) => reports.get(file) !== committed.get(file));
  if (update) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    for (const [file, report] of reports) writeFileSync(file, report);
  }
  return stale;
}
