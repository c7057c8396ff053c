#include "runtime.h"
#define APART __attribute__((noinline)) static

id global;
void stir(void) { global = nil; }

APART void parameter(id object) { use(object); }
APART void parameter_used_twice(id object) { use(object), disturb(), use(object); }
static void parameters(void) {
  global = make();
  parameter(global);
  parameter_used_twice(global);
}

static void copies(void) {
  id first = make();
  for (int i = 0; i < 3; i++) {
    id second = first, third = second;
    use(second);
    if (flip()) continue;
    use(third);
  }
}

static void kept_from_a_global(void) {
  global = make();
  nothing();
  id kept = global;
  disturb();
  use(kept);
}

static void precise_lifetime(void) {
  __weak id weak;
  {
    global = make();
    nothing();
    id loose = global;
    PRECISE id kept = loose;
    weak = kept;
    disturb();
    use_weak(weak);
  }
  use_weak(weak);
}

static id inlined_getter(Box *box) { return [box contents]; }
APART id forwarding_getter(Box *box) { return [box contents]; }
APART id forwarding_maker(void) { return make_autoreleased(); }
static void getters(void) {
  Box *box = make();
  [box setContents:forwarding_maker()];
  id contents = inlined_getter(box);
  use(forwarding_getter(box));
  [box setContents:nil];
  use(contents);
}

static void list(void) {
  Box *head = nil;
  for (int i = 0; i < 4; i++) {
    Box *link = make();
    [link setContents:head];
    head = link;
  }
  for (Box *link = head; link; link = [link contents]) [link show];
}

APART void give_back(id object, id __autoreleasing *out) {
  if (flip()) *out = object;
}
static void pools(void) {
  id result = nil;
  @autoreleasepool {
    id made = make_autoreleased();
    give_back(made, &result);
  }
  use(result);
}

static void consumed(void) {
  id object = make();
  id copy = object;
  consume(copy);
  if (flip()) consume(object);
  use(copy);
}

static void maybe_nil(void) {
  id object = nil;
  if (flip()) object = make_autoreleased(), use(object);
  nothing();
}

APART void call_twice(void (^block)(void)) { block(), disturb(), block(); }
static void blocks(void) {
  global = make();
  nothing();
  id captured = global;
  call_twice(^{ use(captured); });
  void (^kept)(void) = ^{ use(captured); };
  captured = nil;
  kept();
}

static void weak_reads(void) {
  PRECISE id object = make();
  __weak id weak = object;
  id strong = weak;
  use(strong);
  use(weak);
}

#define RUN(program) run(#program, program)
int main(void) {
  RUN(parameters), RUN(copies), RUN(kept_from_a_global), RUN(precise_lifetime), RUN(getters), RUN(list);
  RUN(pools), RUN(consumed), RUN(maybe_nil), RUN(blocks), RUN(weak_reads);
}
