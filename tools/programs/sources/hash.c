// Wide integer arithmetic, unaligned loads and over-aligned structs.
#define XXH_INLINE_ALL
#define XXH_VECTOR 0
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "rounds.h"

int main(int argc, char **argv) {
  static unsigned char data[5000];
  for (size_t i = 0; i < sizeof data; i++) data[i] = (unsigned char)(i * i + 7 * i);

  // XXH3 has a separate path for each of several ranges of length.
  for (size_t length = 0; length < sizeof data; length += 1 + length / 2) {
    XXH128_hash_t wide = XXH3_128bits_withSeed(data + 1, length, 42);
    printf("%zu %08" PRIx32 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "%016" PRIx64 "\n", length,
           XXH32(data, length, 1), XXH64(data, length, 2), XXH3_64bits(data, length), wide.high64, wide.low64);
  }

  uint64_t seed = 0;
  for (int round = rounds_of(argc, argv); round > 0; round--) {
    for (size_t length = 0; length < sizeof data; length += 1 + length / 2) {
      seed = XXH32(data, length, seed) + XXH64(data, length, seed) + XXH3_128bits_withSeed(data, length, seed).low64;
    }
  }
  printf("chained %016" PRIx64 "\n", seed);

  XXH3_state_t *state = XXH3_createState();
  XXH3_64bits_reset(state);
  for (size_t i = 0; i < sizeof data; i += 125) XXH3_64bits_update(state, data + i, 125);
  XXH64_hash_t streamed = XXH3_64bits_digest(state);
  XXH3_freeState(state);
  printf("streamed %016" PRIx64 "\n", streamed);
  return streamed != XXH3_64bits(data, sizeof data);
}
