/**
 * Every target-independent intrinsic of LLVM 22. It is text so that loading it costs nothing; `notation.ts` reads it.
 *
 * An entry is `names = result (parameters) attributes`, and an indented line continues the one before. Names leave
 * out `llvm.`, and `a.{b c}` stands for `a.b a.c`. The attributes of the result or a parameter follow its type.
 *
 * Overloaded types are numbered from 0 in the order in which they appear:
 *   any, anyvector, anyptr   a type of that kind
 *   anyint, anyfloat         a scalar of that kind or a vector of them
 *   anyptrs@N                a vector of pointers as long as overload N
 * Other types follow from them:
 *   $N           overload N
 *   $N/K         a vector with a Kth of its elements
 *   element@N    its element type
 *   i1@N         `i1`, or a vector of `i1` as long as it
 *
 * Attributes have their names in IR text, apart from:
 *   leaf         nocallback nofree nosync nounwind willreturn
 *   pure         leaf speculatable memory=none
 *   total        pure nocreateundeforpoison
 *   memory=A:L   access A to the locations L alone: `args` for argmem, `hidden` for inaccessiblemem
 *   nocapture    captures(none)
 *   sign         range(-1, 2)
 */
export const intrinsicTable = `
# Integer and floating-point arithmetic
abs ctlz cttz = anyint ($0, i1 immarg) pure
acos asin atan cosh sinh tan tanh = anyfloat ($0) pure
arithmetic.fence canonicalize ceil cos exp exp10 exp2 fabs floor log log10 log2 nearbyint rint round roundeven sin sqrt
  trunc = anyfloat ($0) total
atan2 = anyfloat ($0, $0) pure
bitreverse bswap ctpop = anyint ($0) total
clmul sadd.sat smax smin ssub.sat uadd.sat umax umin usub.sat = anyint ($0, $0) total
convert.from.fp16 = anyfloat (i16) leaf memory=none
convert.to.fp16 = i16 (anyfloat) leaf memory=none
copysign maximum maximumnum maxnum minimum minimumnum minnum pow = anyfloat ($0, $0) total
fma fmuladd = anyfloat ($0, $0, $0) total
fptosi.sat fptoui.sat llrint llround lrint lround = anyint (anyfloat) total
fptrunc.round = anyfloat (anyfloat, metadata) total
frexp = {anyfloat,anyint} ($0) total
fshl fshr = anyint ($0, $0, $0) total
is.fpclass = i1@0 (anyfloat, i32 immarg) total
ldexp powi = anyfloat ($0, anyint) total
modf sincos sincospi = {$0,$0} (anyfloat) pure
sadd.with.overflow smul.with.overflow ssub.with.overflow uadd.with.overflow umul.with.overflow usub.with.overflow
  = {anyint,i1@0} ($0, $0) total
scmp ucmp = anyint sign (anyint, $1) total
sdiv.fix sdiv.fix.sat udiv.fix udiv.fix.sat = anyint ($0, $0, i32 immarg) leaf memory=none
smul.fix smul.fix.sat umul.fix umul.fix.sat = anyint ($0, $0, i32 immarg) pure
sshl.sat ushl.sat = anyint ($0, $0) pure

# Memory, the stack and pointers
addressofreturnaddress = anyptr () leaf memory=none
adjust.trampoline = ptr (ptr) leaf memory=read:args
call.preallocated.arg = ptr (token, i32 immarg) leaf
call.preallocated.setup = token (i32 immarg) leaf
call.preallocated.teardown = void (token) leaf
clear_cache = void (ptr, ptr) nounwind
experimental.memset.pattern
  = void (anyptr nocapture writeonly, any, anyint, i1 immarg) nocallback nofree nounwind willreturn memory=write:args
frameaddress = anyptr (i32 immarg) leaf memory=none
get.dynamic.area.offset = anyint () leaf
init.trampoline = void (ptr nocapture writeonly, ptr readnone, ptr readnone) leaf memory=readwrite:args
invariant.end = void (ptr, i64 immarg, anyptr nocapture) leaf memory=readwrite:args
invariant.start = ptr (i64 immarg, anyptr nocapture) leaf memory=readwrite:args
launder.invariant.group = anyptr ($0) leaf speculatable memory=readwrite:hidden
lifetime.{end start} = void (anyptr nocapture) leaf memory=readwrite:args
load.relative = ptr (ptr, anyint) leaf memory=read:args
localaddress = ptr () leaf memory=none
localescape = void (...) leaf
localrecover = ptr (ptr, ptr, i32 immarg) leaf memory=none
memcpy memcpy.inline
  = void (anyptr nocapture noalias writeonly, anyptr nocapture noalias readonly, anyint, i1 immarg) nocallback nofree
  nounwind willreturn memory=readwrite:args
memcpy.element.unordered.atomic memmove.element.unordered.atomic
  = void (anyptr nocapture writeonly, anyptr nocapture readonly, anyint, i32 immarg) nosync nounwind willreturn
  memory=readwrite:args
memmove
  = void (anyptr nocapture writeonly, anyptr nocapture readonly, anyint, i1 immarg) nocallback nofree nounwind
  willreturn memory=readwrite:args
memset memset.inline
  = void (anyptr nocapture writeonly, i8, anyint, i1 immarg) nocallback nofree nounwind willreturn memory=write:args
memset.element.unordered.atomic
  = void (anyptr nocapture writeonly, i8, anyint, i32 immarg) nosync nounwind willreturn memory=write:args
objectsize = anyint (anyptr, i1 immarg, i1 immarg, i1 immarg) pure
prefetch = void (anyptr readonly nocapture, i32 immarg, i32 immarg, i32 immarg) leaf memory=readwrite:args+hidden
preserve.{array.access.index struct.access.index} = anyptr (anyptr, i32 immarg, i32 immarg) leaf memory=none
preserve.static.offset = ptr (ptr readnone) pure
preserve.union.access.index = anyptr (anyptr, i32 immarg) leaf memory=none
protected.field.ptr = anyptr ($0, i64, i1 immarg) leaf memory=none
ptrauth.auth = i64 (i64, i32 immarg, i64) nounwind memory=none
ptrauth.{blend sign.generic} = i64 (i64, i64) leaf memory=none
ptrauth.resign = i64 (i64, i32 immarg, i64, i32 immarg, i64) nounwind memory=none
ptrauth.sign = i64 (i64, i32 immarg, i64) leaf memory=none
ptrauth.strip = i64 (i64, i32 immarg) leaf memory=none
ptrmask = any ($0, anyint) total
returnaddress = ptr (i32 immarg) leaf memory=none
stackaddress stacksave = anyptr () leaf
stackguard = ptr () leaf
stackprotector = void (ptr, ptr) leaf
stackrestore va_end va_start = void (anyptr) leaf
strip.invariant.group = anyptr ($0) pure
threadlocal.address = anyptr nonnull ($0 nonnull) pure
va_copy = void (anyptr, $0) leaf

# Vectors
experimental.cttz.elts = anyint (anyvector, i1 immarg) pure
experimental.get.vector.length = i32 (anyint, i32 immarg, i1 immarg) pure
experimental.vector.compress = anyvector ($0, i1@0, $0) leaf memory=none
experimental.vector.extract.last.active = element@0 (anyvector, i1@0, element@0) pure
experimental.vector.histogram.{add uadd.sat umax umin} = void (anyvector, anyint, i1@0) leaf memory=readwrite:args
experimental.vector.match = i1@0 (anyvector, anyvector, i1@0) pure
get.active.lane.mask = anyvector (anyint, $1) pure
loop.dependence.{raw.mask war.mask} = anyvector (ptr, ptr, i64 immarg) leaf memory=none
masked.compressstore = void (anyvector, ptr nocapture, i1@0) leaf memory=write:args
masked.expandload = anyvector (ptr nocapture, i1@0, $0) leaf memory=read
masked.gather = anyvector (anyptrs@0, i1@0, $0) leaf memory=read
masked.load = anyvector (anyptr nocapture, i1@0, $0) leaf memory=read:args
masked.scatter = void (anyvector, anyptrs@0, i1@0) leaf memory=write
masked.store = void (anyvector, anyptr nocapture, i1@0) leaf memory=write:args
matrix.column.major.load = anyvector (ptr nocapture, anyint, i1 immarg, i32 immarg, i32 immarg) leaf memory=read:args
matrix.column.major.store
  = void (anyvector, ptr writeonly nocapture, anyint, i1 immarg, i32 immarg, i32 immarg) leaf memory=write:args
matrix.multiply = anyvector (anyvector, anyvector, i32 immarg, i32 immarg, i32 immarg) pure
matrix.transpose = anyvector ($0, i32 immarg, i32 immarg) pure
stepvector = anyvector () leaf memory=none
vector.deinterleave2 = {$0/2,$0/2} (anyvector) pure
vector.deinterleave3 = {$0/3,$0/3,$0/3} (anyvector) pure
vector.deinterleave4 = {$0/4,$0/4,$0/4,$0/4} (anyvector) pure
vector.deinterleave5 = {$0/5,$0/5,$0/5,$0/5,$0/5} (anyvector) pure
vector.deinterleave6 = {$0/6,$0/6,$0/6,$0/6,$0/6,$0/6} (anyvector) pure
vector.deinterleave7 = {$0/7,$0/7,$0/7,$0/7,$0/7,$0/7,$0/7} (anyvector) pure
vector.deinterleave8 = {$0/8,$0/8,$0/8,$0/8,$0/8,$0/8,$0/8,$0/8} (anyvector) pure
vector.extract = anyvector (anyvector, i64 immarg) pure
vector.insert = anyvector ($0, anyvector, i64 immarg) pure
vector.interleave2 = anyvector ($0/2, $0/2) pure
vector.interleave3 = anyvector ($0/3, $0/3, $0/3) pure
vector.interleave4 = anyvector ($0/4, $0/4, $0/4, $0/4) pure
vector.interleave5 = anyvector ($0/5, $0/5, $0/5, $0/5, $0/5) pure
vector.interleave6 = anyvector ($0/6, $0/6, $0/6, $0/6, $0/6, $0/6) pure
vector.interleave7 = anyvector ($0/7, $0/7, $0/7, $0/7, $0/7, $0/7, $0/7) pure
vector.interleave8 = anyvector ($0/8, $0/8, $0/8, $0/8, $0/8, $0/8, $0/8, $0/8) pure
vector.partial.reduce.add = $0 (anyvector, anyvector) pure
vector.partial.reduce.fadd = $0 (anyfloat, anyfloat) leaf memory=none
vector.reduce.{add and fmax fmaximum fmin fminimum mul or smax smin umax umin xor} = element@0 (anyvector) pure
vector.reduce.{fadd fmul} = element@0 (element@0, anyvector) pure
vector.reverse = anyvector ($0) pure
vector.splice.{left right} = anyvector ($0, $0, i32 immarg) pure
vscale = anyint () pure

# Vectors with a mask and a length
experimental.vp.reverse vp.bitreverse vp.bswap vp.ceil vp.ctpop vp.fabs vp.floor vp.fneg vp.nearbyint vp.rint vp.round
  vp.roundeven vp.roundtozero vp.sqrt = anyvector ($0, i1@0, i32) pure
experimental.vp.splice = anyvector ($0, $0, i32 immarg, i1@0, i32, i32) pure
experimental.vp.strided.load = anyvector (anyptr nocapture, anyint, i1@0, i32) leaf memory=read:args
experimental.vp.strided.store = void (anyvector, anyptr nocapture, anyint, i1@0, i32) leaf memory=write:args
vp.abs = anyvector ($0, i1, i1@0, i32) pure
vp.{add and ashr copysign fadd fdiv fmul frem fsub lshr maximum maxnum minimum minnum mul or sadd.sat shl smax smin
  ssub.sat sub uadd.sat umax umin usub.sat xor} = anyvector ($0, $0, i1@0, i32) pure
vp.{ctlz cttz} = anyvector ($0, i1 immarg, i1@0, i32) pure
vp.cttz.elts = anyint (anyvector, i1 immarg, i1@1, i32) pure
vp.{fcmp icmp} = i1@0 (anyvector, $0, metadata, i1@0, i32) pure
vp.{fma fmuladd fshl fshr} = anyvector ($0, $0, $0, i1@0, i32) pure
vp.{fpext fptosi fptoui fptrunc inttoptr llrint lrint ptrtoint sext sitofp trunc uitofp zext}
  = anyvector (anyvector, i1@0, i32) pure
vp.gather = anyvector (anyptrs@0, i1@0, i32) leaf memory=read
vp.is.fpclass = i1@0 (anyvector, i32 immarg, i1@0, i32) pure
vp.load = anyvector (anyptr nocapture, i1@0, i32) leaf memory=read:args
vp.load.ff = {anyvector,i32} (anyptr nocapture, i1@0, i32) leaf memory=read:args
vp.{merge select} = anyvector (i1@0, $0, $0, i32) pure
vp.reduce.{add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor}
  = element@0 (element@0, anyvector, i1@0, i32) pure
vp.scatter = void (anyvector, anyptrs@0, i1@0, i32) leaf
vp.{sdiv srem udiv urem} = anyvector ($0, $0, i1@0, i32) leaf memory=none
vp.store = void (anyvector, anyptr nocapture, i1@0, i32) leaf memory=write:args

# The floating-point environment
experimental.constrained.{acos asin atan cos cosh exp exp2 log log10 log2 nearbyint rint sin sinh sqrt tan tanh}
  = anyfloat ($0, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{atan2 fadd fdiv fmul frem fsub pow}
  = anyfloat ($0, $0, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{ceil floor round roundeven trunc}
  = anyfloat ($0, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{fcmp fcmps} = i1@0 (anyfloat, $0, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{fma fmuladd} = anyfloat ($0, $0, $0, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.fpext = anyfloat (anyfloat, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{fptosi fptoui llround lround}
  = anyint (anyfloat, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.fptrunc = anyfloat (anyfloat, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.ldexp = anyfloat ($0, anyint, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{llrint lrint} = anyint (anyfloat, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{maximum maxnum minimum minnum}
  = anyfloat ($0, $0, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.powi = anyfloat ($0, i32, metadata, metadata) leaf strictfp memory=readwrite:hidden
experimental.constrained.{sitofp uitofp} = anyfloat (anyint, metadata, metadata) leaf strictfp memory=readwrite:hidden
get.{fpenv fpmode} = anyint () leaf memory=readwrite:hidden
get.rounding = i32 () leaf memory=readwrite:hidden
reset.{fpenv fpmode} = void () leaf memory=readwrite:hidden
set.{fpenv fpmode} = void (anyint) leaf memory=readwrite:hidden
set.rounding = void (i32) leaf memory=readwrite:hidden

# Exceptions, garbage collection and deoptimization
eh.dwarf.cfa = ptr (i32) nounwind
eh.exceptioncode = i32 (token) nounwind memory=none
eh.exceptionpointer = anyptr (token) nounwind memory=none
eh.recoverfp = ptr (ptr, ptr) leaf memory=none
eh.return.i32 = void (i32, ptr) nounwind
eh.return.i64 = void (i64, ptr) nounwind
eh.sjlj.callsite = void (i32 immarg) nounwind memory=none
eh.sjlj.functioncontext = void (ptr) nounwind
eh.sjlj.longjmp = void (ptr) noreturn nounwind
eh.sjlj.lsda = ptr () nounwind memory=none
eh.sjlj.setjmp = i32 (ptr) nounwind
eh.{sjlj.setup.dispatch unwind.init} = void () nounwind
eh.typeid.for = i32 (anyptr) nounwind memory=none
experimental.deoptimize = any (...)
experimental.gc.get.pointer.base = anyptr (anyptr readnone nocapture) leaf memory=none
experimental.gc.get.pointer.offset = i64 (anyptr readnone nocapture) leaf memory=none
experimental.gc.relocate = any (token, i32 immarg, i32 immarg) leaf memory=none
experimental.gc.result = any (token) leaf memory=none
experimental.gc.statepoint = token (i64 immarg, i32 immarg, anyptr, i32 immarg, i32 immarg, ...)
experimental.guard = void (i1, ...)
experimental.patchpoint = any (i64 immarg, i32 immarg, ptr, i32 immarg, ...)
experimental.patchpoint.void = void (i64 immarg, i32 immarg, ptr, i32 immarg, ...)
experimental.stackmap = void (i64 immarg, i32 immarg, ...) nocallback nofree nosync willreturn
experimental.widenable.condition = i1 noundef () leaf speculatable memory=readwrite:hidden
gcread = ptr (ptr, ptr) nounwind memory=read:args
gcroot = void (ptr, ptr) nounwind
gcwrite = void (ptr, ptr nocapture, ptr nocapture) nounwind memory=readwrite:args
seh.scope.{begin end} = void () nounwind memory=none
seh.try.{begin end} = void () nounwind willreturn memory=write

# Coroutines
coro.{align size} = anyint () nounwind memory=none
coro.alloc = i1 (token) nounwind
coro.alloca.alloc = token (anyint, i32) nounwind
coro.alloca.free = void (token) nounwind
coro.alloca.get = ptr (token) nounwind
coro.async.context.alloc = ptr (ptr, ptr) nounwind
coro.async.context.dealloc = void (ptr) nounwind
coro.async.resume = ptr () nomerge nounwind
coro.async.size.replace = void (ptr, ptr) nounwind
coro.await.suspend.bool = i1 (ptr, ptr, ptr)
coro.await.suspend.{handle void} = void (ptr, ptr, ptr)
coro.begin = ptr (token, ptr writeonly) nounwind
coro.begin.custom.abi = ptr (token, ptr writeonly, i32) nounwind
coro.{destroy resume} = void (ptr)
coro.done = i1 (ptr readonly nocapture) nounwind memory=readwrite:args
coro.end = void (ptr, i1, token) nounwind
coro.end.async = void (ptr, i1, ...) nounwind
coro.end.results = token (...) nounwind
coro.{frame noop} = ptr () nounwind memory=none
coro.free = ptr (token, ptr readonly nocapture) nounwind memory=read:args
coro.id = token (i32, ptr readnone, ptr readonly nocapture, ptr) leaf memory=read:args
coro.id.async = token (i32, i32, i32, ptr) nounwind
coro.id.{retcon retcon.once} = token (i32, i32, ptr, ptr, ptr, ptr) nounwind
coro.is_in_ramp = i1 () nounwind memory=none
coro.prepare.{async retcon} = ptr (ptr) nounwind memory=none
coro.promise = ptr (ptr nocapture, i32, i1) nounwind memory=none
coro.save = token (ptr) nomerge nounwind
coro.subfn.addr = ptr (ptr readonly nocapture, i8) leaf memory=read:args
coro.suspend = i8 (token, i1) nounwind
coro.suspend.async = any (i32, ptr, ptr, ...) nomerge nounwind
coro.suspend.retcon = any (...) nounwind

# Objective-C
objc.{arc.annotation.bottomup.bbend arc.annotation.bottomup.bbstart arc.annotation.topdown.bbend
  arc.annotation.topdown.bbstart copyWeak moveWeak storeStrong} = void (ptr, ptr) nounwind
objc.{autorelease autoreleaseReturnValue retain retainAutorelease retainAutoreleaseReturnValue retain.autorelease}
  = ptr (ptr returned) nounwind
objc.{autoreleasePoolPop destroyWeak release} = void (ptr) nounwind
objc.autoreleasePoolPush = ptr () nounwind
objc.{claimAutoreleasedReturnValue loadWeak loadWeakRetained retainAutoreleasedReturnValue retainBlock retainedObject
  unretainedObject unretainedPointer unsafeClaimAutoreleasedReturnValue} = ptr (ptr) nounwind
objc.clang.arc.noop.use = void (...) leaf memory=readwrite:hidden
objc.clang.arc.use = void (...) nounwind
objc.{initWeak storeWeak} = ptr (ptr, ptr) nounwind
objc.sync.{enter exit} = i32 (ptr) nounwind

# Instrumentation and debug info
alloc.token.id = anyint noundef (metadata) leaf memory=none
allow.runtime.check = i1 noundef (metadata) leaf memory=readwrite:hidden
allow.sanitize.{address hwaddress memory thread} = i1 noundef () leaf memory=readwrite:hidden
allow.ubsan.check = i1 noundef (i8 immarg) leaf memory=readwrite:hidden
annotation = anyint ($0, anyptr, $1, i32) leaf memory=readwrite:hidden
asan.check.memaccess = void (ptr, i32 immarg) nounwind
codeview.annotation = void (metadata) leaf noduplicate memory=readwrite:hidden
dbg.assign = void (metadata, metadata, metadata, metadata, metadata, metadata) pure
dbg.{declare value} = void (metadata, metadata, metadata) pure
dbg.label = void (metadata) pure
hwasan.check.{memaccess memaccess.shortgranules} = void (ptr, ptr, i32 immarg) nounwind
hwasan.check.memaccess.{fixedshadow shortgranules.fixedshadow} = void (ptr, i32 immarg, i64 immarg) nounwind
instrprof.callsite = void (ptr, i64, i32, i32, ptr) nounwind
instrprof.{cover increment timestamp} = void (ptr, i64, i32, i32) nounwind
instrprof.increment.step = void (ptr, i64, i32, i32, i64) nounwind
instrprof.mcdc.parameters = void (ptr, i64, i32) nounwind
instrprof.mcdc.tvbitmap.update = void (ptr, i64, i32, ptr) nounwind
instrprof.value.profile = void (ptr, i64, i64, i32, i32) nounwind
pcmarker = void (i32) leaf
pseudoprobe = void (i64, i64, i32, i64) leaf memory=readwrite:hidden
ptr.annotation = anyptr ($0, anyptr, $1, i32, $1) leaf memory=readwrite:hidden
var.annotation = void (anyptr, anyptr, $1, i32, $1) leaf memory=readwrite:hidden
xray.customevent = void (ptr nocapture readonly, i64) nounwind memory=write
xray.typedevent = void (i64, ptr nocapture readonly, i64) nounwind memory=write

# Hints, hardware and the rest
assume = void (i1 noundef) leaf memory=write:hidden
callbr.landingpad = any ($0) nomerge nounwind
debugtrap = void () nounwind
donothing = void () leaf memory=none
expect = anyint ($0, $0) leaf memory=none
expect.with.probability = anyint ($0, $0, double immarg) leaf memory=none
experimental.convergence.{anchor entry loop} = token () leaf convergent memory=none
experimental.noalias.scope.decl = void (metadata) leaf memory=readwrite:hidden
fake.use = void (...) leaf memory=readwrite:hidden
icall.branch.funnel = void (...) leaf
is.constant = i1 (any) leaf convergent memory=none
loop.decrement test.set.loop.iterations = i1 (anyint) leaf noduplicate
loop.decrement.reg = anyint ($0, $0) leaf noduplicate
public.type.test type.test = i1 (ptr, metadata) pure
read_register = anyint (metadata) leaf memory=read
read_volatile_register = anyint (metadata) nounwind
readcyclecounter readsteadycounter = i64 () leaf
reloc.none = void (metadata) leaf
set.loop.iterations = void (anyint) leaf noduplicate
sideeffect = void () leaf memory=readwrite:hidden
sponentry thread.pointer = anyptr () leaf memory=none
ssa.copy = any ($0 returned) leaf memory=none
start.loop.iterations = anyint ($0) leaf noduplicate
swift.async.context.addr = ptr () nounwind
test.start.loop.iterations = {anyint,i1} ($0) leaf noduplicate
trap = void () cold noreturn nounwind memory=write:hidden
type.checked.{load load.relative} = {ptr,i1} (ptr, i32, metadata) leaf memory=none
ubsantrap = void (i8 immarg) cold noreturn nounwind memory=write:hidden
write_register = void (metadata, anyint) nocallback nounwind
`;
