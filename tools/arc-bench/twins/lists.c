#include <stdio.h>
#include <stdlib.h>

typedef struct List { long head; struct List *tail; } List;

static List *cons(long head, List *tail) {
  List *list = malloc(sizeof *list);
  *list = (List){head, tail};
  return list;
}

static void dispose(List *list) {
  for (List *next; list; list = next) next = list->tail, free(list);
}

static List *range(long from, long to) {
  List *result = 0;
  for (long i = to - 1; i >= from; i--) result = cons(i, result);
  return result;
}

static List *reverse(const List *list) {
  List *result = 0;
  for (; list; list = list->tail) result = cons(list->head, result);
  return result;
}

static List *squares(const List *list) { return list ? cons(list->head * list->head % 1009, squares(list->tail)) : 0; }

static List *odd(const List *list) {
  if (!list) return 0;
  return list->head % 2 == 0 ? odd(list->tail) : cons(list->head, odd(list->tail));
}

static long dot(const List *a, const List *b) {
  long total = 0;
  for (; a && b; a = a->tail, b = b->tail) total += a->head * b->head;
  return total;
}

static long indexOf(const List *list, long wanted) {
  for (long index = 0; list; list = list->tail, index++)
    if (list->head == wanted) return index;
  return -1;
}

int main(void) {
  long total = 0;
  for (long round = 0; round < SIZE; round++) {
    List *numbers = range(round, round + 1000), *mapped = squares(numbers), *odds = odd(mapped), *kept = reverse(odds);
    dispose(odds);
    total += dot(numbers, mapped) + dot(mapped, kept);
    for (long wanted = 0; wanted < 4; wanted++) total += indexOf(mapped, wanted * 250);
    dispose(kept), dispose(mapped), dispose(numbers);
  }
  printf("%ld\n", total);
}
