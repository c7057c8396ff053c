import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { staleReports } from "./api.ts";
import { packagesIn, repositoryRoot } from "./workspace.ts";

const { update = false } = parseArgs({ options: { update: { type: "boolean" } } }).values;
const stale = packagesIn(join(repositoryRoot, "packages")).flatMap((owner) => staleReports(owner, update));
for (const file of stale) console.log(`${relative(repositoryRoot, file)} ${update ? "updated" : "is out of date"}`);
if (stale.length === 0) {
  console.log("The API reports are up to date.");
} else if (!update) {
  console.error("If the API should change, run `npm run update-api`, and add a changeset.");
  process.exitCode = 1;
}
