/** Throws, with the first line that differs, unless two texts are the same. */
export function expectSame(what: string, expected: string, actual: string): void {
  if (expected === actual) return;
  const wanted = expected.split("\n");
  const found = actual.split("\n");
  let line = 0;
  while (wanted[line] === found[line]) line++;
  throw new Error(`${what} differs at line ${line + 1}\n- ${wanted[line] ?? "(end)"}\n+ ${found[line] ?? "(end)"}`);
}

/** IR without comments, blank lines and the entries of a ThinLTO summary. */
export function codeOf(ir: string): string {
  return ir
    .replace(/("[^"]*")|;.*/g, "$1")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter((line) => line !== "" && !line.startsWith("^"))
    .join("\n");
}
