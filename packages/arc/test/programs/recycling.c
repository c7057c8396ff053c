#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

#include "rc.h"

enum { COUNT = 100000 };
static const rc_type leaf = {0, 0, 0, 0};
static void *objects[COUNT];
static size_t held;

static void *work(void *unused) {
  for (int i = 0; i < COUNT; i++) objects[i] = rc_alloc(&leaf, 100);
  for (int i = 0; i < COUNT; i++) rc_dealloc(objects[i]);
  held = mallinfo2().uordblks;
  return unused;
}

int main(void) {
  size_t before = mallinfo2().uordblks;
  pthread_t thread;
  pthread_create(&thread, 0, work, 0);
  pthread_join(thread, 0);
  size_t after = mallinfo2().uordblks;
  printf("reused %d, bounded %d, returned %d\n", held > before + 400000, held < before + 700000, after < before + 20000);
}
