/* Reads stack maps of version 3, as Wyrm and LLVM write them. It trusts its input, and allocates nothing. */
#ifndef WYRM_STACKMAP_H
#define WYRM_STACKMAP_H

#include <stddef.h>
#include <stdint.h>

enum { STACKMAP_REGISTER = 1, STACKMAP_DIRECT, STACKMAP_INDIRECT, STACKMAP_CONSTANT, STACKMAP_CONSTANT_INDEX };

typedef struct {
  uint8_t version, reserved[3];
  uint32_t function_count, constant_count, record_count;
} stackmap_header;

typedef struct {
  uint64_t address;
  uint64_t stack_size; /* Without the return address; UINT64_MAX if it is not fixed. */
  uint64_t record_count;
} stackmap_function;

typedef struct {
  uint8_t kind, reserved;
  uint16_t size, dwarf_register, reserved_too;
  int32_t offset; /* Or the constant, or its index. */
} stackmap_location;

typedef struct {
  uint64_t id;
  uint32_t offset; /* From the function's address. For a statepoint it is that of the return address. */
  uint16_t reserved, location_count;
} stackmap_record;

static inline const stackmap_location *stackmap_locations(const stackmap_record *record) {
  return (const stackmap_location *)(record + 1);
}

/* The index of a statepoint's first pair of base and derived pointer. Any STACKMAP_DIRECT after the pairs is an alloca. */
static inline unsigned stackmap_first_pointer(const stackmap_record *statepoint) {
  return 3 + (unsigned)stackmap_locations(statepoint)[2].offset;
}

typedef void stackmap_visitor(const stackmap_function *, const stackmap_record *, const uint64_t *constants, void *data);

/* Visits every record in .llvm_stackmaps, where a linker puts one map after another. Gives 0 at another version. */
static inline int stackmap_for_each(const void *section, size_t size, stackmap_visitor *visit, void *data) {
  const char *at = (const char *)section, *end = at + size;
  while (at < end) {
    const stackmap_header *header = (const stackmap_header *)at;
    if (header->version != 3) return 0;
    const stackmap_function *functions = (const stackmap_function *)(header + 1);
    const uint64_t *constants = (const uint64_t *)(functions + header->function_count);
    at = (const char *)(constants + header->constant_count);
    for (uint32_t i = 0; i < header->function_count; i++) {
      for (uint64_t left = functions[i].record_count; left > 0; left--) {
        const stackmap_record *record = (const stackmap_record *)at;
        visit(&functions[i], record, constants, data);
        at += (sizeof *record + record->location_count * sizeof(stackmap_location) + 7) / 8 * 8;
        size_t live_out_count = ((const uint16_t *)at)[1];
        at += (4 + 4 * live_out_count + 7) / 8 * 8;
      }
    }
  }
  return 1;
}

#endif
