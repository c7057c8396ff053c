// An Objective-C runtime that counts, for one class. Storage is never reused, so any use of a dead object is caught.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct object {
  void *isa;
  int count, serial;
  struct object *contents;
} *id;

struct block {
  void *isa;
  int flags, count;
  void *invoke;
  struct { long reserved, size; void (*copy)(void *, void *); void (*dispose)(void *); } *descriptor;
};
enum { HAS_HELPERS = 1 << 25 };

void *_NSConcreteStackBlock[1], *_NSConcreteGlobalBlock[1];
static void *heap_block[1], *box[1];
static long retains, releases, live;
static int serial, pooled;
static unsigned choices;
static id pool[1 << 16];

void check(id object) {
  if (object && object->isa == box && object->count <= 0) {
    printf(" DEAD\n");
    exit(1);
  }
}

static id take(id object) {
  check(object);
  if (object && object->isa == box) object->count++;
  if (object && object->isa == heap_block) ((struct block *)object)->count++;
  return object;
}

static void give(id object) {
  struct block *block = (struct block *)object;
  check(object);
  if (object && object->isa == box && --object->count == 0) {
    live--;
    give(object->contents);
  } else if (object && object->isa == heap_block && --block->count == 0) {
    live--;
    if (block->flags & HAS_HELPERS) block->descriptor->dispose(block);
  }
}

static id put_in_pool(id object) { return pool[pooled++] = object; }

id objc_retain(id object) { return retains++, take(object); }
void objc_release(id object) { releases++, give(object); }
// The pool will release it.
id objc_autorelease(id object) { return releases += object != NULL, check(object), put_in_pool(object); }
id objc_autoreleaseReturnValue(id object) { return objc_autorelease(object); }
id objc_retainAutoreleasedReturnValue(id object) { return objc_retain(object); }
id objc_unsafeClaimAutoreleasedReturnValue(id object) { return object; }
id objc_retainAutorelease(id object) { return objc_autorelease(objc_retain(object)); }
id objc_retainAutoreleaseReturnValue(id object) { return objc_retainAutorelease(object); }
void *objc_autoreleasePoolPush(void) { return &pool[pooled]; }

void objc_autoreleasePoolPop(id *top) {
  while (&pool[pooled] > top) give(pool[--pooled]);
}

void objc_storeStrong(id *slot, id object) {
  id old = *slot;
  *slot = objc_retain(object);
  objc_release(old);
}

id objc_retainBlock(struct block *block) {
  if (!block || block->isa != _NSConcreteStackBlock) return objc_retain((id)block);
  struct block *copy = memcpy(malloc(block->descriptor->size), block, block->descriptor->size);
  retains++, live++;
  copy->isa = heap_block;
  copy->count = 1;
  if (block->flags & HAS_HELPERS) block->descriptor->copy(copy, block);
  return (id)copy;
}

void _Block_object_assign(id *slot, id object, int flags) { *slot = objc_retain(object); }
void _Block_object_dispose(id object, int flags) { objc_release(object); }

id objc_storeWeak(id *slot, id object) { return check(object), *slot = object; }
id objc_initWeak(id *slot, id object) { return objc_storeWeak(slot, object); }
id objc_loadWeakRetained(id *slot) { return objc_retain(*slot && (*slot)->count > 0 ? *slot : NULL); }
id objc_loadWeak(id *slot) { return objc_autorelease(objc_loadWeakRetained(slot)); }
void objc_copyWeak(id *to, id *from) { *to = *from; }
void objc_destroyWeak(id *slot) {}
void __objc_load(void *sections) {}
// Nothing throws.
void __gnustep_objc_personality_v0(void) { abort(); }

void use(id object) { check(object), printf(" %d", object ? object->serial : 0); }
void use_weak(id object) { check(object), printf(object ? " alive" : " nil"); }
void consume(id object) { use(object), give(object); }
void nothing(void) {}
int flip(void) { return (choices = choices * 1103515245 + 12345) >> 30 & 1; }
void stir(void);
void disturb(void) { stir(); }

id make(void) {
  id object = malloc(sizeof *object);
  *object = (struct object){box, 1, ++serial, NULL};
  live++;
  return object;
}

id make_autoreleased(void) { return put_in_pool(make()); }

id objc_msgSend(id self, const char **selector, id argument) {
  check(self);
  if (!self) return NULL;
  if (!strcmp(*selector, "contents")) return put_in_pool(take(self->contents));
  if (!strcmp(*selector, "show")) return use(self), NULL;
  id old = self->contents;
  self->contents = take(argument);
  give(old);
  return NULL;
}

void run(const char *name, void (*program)(void)) {
  retains = releases = live = serial = choices = 0;
  printf("%s:", name);
  for (int round = 0; round < 8; round++) {
    program();
    stir();
    objc_autoreleasePoolPop(pool);
  }
  printf(" left %ld; %ld %ld\n", live, retains, releases);
}
