#include <stdio.h>
#include <stdlib.h>

typedef struct Edge { struct Vertex *target; struct Edge *next; } Edge;
typedef struct Vertex { long weight; Edge *edges; struct Vertex *parent; } Vertex;

static void connect(Vertex *from, Vertex *to) {
  Edge *edge = malloc(sizeof *edge);
  *edge = (Edge){to, from->edges};
  from->edges = edge;
  to->parent = from;
}

static Vertex *grow(long depth, long seed) {
  Vertex *vertex = malloc(sizeof *vertex);
  *vertex = (Vertex){seed % 97};
  if (depth == 0) return vertex;
  for (long i = 0; i < 2 + seed % 3; i++) connect(vertex, grow(depth - 1, (seed * 31 + i) % 10007));
  return vertex;
}

static void dispose(Vertex *vertex, const Vertex *spared) {
  if (vertex == spared) return;
  for (Edge *edge = vertex->edges, *next; edge; edge = next) next = edge->next, dispose(edge->target, spared), free(edge);
  free(vertex);
}

static long weightAbove(const Vertex *vertex) {
  return vertex->parent ? vertex->parent->weight + weightAbove(vertex->parent) : 0;
}

static long weightBelow(const Vertex *vertex) {
  long total = vertex->weight;
  for (Edge *edge = vertex->edges; edge; edge = edge->next) total += weightBelow(edge->target);
  return total;
}

static long score(const Vertex *vertex) {
  long total = weightAbove(vertex) * weightBelow(vertex);
  for (Edge *edge = vertex->edges; edge; edge = edge->next) total += score(edge->target);
  return total;
}

int main(void) {
  long total = 0;
  for (long round = 0; round < SIZE; round++) {
    Vertex *root = grow(6, round), *branch = root->edges->target;
    total += score(root);
    dispose(root, branch);
    branch->parent = 0;
    total += score(branch);
    dispose(branch, 0);
  }
  printf("%ld\n", total);
}
