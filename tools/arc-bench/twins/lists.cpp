#include <cstdio>
#include <memory>

struct List;
using Ref = std::shared_ptr<List>;
struct List { long head; Ref tail; };

static Ref cons(long head, Ref tail) { return std::make_shared<List>(head, std::move(tail)); }

static Ref range(long from, long to) {
  Ref result;
  for (long i = to - 1; i >= from; i--) result = cons(i, std::move(result));
  return result;
}

static Ref reverse(const Ref &list) {
  Ref result;
  for (Ref at = list; at; at = at->tail) result = cons(at->head, std::move(result));
  return result;
}

static Ref squares(const Ref &list) { return list ? cons(list->head * list->head % 1009, squares(list->tail)) : nullptr; }

static Ref odd(const Ref &list) {
  if (!list) return nullptr;
  return list->head % 2 == 0 ? odd(list->tail) : cons(list->head, odd(list->tail));
}

static long dot(Ref a, Ref b) {
  long total = 0;
  for (; a && b; a = a->tail, b = b->tail) total += a->head * b->head;
  return total;
}

static long indexOf(const Ref &list, long wanted) {
  long index = 0;
  for (Ref at = list; at; at = at->tail, index++)
    if (at->head == wanted) return index;
  return -1;
}

int main() {
  long total = 0;
  for (long round = 0; round < SIZE; round++) {
    Ref numbers = range(round, round + 1000);
    Ref mapped = squares(numbers);
    Ref kept = reverse(odd(mapped));
    total += dot(numbers, mapped) + dot(mapped, kept);
    for (long wanted = 0; wanted < 4; wanted++) total += indexOf(mapped, wanted * 250);
  }
  printf("%ld\n", total);
}
