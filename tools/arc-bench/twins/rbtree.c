// The nodes that an insertion replaces are listed, and freed when the old tree has been looked at.
#include <stdio.h>
#include <stdlib.h>

typedef struct Node { long red; struct Node *left; long key; struct Node *right; } Node;

static Node *replaced[256];
static int replacedCount;

static Node *replace(Node *old) { return replaced[replacedCount++] = old; }

static Node *node(long red, Node *left, long key, Node *right) {
  Node *made = malloc(sizeof *made);
  *made = (Node){red, left, key, right};
  return made;
}

static int isRed(const Node *tree) { return tree && tree->red == 1; }

static Node *balanceLeft(Node *l, long key, Node *r) {
  if (isRed(l) && isRed(l->left)) {
    Node *a = replace(replace(l)->left);
    return node(1, node(0, a->left, a->key, a->right), l->key, node(0, l->right, key, r));
  }
  if (isRed(l) && isRed(l->right)) {
    Node *b = replace(replace(l)->right);
    return node(1, node(0, l->left, l->key, b->left), b->key, node(0, b->right, key, r));
  }
  return node(0, l, key, r);
}

static Node *balanceRight(Node *l, long key, Node *r) {
  if (isRed(r) && isRed(r->left)) {
    Node *a = replace(replace(r)->left);
    return node(1, node(0, l, key, a->left), a->key, node(0, a->right, r->key, r->right));
  }
  if (isRed(r) && isRed(r->right)) {
    Node *b = replace(replace(r)->right);
    return node(1, node(0, l, key, r->left), r->key, node(0, b->left, b->key, b->right));
  }
  return node(0, l, key, r);
}

static Node *add(Node *tree, long key) {
  if (!tree) return node(1, 0, key, 0);
  replace(tree);
  if (key < tree->key) {
    if (tree->red == 1) return node(1, add(tree->left, key), tree->key, tree->right);
    return balanceLeft(add(tree->left, key), tree->key, tree->right);
  }
  if (tree->red == 1) return node(1, tree->left, tree->key, add(tree->right, key));
  return balanceRight(tree->left, tree->key, add(tree->right, key));
}

static Node *insert(Node *tree, long key) {
  Node *root = replace(add(tree, key));
  return node(0, root->left, root->key, root->right);
}

static int contains(const Node *tree, long key) {
  if (!tree) return 0;
  if (key < tree->key) return contains(tree->left, key);
  return key == tree->key || contains(tree->right, key);
}

static long sum(const Node *tree) { return tree ? sum(tree->left) + tree->key + sum(tree->right) : 0; }

static void dispose(Node *tree) {
  if (tree) dispose(tree->left), dispose(tree->right), free(tree);
}

int main(void) {
  long total = 0, seed = 1;
  for (long round = 0; round < SIZE; round++) {
    Node *tree = 0;
    for (long i = 0; i < 2000; i++) {
      seed = seed * 48271 % 2147483647;
      long key = seed % 8000;
      if (contains(tree, key)) continue;
      Node *next = insert(tree, key);
      if (contains(next, key) && !contains(tree, key)) total++;
      while (replacedCount) free(replaced[--replacedCount]);
      tree = next;
    }
    total += sum(tree);
    dispose(tree);
  }
  printf("%ld\n", total);
}
