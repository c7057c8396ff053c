// Linked into every timed program. Until a thread has been started, libstdc++ and malloc skip their atomic operations.
#include <pthread.h>

static void *idle(void *nothing) { return nothing; }

__attribute__((constructor)) static void start_a_thread(void) {
  pthread_t thread;
  pthread_create(&thread, 0, idle, 0);
  pthread_join(thread, 0);
}
