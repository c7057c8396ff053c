/** Builds and walks many short-lived binary trees beside a long-lived one. */
import { create, print } from "./prelude.ts";

interface Tree {
  left: Tree | null;
  right: Tree | null;
}

function build(depth: number): Tree {
  if (depth === 0) return create<Tree>({ left: null, right: null });
  const left = build(depth - 1);
  const right = build(depth - 1);
  return create<Tree>({ left: left, right: right });
}

function count(tree: Tree): number {
  if (tree.left === null) return 1;
  return 1 + count(tree.left) + count(tree.right!);
}

export function run(size: number): void {
  const lasting = build(12);
  for (let depth = 4; depth <= 12; depth += 4) {
    let total = 0;
    for (let round = 0; round < size << (12 - depth); round += 1) total += count(build(depth));
    print(total);
  }
  print(count(lasting));
}
