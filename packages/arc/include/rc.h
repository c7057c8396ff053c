/* Wyrm's reference-counting operations, for C and C++. A null reference is a no-op, and yields null. */
#ifndef WYRM_RC_H
#define WYRM_RC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void rc_visitor(void *reference, void *context);

/* Describes a type of object. Make it `const`, so that the passes can read it. A hook may be null, and never unwinds. */
typedef struct rc_type {
  /* Runs the destructor and releases the fields. */
  void (*drop)(void *object);
  /* Calls `visit` for each strong and weak field, and does nothing else. */
  void (*trace)(void *object, rc_visitor *visit, void *context);
  /* Returns the storage. Null means `rc_dealloc`. */
  void (*free)(void *object);
  uint64_t flags;
} rc_type;

/* A flag: `drop` only releases fields of quiet types, and no weak reference points to this type. */
#define RC_QUIET 1

/* The first member of every object. Bit 0 of `type` is set once the object is shared. */
typedef struct rc_header {
  uint32_t strong, weak;
  const void *type;
#if UINTPTR_MAX == 0xffffffff
  uint32_t padding;
#endif
} rc_header;

/*
 * Gives a function's conventions: `o` (owned), `b` (borrowed) or `-` for each IR parameter, then `>`, then for the
 * result `o`, `bN` (lent by parameter N) or `-`. As in: RC_SIG("b->o") void *nth(void *list, int n);
 */
#ifdef __clang__
#define RC_SIG(signature) __attribute__((annotate("rc.sig=" signature)))
#else
#define RC_SIG(signature)
#endif

#define RC_OPERATION(name) __asm__("rc." #name) __attribute__((nothrow))

/* Zeroed, 16-aligned storage with its type set. The size includes the header. Aborts when there is no memory. */
void *rc_alloc(const rc_type *type, uint64_t size) RC_OPERATION(alloc);
/* Gives back storage that never became an object. */
void rc_dealloc(void *storage) RC_OPERATION(dealloc);
/* Starts an object's life, with one unit. */
void *rc_cast_untyped_to_nonshared(void *storage) RC_OPERATION(cast_untyped_to_nonshared);
/* Marks all that the object reaches. Required before it goes into a global or to another thread. */
void *rc_cast_to_shared_irreversible(void *object) RC_OPERATION(cast_to_shared_irreversible);
/* Atomic only if the object is marked. */
void rc_nonshared_acquire(void *object) RC_OPERATION(nonshared_acquire);
void rc_nonshared_release(void *object) RC_OPERATION(nonshared_release);
/* Always atomic. */
void rc_shared_acquire(void *object) RC_OPERATION(shared_acquire);
void rc_shared_release(void *object) RC_OPERATION(shared_release);
/* Required before a strong or weak reference is written into an object. */
void rc_link(void *owner, void *reference) RC_OPERATION(link);
void rc_weak_acquire(void *object) RC_OPERATION(weak_acquire);
void rc_weak_release(void *object) RC_OPERATION(weak_release);
/* Takes a unit, or gives null if the object has died. */
void *rc_weak_lock(void *object) RC_OPERATION(weak_lock);

/* The ownership operations. Each owned value must be consumed once, and each scope closed once, on every path. */

/* Gives an owned value. */
void *rc_copy(void *object) RC_OPERATION(copy);
/* Consumes an owned value, and gives another. */
void *rc_move(void *owned) RC_OPERATION(move);
/* Consumes an owned value. */
void rc_destroy(void *owned) RC_OPERATION(destroy);
/* Opens a scope, which the lender must outlive. */
void *rc_borrow(void *lender) RC_OPERATION(borrow);
/* Opens a scope for the reference in a slot, which must not be taken meanwhile. */
void *rc_load_borrow(void *owner, void *slot) RC_OPERATION(load_borrow);
void rc_end_borrow(void *scope) RC_OPERATION(end_borrow);
/* Consumes an owned value into an empty slot. The owner of a stack or global slot is null. */
void rc_store(void *owner, void *slot, void *owned) RC_OPERATION(store);
/* Empties a slot, and gives an owned value. */
void *rc_take(void *slot) RC_OPERATION(take);
/* Makes an owned value of a plain unit, such as that of a first cast or a lock. */
void *rc_adopt(void *object) RC_OPERATION(adopt);
/* Consumes an owned value, and leaves a plain unit. */
void *rc_forget(void *owned) RC_OPERATION(forget);

#undef RC_OPERATION

/* Only the runtime's checking build has these. */

/* How many allocations have not been given back. */
int64_t __rc_live_objects(void);
/* Prints the tallies, and resets them. */
void __rc_report(void);

#ifdef __cplusplus
}
#endif

#endif
