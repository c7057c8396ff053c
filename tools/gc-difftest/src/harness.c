/* Runs each program of a module, and prints its result. */
#include <stdint.h>
#include <stdio.h>

extern const int64_t program_count, seeds[];
extern void *const programs[];
extern int64_t run(void *program, int64_t seed);
extern void *llvm_gc_root_chain;

extern char _ZTIi[], _ZTIl[];
extern void *__cxa_allocate_exception(size_t);
extern void __cxa_throw(void *, void *, void (*)(void *));

int64_t trace;

/* Throws an int, a long or nothing, as C++ does. */
void perhaps_throw(int64_t number) {
  uint64_t choice = (uint64_t)number * 0x9e3779b97f4a7c15u >> 61;
  if (choice > 2) return;
  int64_t *thrown = __cxa_allocate_exception(8);
  *thrown = number;
  __cxa_throw(thrown, choice == 0 ? _ZTIl : _ZTIi, NULL);
}

int main(void) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int64_t i = 0; i < program_count; i++) {
    int64_t result = run(programs[i], seeds[i]);
    printf("%ld %ld%s\n", result, trace, llvm_gc_root_chain == NULL ? "" : " with a frame left on the shadow stack");
  }
  return 0;
}
