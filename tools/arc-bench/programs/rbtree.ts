/** Inserts into a persistent red-black tree, and after each insertion looks in both the old tree and the new. */
import { create, print } from "./prelude.ts";

interface Node {
  red: number;
  left: Node | null;
  key: number;
  right: Node | null;
}

function node(red: number, left: Node | null, key: number, right: Node | null): Node {
  return create<Node>({ red: red, left: left, key: key, right: right });
}

function isRed(tree: Node | null): boolean {
  return tree !== null && tree.red === 1;
}

function balanceLeft(l: Node, key: number, r: Node | null): Node {
  if (isRed(l) && isRed(l.left)) {
    const a = l.left!;
    return node(1, node(0, a.left, a.key, a.right), l.key, node(0, l.right, key, r));
  }
  if (isRed(l) && isRed(l.right)) {
    const b = l.right!;
    return node(1, node(0, l.left, l.key, b.left), b.key, node(0, b.right, key, r));
  }
  return node(0, l, key, r);
}

function balanceRight(l: Node | null, key: number, r: Node): Node {
  if (isRed(r) && isRed(r.left)) {
    const a = r.left!;
    return node(1, node(0, l, key, a.left), a.key, node(0, a.right, r.key, r.right));
  }
  if (isRed(r) && isRed(r.right)) {
    const b = r.right!;
    return node(1, node(0, l, key, r.left), r.key, node(0, b.left, b.key, b.right));
  }
  return node(0, l, key, r);
}

function add(tree: Node | null, key: number): Node {
  if (tree === null) return node(1, null, key, null);
  if (key < tree.key) {
    if (tree.red === 1) return node(1, add(tree.left, key), tree.key, tree.right);
    return balanceLeft(add(tree.left, key), tree.key, tree.right);
  }
  if (tree.red === 1) return node(1, tree.left, tree.key, add(tree.right, key));
  return balanceRight(tree.left, tree.key, add(tree.right, key));
}

function insert(tree: Node | null, key: number): Node {
  const root = add(tree, key);
  return node(0, root.left, root.key, root.right);
}

function contains(tree: Node | null, key: number): boolean {
  if (tree === null) return false;
  if (key < tree.key) return contains(tree.left, key);
  return key === tree.key || contains(tree.right, key);
}

function sum(tree: Node | null): number {
  if (tree === null) return 0;
  return sum(tree.left) + tree.key + sum(tree.right);
}

export function run(size: number): void {
  let total = 0;
  let seed = 1;
  for (let round = 0; round < size; round += 1) {
    let tree: Node | null = null;
    for (let i = 0; i < 2000; i += 1) {
      seed = (seed * 48271) % 2147483647;
      const key = seed % 8000;
      if (!contains(tree, key)) {
        const next = insert(tree, key);
        if (contains(next, key) && !contains(tree, key)) total += 1;
        tree = next;
      }
    }
    total += sum(tree);
  }
  print(total);
}
