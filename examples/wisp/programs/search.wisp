// Counts dice throws in a mutable search tree, and visits it in order.
class Node { key: int, var count: int, var left: Node?, var right: Node? }
class Table { var root: Node? }
class Random { var state: int }
class Summary { var keys: int, var commonest: Node? }

fn roll(random: Random, sides: int) -> int {
  random.state = random.state * 48271 % 2147483647;
  return random.state % sides + 1;
}

fn insert(tree: Node?, key: int) -> Node {
  if let node = tree {
    if key < node.key {
      node.left = insert(node.left, key);
    } else {
      node.right = insert(node.right, key);
    }
    return node;
  }
  return Node(key, 1, nil, nil);
}

fn find(table: Table, key: int) -> Node? {
  var next = table.root;
  while let node = next {
    if key == node.key { return node; }
    if key < node.key { next = node.left; } else { next = node.right; }
  }
  return nil;
}

fn tally(table: Table, key: int) {
  if let node = find(table, key) {
    node.count = node.count + 1;
  } else {
    table.root = insert(table.root, key);
  }
}

fn each(tree: Node?, visit: fn(Node)) {
  if let node = tree {
    each(node.left, visit);
    visit(node);
    each(node.right, visit);
  }
}

fn main() {
  let random = Random(1);
  let table = Table(nil);
  for throw in 0..2000 { tally(table, roll(random, 100) + roll(random, 100)); }

  let summary = Summary(0, nil);
  each(table.root, fn(node: Node) {
    summary.keys = summary.keys + 1;
    if summary.commonest == nil || node.count > summary.commonest!.count { summary.commonest = node; }
  });
  print("different sums:", summary.keys);
  print("commonest:", summary.commonest!.key, "seen", summary.commonest!.count, "times");
  print("has 1:", find(table, 1) != nil);
}
