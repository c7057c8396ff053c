#include <cstdio>
#include <memory>

struct Vertex;
using Ref = std::shared_ptr<Vertex>;
struct Edge { Ref target; std::shared_ptr<Edge> next; };
struct Vertex { long weight; std::shared_ptr<Edge> edges; std::weak_ptr<Vertex> parent; };

static void connect(const Ref &from, Ref to) {
  to->parent = from;
  from->edges = std::make_shared<Edge>(std::move(to), std::move(from->edges));
}

static Ref grow(long depth, long seed) {
  Ref vertex = std::make_shared<Vertex>(seed % 97);
  if (depth == 0) return vertex;
  for (long i = 0; i < 2 + seed % 3; i++) connect(vertex, grow(depth - 1, (seed * 31 + i) % 10007));
  return vertex;
}

static long weightAbove(const Ref &vertex) {
  Ref parent = vertex->parent.lock();
  return parent ? parent->weight + weightAbove(parent) : 0;
}

static long weightBelow(const Ref &vertex) {
  long total = vertex->weight;
  for (auto edge = vertex->edges; edge; edge = edge->next) total += weightBelow(edge->target);
  return total;
}

static long score(const Ref &vertex) {
  long total = weightAbove(vertex) * weightBelow(vertex);
  for (auto edge = vertex->edges; edge; edge = edge->next) total += score(edge->target);
  return total;
}

int main() {
  long total = 0;
  for (long round = 0; round < SIZE; round++) {
    Ref root = grow(6, round);
    total += score(root);
    root = Ref(root->edges->target);
    total += score(root);
  }
  printf("%ld\n", total);
}
