// What the Objective-C programs may call.
#define nil ((id)0)
#define OWNED __attribute__((ns_returns_retained))
#define PRECISE __attribute__((objc_precise_lifetime))

__attribute__((objc_root_class))
@interface Box
- (id)contents;
- (void)setContents:(id)contents;
- (void)show;
@end

id make(void) OWNED;
// Its result is in the pool.
id make_autoreleased(void);
// Prints which object it is.
void use(id object);
// Prints nothing, so that it may be given a weak reference. Like all the others, it traps on a dead object.
void check(id object);
// Prints whether a weak reference is nil.
void use_weak(id object);
void consume(__attribute__((ns_consumed)) id object);
void nothing(void);
int flip(void);
// Calls `stir`, out of the optimiser's sight.
void disturb(void);
void stir(void);
// Runs a program some times, and prints how many retains and releases it executed and how many objects are left.
void run(const char *name, void (*program)(void));
