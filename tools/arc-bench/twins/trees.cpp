#include <cstdio>
#include <memory>

struct Tree;
using Ref = std::shared_ptr<Tree>;
struct Tree { Ref left, right; };

static Ref build(long depth) {
  if (depth == 0) return std::make_shared<Tree>();
  Ref left = build(depth - 1);
  Ref right = build(depth - 1);
  return std::make_shared<Tree>(std::move(left), std::move(right));
}

static long count(const Ref &tree) {
  if (!tree->left) return 1;
  return 1 + count(tree->left) + count(tree->right);
}

int main() {
  Ref lasting = build(12);
  for (long depth = 4; depth <= 12; depth += 4) {
    long total = 0;
    for (long round = 0; round < SIZE << (12 - depth); round++) total += count(build(depth));
    printf("%ld\n", total);
  }
  printf("%ld\n", count(lasting));
}
