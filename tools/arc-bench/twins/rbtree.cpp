#include <cstdio>
#include <memory>

struct Node;
using Ref = std::shared_ptr<Node>;
struct Node { long red; Ref left; long key; Ref right; };

static Ref node(long red, Ref left, long key, Ref right) { return std::make_shared<Node>(red, std::move(left), key, std::move(right)); }

static bool isRed(const Ref &tree) { return tree && tree->red == 1; }

static Ref balanceLeft(Ref l, long key, const Ref &r) {
  if (isRed(l) && isRed(l->left)) {
    const Ref &a = l->left;
    return node(1, node(0, a->left, a->key, a->right), l->key, node(0, l->right, key, r));
  }
  if (isRed(l) && isRed(l->right)) {
    const Ref &b = l->right;
    return node(1, node(0, l->left, l->key, b->left), b->key, node(0, b->right, key, r));
  }
  return node(0, std::move(l), key, r);
}

static Ref balanceRight(const Ref &l, long key, Ref r) {
  if (isRed(r) && isRed(r->left)) {
    const Ref &a = r->left;
    return node(1, node(0, l, key, a->left), a->key, node(0, a->right, r->key, r->right));
  }
  if (isRed(r) && isRed(r->right)) {
    const Ref &b = r->right;
    return node(1, node(0, l, key, r->left), r->key, node(0, b->left, b->key, b->right));
  }
  return node(0, l, key, std::move(r));
}

static Ref add(const Ref &tree, long key) {
  if (!tree) return node(1, nullptr, key, nullptr);
  if (key < tree->key) {
    if (tree->red == 1) return node(1, add(tree->left, key), tree->key, tree->right);
    return balanceLeft(add(tree->left, key), tree->key, tree->right);
  }
  if (tree->red == 1) return node(1, tree->left, tree->key, add(tree->right, key));
  return balanceRight(tree->left, tree->key, add(tree->right, key));
}

static Ref insert(const Ref &tree, long key) {
  Ref root = add(tree, key);
  return node(0, root->left, root->key, root->right);
}

static bool contains(const Ref &tree, long key) {
  if (!tree) return false;
  if (key < tree->key) return contains(tree->left, key);
  return key == tree->key || contains(tree->right, key);
}

static long sum(const Ref &tree) { return tree ? sum(tree->left) + tree->key + sum(tree->right) : 0; }

int main() {
  long total = 0, seed = 1;
  for (long round = 0; round < SIZE; round++) {
    Ref tree;
    for (long i = 0; i < 2000; i++) {
      seed = seed * 48271 % 2147483647;
      long key = seed % 8000;
      if (contains(tree, key)) continue;
      Ref next = insert(tree, key);
      if (contains(next, key) && !contains(tree, key)) total++;
      tree = std::move(next);
    }
    total += sum(tree);
  }
  printf("%ld\n", total);
}
