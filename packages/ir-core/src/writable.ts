/** Lets Wyrm's own packages assign the fields that users may only read. */
export function writable<T extends object>(object: T): { -readonly [Key in keyof T]: T[Key] } {
  return object;
}
