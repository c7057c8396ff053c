#include <stddef.h>

static unsigned checksum(const unsigned char *bytes, size_t count) {
  unsigned sum = 0;
  while (count--) sum = sum * 31 + *bytes++;
  return sum;
}
