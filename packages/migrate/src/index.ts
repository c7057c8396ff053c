export type { Finding } from "./finding.ts";
export { isMigratable } from "./homes.ts";
export { type MigrateOptions, type Migration, migrateFile } from "./migrate-file.ts";
