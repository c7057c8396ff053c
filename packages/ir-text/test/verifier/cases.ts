/**
 * Each file in cases/ holds small modules that start with `; case: NAME`. What comes before the first is added to all
 * of them. A comment `; ^ error: ...` or `; ^ debug info: ...` is a fault of the line above; a case with none is valid.
 */
import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("cases/", import.meta.url);

export const caseFiles = readdirSync(folder).map((file) => {
  const [shared, ...bodies] = `\n${readFileSync(new URL(file, folder), "utf8")}`.split(/^; case: /m);
  const cases = bodies.map((body) => ({ name: body.slice(0, body.indexOf("\n")), text: `; ${body}${shared}` }));
  return { file, cases };
});
