export { uniqueLocalNames } from "./local-names.ts";
