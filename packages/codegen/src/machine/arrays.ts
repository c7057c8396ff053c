/** Typed arrays that are kept from one function to the next, since making one costs more than compiling a small block. */
type Table = Int32Array<ArrayBuffer> | Uint8Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/** `table` if it has room for `length` entries, or else a longer copy. */
export function grown<T extends Table>(table: T, length: number): T {
  if (length <= table.length) return table;
  const longer = new (table.constructor as new (length: number) => T)(Math.max(length, table.length * 2));
  longer.set(table);
  return longer;
}

/** A table whose first `length` entries are `value`. */
export function filled<T extends Table>(table: T, length: number, value: number): T {
  const result = grown(table, length);
  result.fill(value, 0, length);
  return result;
}
