/** The documented commands that cannot run as written. */

interface Exception {
  readonly command: RegExp;
  /** A file, and the text in it that does the same job. Null if nothing does. */
  readonly coveredBy: readonly [path: string, text: string] | null;
  /** What runs in its place in a block, as for `String.replace`. By default nothing does. */
  readonly instead?: string;
}

export const exceptions: readonly Exception[] = [
  // This is CI's longest step. A dry run still checks the filter.
  { command: /^npm test(?: --( .*))?$/, coveredBy: [".ci/run", "npm test"], instead: "npm test -- --dry$1" },

  // These reach the registry.
  { command: /^npm install( @wyrm\/\S+)+$/, coveredBy: ["tools/packaging/test/tarballs.test.ts", "npm install "] },
  { command: /^npm run changeset -- publish$/, coveredBy: null },

  // These change tracked files.
  {
    command: /^(npm run pnpm .* test manual) --update$/,
    coveredBy: ["packages/auto-upgrade/test/manual.test.ts", "toMatchFileSnapshot"],
    instead: "$1",
  },
  { command: /^npm run format$/, coveredBy: [".ci/run", "npm run -s lint"] },
  { command: /^npm run update-api$/, coveredBy: ["tools/checks/test/api.test.ts", "stale(true)"] },
  {
    command: /^npm run changeset -- version$/,
    coveredBy: ["tools/packaging/test/independence.test.ts", '"changeset", "version"'],
  },

  // This asks questions.
  { command: /^npm run changeset$/, coveredBy: null },
];

/** A line of a block as the test runs it. */
export function runnable(line: string): string {
  const bare = line.replace(/\s+# .*/, "");
  const exception = exceptions.find(({ command }) => command.test(bare));
  return exception ? bare.replace(exception.command, exception.instead ?? ":") : line;
}
