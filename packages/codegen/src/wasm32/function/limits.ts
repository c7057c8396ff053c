/** What engines accept. The JavaScript API of WebAssembly sets all of these but the length of a table, which is V8's. */
export const MAX_PARAMETERS = 1000;
export const MAX_LOCALS = 50_000;
export const MAX_BODY_BYTES = 7_654_321;
/** The entries of one `br_table`. */
export const MAX_TABLE_LENGTH = 65_520;
