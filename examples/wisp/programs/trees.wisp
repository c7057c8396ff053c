// Builds and walks complete binary trees, beside one that lives throughout.
class Tree { left: Tree?, right: Tree? }

fn grow(depth: int) -> Tree {
  if depth == 0 { return Tree(nil, nil); }
  return Tree(grow(depth - 1), grow(depth - 1));
}

fn size(tree: Tree?) -> int {
  if let node = tree { return 1 + size(node.left) + size(node.right); }
  return 0;
}

fn main() {
  let old = grow(10);
  for depth in 4..9 {
    var nodes = 0;
    for round in 0..20 { nodes = nodes + size(grow(depth)); }
    print("20 trees of depth", depth, "have", nodes, "nodes");
  }
  print("the old tree has", size(old));
}
