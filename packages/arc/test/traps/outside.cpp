// What the traps call, and a main that runs the one whose index it is given.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" {
void acquire(void *) __asm__("rc.nonshared_acquire");
void release(void *) __asm__("rc.nonshared_release");
extern void (*const programs[])();

void say(long number) { printf("%ld ", number), fflush(stdout); }
long opaque(long number) { return number; }
void sink(void *object) { release(object); }
void retain_for_me(void *object) { acquire(object); }
void throw_if(long condition) {
  if (condition) throw 1;
}

static pthread_t thread;
static int *flag;

void join() { pthread_join(thread, nullptr); }

void use_in_a_thread(void *object) {
  pthread_create(&thread, nullptr, [](void *p) -> void * { return acquire(p), release(p), nullptr; }, object);
  join();
}

// Another thread waits for the flag to be 1, releases the object and sets the flag to 2.
void release_when_set(void *object, int *done) {
  flag = done;
  auto body = [](void *p) -> void * {
    while (__atomic_load_n(flag, __ATOMIC_SEQ_CST) != 1) sched_yield();
    release(p);
    __atomic_store_n(flag, 2, __ATOMIC_SEQ_CST);
    return nullptr;
  };
  pthread_create(&thread, nullptr, body, object);
}
}

int main(int, char **arguments) { programs[atoi(arguments[1])](); }
