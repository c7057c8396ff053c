/** Maps, filters, reverses, zips and searches immutable lists. */
import { create, print } from "./prelude.ts";

interface List {
  head: number;
  tail: List | null;
}

function cons(head: number, tail: List | null): List {
  return create<List>({ head: head, tail: tail });
}

function range(from: number, to: number): List | null {
  let result: List | null = null;
  for (let i = to - 1; i >= from; i -= 1) result = cons(i, result);
  return result;
}

function reverse(list: List | null): List | null {
  let result: List | null = null;
  for (let at = list; at !== null; at = at.tail) result = cons(at.head, result);
  return result;
}

function squares(list: List | null): List | null {
  if (list === null) return null;
  return cons((list.head * list.head) % 1009, squares(list.tail));
}

function odd(list: List | null): List | null {
  if (list === null) return null;
  if (list.head % 2 === 0) return odd(list.tail);
  return cons(list.head, odd(list.tail));
}

function dot(a: List | null, b: List | null): number {
  let total = 0;
  while (a !== null && b !== null) {
    total += a.head * b.head;
    a = a.tail;
    b = b.tail;
  }
  return total;
}

function indexOf(list: List | null, wanted: number): number {
  let index = 0;
  for (let at = list; at !== null; at = at.tail) {
    if (at.head === wanted) return index;
    index += 1;
  }
  return -1;
}

export function run(size: number): void {
  let total = 0;
  for (let round = 0; round < size; round += 1) {
    const numbers = range(round, round + 1000);
    const mapped = squares(numbers);
    const kept = reverse(odd(mapped));
    total += dot(numbers, mapped) + dot(mapped, kept);
    for (let wanted = 0; wanted < 4; wanted += 1) total += indexOf(mapped, wanted * 250);
  }
  print(total);
}
