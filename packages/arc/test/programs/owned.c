#include "rc.h"

int printf(const char *, ...) __attribute__((nothrow));

typedef struct List {
  rc_header header;
  int head;
  struct List *tail;
} List;

static void drop(void *list) { rc_destroy(rc_take(&((List *)list)->tail)); }
static void trace(void *list, rc_visitor *visit, void *context) { visit(((List *)list)->tail, context); }
static const rc_type list_type = {drop, trace, 0, RC_QUIET};

RC_SIG("-o>o") static List *cons(int head, List *tail) {
  List *list = rc_adopt(rc_cast_untyped_to_nonshared(rc_alloc(&list_type, sizeof *list)));
  list->head = head;
  rc_store(list, &list->tail, tail);
  return list;
}

RC_SIG("b>b0") static List *tail_of(List *list) { return rc_load_borrow(list, &list->tail); }

__attribute__((annotate("another tool's"))) RC_SIG("b>-") static int sum(List *list) {
  if (!list) return 0;
  List *tail = tail_of(list);
  int rest = sum(tail);
  rc_end_borrow(tail);
  return list->head + rest;
}

int main(void) {
  List *list = 0;
  for (int i = 1; i <= 100; i++) list = cons(i, list);
  List *other = rc_move(rc_copy(list));
  printf("%d %d\n", sum(other), (int)sizeof(rc_header));
  rc_destroy(other);
#ifndef LEAK
  rc_destroy(list);
#endif
  return 0;
}
