/** Grouping and searching. */

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

/** The index of the last item whose key is at most `limit`, in a list sorted by that key; 0 if there is none. */
export function lastAtMost<T>(items: readonly T[], keyOf: (item: T) => number, limit: number): number {
  let low = 0;
  for (let high = items.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]!) <= limit) low = middle;
    else high = middle;
  }
  return low;
}
