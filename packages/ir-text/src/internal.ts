/** What `@wyrm/migrate` needs beyond the public API. */
export type { SpanListener, StatementKind } from "./reader/listener.ts";
export { parseWithListener } from "./reader/parse-module.ts";
