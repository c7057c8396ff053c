#include <stdio.h>
#include <stdlib.h>

typedef struct Tree { struct Tree *left, *right; } Tree;

static Tree *build(long depth) {
  Tree *left = depth ? build(depth - 1) : 0;
  Tree *right = depth ? build(depth - 1) : 0;
  Tree *tree = malloc(sizeof *tree);
  *tree = (Tree){left, right};
  return tree;
}

static long count(const Tree *tree) { return tree->left ? 1 + count(tree->left) + count(tree->right) : 1; }

static void dispose(Tree *tree) {
  if (tree->left) dispose(tree->left), dispose(tree->right);
  free(tree);
}

int main(void) {
  Tree *lasting = build(12);
  for (long depth = 4; depth <= 12; depth += 4) {
    long total = 0;
    for (long round = 0; round < SIZE << (12 - depth); round++) {
      Tree *tree = build(depth);
      total += count(tree);
      dispose(tree);
    }
    printf("%ld\n", total);
  }
  printf("%ld\n", count(lasting));
  dispose(lasting);
}
