/*
 * A small copying collector for x86-64 Linux. It finds roots on a shadow stack and through stack maps, so it serves
 * programs of both kinds, compiled by Wyrm or by LLVM.
 *
 * An object is a header, then its pointers, then its other words. With GC_STRESS in the environment, every allocation
 * collects and poisons the old space.
 */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stackmap.h"

enum { SPACE_BYTES = 8 << 20, RING_BYTES = 4 * SPACE_BYTES, POISON = 0xdb, DWARF_RSP = 7 };

typedef struct object {
  union {
    struct {
      uint32_t pointer_count, word_count;
    };
    intptr_t forwarding; /* The new address, negated. A header that is not one is never negative. */
  };
  struct object *pointers[];
} object;

/* Each new space starts where the last one ended, so that a stale pointer does not soon become right again. */
static char *ring, *space, *next, *old_space, *old_end;
static int is_stressed;

static void fail(const char *problem) {
  fprintf(stderr, "collector: %s\n", problem);
  exit(3);
}

static size_t size_of(const object *o) { return 8 * (1 + (size_t)o->pointer_count + o->word_count); }

static object *forward(object *o) {
  if (o == NULL) return NULL;
  if ((char *)o < old_space || (char *)o >= old_end) fail("a root or a field holds a stale pointer");
  if (o->forwarding >= 0) {
    size_t size = size_of(o);
    memcpy(next, o, size);
    o->forwarding = -(intptr_t)next;
    next += size;
  }
  return (object *)-o->forwarding;
}

/* Roots on the shadow stack. Each is one pointer. */

struct frame {
  struct frame *below;
  const struct {
    int32_t root_count, meta_count;
  } *map;
  object *roots[];
} *llvm_gc_root_chain;

static void visit_shadow_stack(void) {
  for (struct frame *frame = llvm_gc_root_chain; frame != NULL; frame = frame->below)
    for (int i = 0; i < frame->map->root_count; i++) frame->roots[i] = forward(frame->roots[i]);
}

/* Roots at statepoints. */

typedef struct {
  uint64_t return_address, stack_size;
  const stackmap_record *record;
} site;

static site *sites;
static size_t site_count;

static void add_site(const stackmap_function *function, const stackmap_record *record, const uint64_t *constants,
                     void *data) {
  (void)constants, (void)data;
  sites[site_count++] = (site){function->address + record->offset, function->stack_size, record};
}

static int compare_sites(const void *a, const void *b) {
  uint64_t left = ((const site *)a)->return_address, right = ((const site *)b)->return_address;
  return (left > right) - (left < right);
}

/* No global symbol marks the maps, so the program looks up the section in its own file. */
static void load_sites(void) {
  extern const Elf64_Ehdr __ehdr_start;
  int descriptor = open("/proc/self/exe", O_RDONLY);
  const char *file = mmap(NULL, (size_t)lseek(descriptor, 0, SEEK_END), PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (file == MAP_FAILED) fail("cannot read the program's own file");
  close(descriptor);
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + __ehdr_start.e_shoff);
  const char *names = file + sections[__ehdr_start.e_shstrndx].sh_offset;
  uintptr_t bias = __ehdr_start.e_type == ET_DYN ? (uintptr_t)&__ehdr_start : 0;
  for (const Elf64_Shdr *section = sections; section < sections + __ehdr_start.e_shnum; section++) {
    if (strcmp(names + section->sh_name, ".llvm_stackmaps") != 0) continue;
    sites = calloc(section->sh_size / sizeof(stackmap_record), sizeof *sites);
    if (!stackmap_for_each((void *)(bias + section->sh_addr), section->sh_size, add_site, NULL))
      fail("a stack map is not of version 3");
    qsort(sites, site_count, sizeof *sites, compare_sites);
  }
}

/* Null for a constant, which never moves. */
static char **slot_of(const stackmap_location *location, char *stack) {
  if (location->kind == STACKMAP_CONSTANT || location->kind == STACKMAP_CONSTANT_INDEX) return NULL;
  if (location->kind != STACKMAP_INDIRECT || location->dwarf_register != DWARF_RSP) fail("a root is not in a fixed frame");
  return (char **)(stack + location->offset);
}

/* Pairs may share a slot, so all are read before any is written. A location of 16 bytes or more is a vector. */
static void visit_frame(const stackmap_record *record, char *stack) {
  const stackmap_location *locations = stackmap_locations(record);
  size_t room = 1, count = 0;
  for (unsigned i = 0; i < record->location_count; i++) room += locations[i].size / 8;
  struct {
    char **slot, *value;
  } updates[room];
  for (unsigned i = stackmap_first_pointer(record); i < record->location_count; i += 2) {
    char **base = slot_of(&locations[i], stack), **derived = slot_of(&locations[i + 1], stack);
    for (int lane = 0; base != NULL && derived != NULL && lane < locations[i].size / 8; lane++) {
      char *moved = (char *)forward((object *)base[lane]);
      updates[count].slot = &derived[lane], updates[count++].value = moved + (derived[lane] - base[lane]);
      updates[count].slot = &base[lane], updates[count++].value = moved;
    }
  }
  for (size_t i = 0; i < count; i++) *updates[i].slot = updates[i].value;
}

/* The walk ends at the first return address that has no record. */
static void visit_statepoints(uint64_t *return_address) {
  while (site_count > 0) {
    const site *found = bsearch(&(site){.return_address = *return_address}, sites, site_count, sizeof *sites, compare_sites);
    if (found == NULL) return;
    if (found->stack_size == UINT64_MAX) fail("a frame has no fixed size");
    char *stack = (char *)(return_address + 1);
    visit_frame(found->record, stack);
    return_address = (uint64_t *)(stack + found->stack_size);
  }
}

/* Cheney's algorithm. */
static void collect(uint64_t *return_address) {
  old_space = space, old_end = next;
  space = next = next + SPACE_BYTES <= ring + RING_BYTES ? next : ring;
  visit_shadow_stack();
  visit_statepoints(return_address);
  for (char *scan = space; scan < next; scan += size_of((object *)scan)) {
    object *o = (object *)scan;
    for (uint32_t i = 0; i < o->pointer_count; i++) o->pointers[i] = forward(o->pointers[i]);
  }
  if (is_stressed) memset(old_space, POISON, (size_t)(old_end - old_space));
}

__attribute__((constructor)) static void start(void) {
  ring = space = next = malloc(RING_BYTES);
  if (ring == NULL) fail("out of memory");
  is_stressed = getenv("GC_STRESS") != NULL;
  load_sites();
}

/* Its pointers are null. */
object *gc_allocate(uint32_t pointer_count, uint32_t word_count) {
  object header = {.pointer_count = pointer_count, .word_count = word_count};
  size_t size = size_of(&header);
  if (is_stressed || size > (size_t)(space + SPACE_BYTES - next)) collect((uint64_t *)__builtin_frame_address(0) + 1);
  if (size > (size_t)(space + SPACE_BYTES - next)) fail("out of memory");
  object *o = (object *)next;
  next += size;
  *o = header;
  for (uint32_t i = 0; i < pointer_count; i++) o->pointers[i] = NULL;
  return o;
}

/* Hears of each pointer that is stored in an object. A generational collector would remember it; this one checks it. */
void gc_remember(const char *holder, const char *value) {
  if (holder < space || holder >= next || (value != NULL && (value < space || value >= next)))
    fail("the barrier saw a stale pointer");
}
