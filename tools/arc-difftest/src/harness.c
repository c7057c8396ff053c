// What the generated programs call, and a main that runs them: harness FIRST runs those of the table from that index.
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unwind.h>

// Each program runs this often, taking other branches each time.
#define ROUNDS 6

extern const struct { int64_t seed; void (*run)(void); } programs[];
// Only the checking runtime has it.
int64_t __rc_live_objects(void) __attribute__((weak));

struct thread {
  pthread_t handle;
  void (*routine)(void *);
  void *argument;
  // A thread that runs beside another sums up what it would print.
  bool prints;
  uint64_t sum, choices, serial;
};

static struct thread first_thread = {.prints = true};
static _Thread_local struct thread *self = &first_thread;

static uint32_t below(uint32_t limit) {
  self->choices = self->choices * 6364136223846793005u + 1442695040888963407u;
  return (self->choices >> 33) % limit;
}

bool flip(void) { return below(2); }
int32_t few(void) { return below(4); }
int64_t serial(void) { return ++self->serial; }
void relax(void) { sched_yield(); }
void copy_word(void **to, void **from) { *to = *from; }

void print(int64_t number) {
  if (self->prints) printf(" %lld", (long long)number);
  else self->sum = self->sum * 31 + number;
}

void show(const int64_t *object) { print(object ? object[2] : 0); }
void dropped(const int64_t *object) { print(-object[2]); }

void maybe_throw(void) {
  static _Thread_local struct _Unwind_Exception exception;
  if (below(3) != 0) return;
  _Unwind_RaiseException(&exception);
  abort();
}

static void *start(void *thread) {
  self = thread;
  self->routine(self->argument);
  return NULL;
}

struct thread *spawn(void (*routine)(void *), void *argument, bool prints) {
  struct thread *thread = malloc(sizeof *thread);
  *thread = (struct thread){.routine = routine, .argument = argument, .prints = prints};
  thread->choices = below(1u << 30);
  thread->serial = 1000 * serial();
  if (pthread_create(&thread->handle, NULL, start, thread) != 0) abort();
  return thread;
}

void join(struct thread *thread) {
  pthread_join(thread->handle, NULL);
  print(thread->sum % 1000);
  free(thread);
}

void lend(void (*routine)(void *), void *argument) { join(spawn(routine, argument, false)); }

static int64_t live_objects(void) { return __rc_live_objects ? __rc_live_objects() : 0; }

int main(int count, char **arguments) {
  for (int index = count > 1 ? atoi(arguments[1]) : 0; programs[index].run; index++) {
    // Processor time, so that a busy machine does not make a program look endless.
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = 5}, NULL);
    int64_t live = live_objects();
    self->choices = programs[index].seed;
    self->serial = 10;
    for (int round = 0; round < ROUNDS; round++) {
      programs[index].run();
      printf(" |");
    }
    printf(" leaked %lld\n", (long long)(live_objects() - live));
    fflush(stdout);
  }
}
