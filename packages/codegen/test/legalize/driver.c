// Reads calls from standard input, and writes what each leaves in its result and in the start of its spare bytes.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern void (*const cases[])(const char *operands, char *result, char *spare);

int main(void) {
  static char operands[4096], result[256], spare[4096];
  uint32_t head[2];
  while (fread(head, sizeof head, 1, stdin) == 1 && fread(operands, head[1], 1, stdin) == 1) {
    memset(result, 0, sizeof result);
    memset(spare, 0xAA, sizeof spare);
    cases[head[0]](operands, result, spare);
    fwrite(result, 256, 1, stdout);
    fwrite(spare, 256, 1, stdout);
    fflush(stdout);
  }
  return 0;
}
