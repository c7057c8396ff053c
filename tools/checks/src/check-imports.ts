import { importProblems } from "./imports.ts";
import { repositoryRoot } from "./workspace.ts";

const problems = importProblems(repositoryRoot);
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
else console.log("Every import is allowed.");
