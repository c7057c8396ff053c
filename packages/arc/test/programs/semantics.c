// Each scenario exercises one promise of the runtime. The first argument picks it.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rc.h"

typedef struct Node {
  rc_header header;
  long id;
  struct Node *left, *right, *weak;
} Node;

static void drop_fields(void *object) {
  Node *node = object;
  rc_nonshared_release(node->left);
  rc_nonshared_release(node->right);
  rc_weak_release(node->weak);
}

static void drop_loudly(void *object) {
  printf("drop %ld\n", ((Node *)object)->id);
  drop_fields(object);
}

static void trace(void *object, rc_visitor *visit, void *context) {
  Node *node = object;
  visit(node->left, context);
  visit(node->right, context);
  visit(node->weak, context);
}

static void free_loudly(void *object) {
  printf("free %ld\n", ((Node *)object)->id);
  rc_dealloc(object);
}

static const rc_type loud = {drop_loudly, trace, free_loudly, 0};
static const rc_type silent = {drop_fields, trace, 0, 0};
static const rc_type quiet = {drop_fields, trace, 0, RC_QUIET};
static const rc_type leaf = {0, 0, 0, 0};

static Node *make(const rc_type *type, long id, Node *left, Node *right) {
  Node *node = rc_cast_untyped_to_nonshared(rc_alloc(type, sizeof *node));
  node->id = id;
  node->left = left;
  node->right = right;
  return node;
}

static int marked(Node *node) { return (uintptr_t)node->header.type & 1; }

static void order(void) {
  Node *kept = make(&loud, 3, 0, 0);
  rc_shared_acquire(kept);
  rc_nonshared_release(make(&loud, 1, make(&loud, 2, kept, 0), make(&loud, 4, 0, 0)));
  printf("kept %ld\n", kept->id);
  rc_shared_release(kept);
}

static void weak(void) {
  for (int shares = 0; shares < 2; shares++) {
    Node *node = make(&loud, shares, 0, 0);
    if (shares) rc_cast_to_shared_irreversible(node);
    rc_weak_acquire(node);
    printf("lock %d\n", rc_weak_lock(node) == node);
    rc_nonshared_release(node);
    rc_nonshared_release(node);
    printf("lock %d\n", rc_weak_lock(node) == node);
    rc_weak_release(node);
  }
}

static void nulls(void) {
  rc_dealloc(0), rc_nonshared_acquire(0), rc_nonshared_release(0), rc_shared_acquire(0), rc_shared_release(0);
  rc_link(0, 0), rc_weak_acquire(0), rc_weak_release(0);
  printf("%d\n", !rc_cast_untyped_to_nonshared(0) && !rc_cast_to_shared_irreversible(0) && !rc_weak_lock(0));
}

static void marking(void) {
  // A comb, whose teeth overflow the work list's first buffer.
  Node *comb = 0, *behind = make(&silent, 0, 0, 0), *dead = make(&silent, 0, behind, 0);
  for (int i = 0; i < 100000; i++) comb = make(&quiet, i, make(&quiet, i, 0, 0), comb);
  Node *root = make(&silent, 0, comb, 0), *late = make(&silent, 0, make(&silent, 0, 0, 0), 0);
  rc_nonshared_acquire(behind);
  rc_weak_acquire(root->weak = dead);
  rc_nonshared_release(dead);
  rc_link(root, late);
  rc_cast_to_shared_irreversible(root);
  int count = 0;
  for (Node *at = comb; at; at = at->right) count += marked(at) + marked(at->left);
  printf("%d dead %d behind %d late %d\n", count, marked(dead), marked(behind), marked(late));
  rc_link(root, late);
  root->right = late;
  printf("late %d\n", marked(late->left));
  rc_nonshared_release(root);
  rc_nonshared_release(behind);
}

static void *drop_chain(void *unused) {
  Node *list = 0;
  for (int i = 0; i < 1000000; i++) list = make(&quiet, i, list, 0);
  rc_nonshared_release(list);
  return unused;
}

static void chain(void) {
  pthread_attr_t small;
  pthread_t thread;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 * 1024);
  pthread_create(&thread, &small, drop_chain, 0);
  pthread_join(thread, 0);
  puts("dropped");
}

static void storage(void) {
  int faults = 0;
  for (int round = 0; round < 3; round++) {
    for (int size = 0; size < 600; size++) {
      unsigned char *bytes = rc_alloc(&leaf, size);
      faults += (uintptr_t)bytes % 16 != 0 || ((rc_header *)bytes)->type != &leaf;
      for (int i = 0; i < size; i++) faults += (i < 8 || i >= 16) && bytes[i] != 0;
      if (size > 16) memset(bytes + 16, 0xff, size - 16);
      if (round == 1) rc_dealloc(bytes);
      else rc_nonshared_release(rc_cast_untyped_to_nonshared(bytes));
    }
  }
  printf("faults %d\n", faults);
}

static void *hammer(void *object) {
  for (int i = 0; i < 2000; i++) {
    rc_nonshared_acquire(object);
    rc_weak_acquire(object);
    rc_shared_release(rc_weak_lock(object));
    rc_weak_release(object);
    rc_nonshared_release(make(&quiet, 0, make(&quiet, 0, 0, 0), 0));
    rc_nonshared_release(object);
  }
  rc_nonshared_release(object);
  return 0;
}

static void hammer_on(Node *node) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) rc_nonshared_acquire(node);
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, hammer, node);
  rc_nonshared_release(node);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
}

static void threads(void) { hammer_on(rc_cast_to_shared_irreversible(make(&loud, 7, 0, 0))); }

static void race(void) { hammer_on(make(&silent, 7, 0, 0)); }

static void stale(void) {
  Node *node = make(&silent, 1, 0, 0);
  rc_nonshared_release(node);
  rc_nonshared_acquire(node);
}

static void dead(void) {
  Node *node = make(&silent, 1, 0, 0);
  rc_weak_acquire(node);
  rc_nonshared_release(node);
  rc_nonshared_release(node);
}

static void weak_to_quiet(void) { rc_weak_acquire(make(&quiet, 1, 0, 0)); }

static void leak(void) {
  rc_shared_acquire(make(&silent, 1, make(&silent, 2, 0, 0), 0));
  rc_nonshared_release(make(&silent, 3, make(&silent, 4, 0, 0), 0));
}

static void overflow(void) {
  Node *node = make(&silent, 1, 0, 0);
  node->header.strong = 0x7ffffffe;
  rc_nonshared_acquire(node);
  puts("at the limit");
  fflush(stdout);
  rc_nonshared_acquire(node);
}

static void huge(void) { rc_alloc(&leaf, -1); }

int main(int count, char **arguments) {
#define SCENARIO(name) if (!strcmp(arguments[1], #name)) return name(), 0;
  SCENARIO(order) SCENARIO(weak) SCENARIO(nulls) SCENARIO(marking) SCENARIO(chain) SCENARIO(storage) SCENARIO(threads)
  SCENARIO(race) SCENARIO(stale) SCENARIO(dead) SCENARIO(weak_to_quiet) SCENARIO(leak) SCENARIO(overflow) SCENARIO(huge)
  return 2;
}
