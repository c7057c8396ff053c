/**
 * By release, the target-independent intrinsics that it was the first to have under their current name and with their
 * current meaning. LLVM 7 has the others. Names leave out `llvm.`.
 */
export const newIntrinsics = {
  8: `eh.recoverfp experimental.widenable.condition is.constant maximum minimum objc.arc.annotation.bottomup.bbend
    objc.arc.annotation.bottomup.bbstart objc.arc.annotation.topdown.bbend objc.arc.annotation.topdown.bbstart
    objc.autorelease objc.autoreleasePoolPop objc.autoreleasePoolPush objc.autoreleaseReturnValue objc.clang.arc.use
    objc.copyWeak objc.destroyWeak objc.initWeak objc.loadWeak objc.loadWeakRetained objc.moveWeak objc.release
    objc.retain objc.retain.autorelease objc.retainAutorelease objc.retainAutoreleaseReturnValue
    objc.retainAutoreleasedReturnValue objc.retainBlock objc.retainedObject objc.storeStrong objc.storeWeak
    objc.sync.enter objc.sync.exit objc.unretainedObject objc.unretainedPointer
    objc.unsafeClaimAutoreleasedReturnValue sadd.sat smul.fix sponentry ssub.sat uadd.sat usub.sat`,
  9: `experimental.constrained.fpext experimental.constrained.fptrunc hwasan.check.memaccess llrint llround
    loop.decrement loop.decrement.reg lrint lround preserve.array.access.index preserve.struct.access.index
    preserve.union.access.index set.loop.iterations smul.fix.sat test.set.loop.iterations umul.fix`,
  10: `coro.alloca.alloc coro.alloca.free coro.alloca.get coro.id.retcon coro.id.retcon.once coro.prepare.retcon
    coro.suspend.retcon experimental.constrained.ceil experimental.constrained.fcmp experimental.constrained.fcmps
    experimental.constrained.floor experimental.constrained.fptosi experimental.constrained.fptoui
    experimental.constrained.llrint experimental.constrained.llround experimental.constrained.lrint
    experimental.constrained.lround experimental.constrained.maximum experimental.constrained.maxnum
    experimental.constrained.minimum experimental.constrained.minnum experimental.constrained.round
    experimental.constrained.sitofp experimental.constrained.trunc experimental.constrained.uitofp
    hwasan.check.memaccess.shortgranules matrix.multiply matrix.transpose ptrmask sdiv.fix udiv.fix umul.fix.sat`,
  11: `call.preallocated.arg call.preallocated.setup call.preallocated.teardown expect.with.probability
    experimental.constrained.fmuladd experimental.constrained.roundeven matrix.column.major.load
    matrix.column.major.store memcpy.inline read_volatile_register roundeven sdiv.fix.sat udiv.fix.sat vp.add vp.and
    vp.ashr vp.lshr vp.mul vp.or vp.sdiv vp.shl vp.srem vp.sub vp.udiv vp.urem vp.xor vscale`,
  12: `abs coro.async.context.alloc coro.async.context.dealloc coro.async.resume coro.end.async coro.id.async
    coro.prepare.async coro.suspend.async experimental.noalias.scope.decl fptosi.sat fptoui.sat get.active.lane.mask
    smax smin sshl.sat start.loop.iterations ubsantrap umax umin ushl.sat vector.reduce.add
    vector.reduce.and vector.reduce.fadd vector.reduce.fmax vector.reduce.fmin vector.reduce.fmul vector.reduce.mul
    vector.reduce.or vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.xor`,
  13: `arithmetic.fence coro.async.size.replace experimental.gc.get.pointer.base experimental.gc.get.pointer.offset
    objc.clang.arc.noop.use seh.scope.begin seh.scope.end seh.try.begin seh.try.end set.rounding
    swift.async.context.addr test.start.loop.iterations vp.fadd vp.fdiv vp.fmul vp.frem vp.fsub vp.gather vp.load
    vp.scatter vp.store`,
  14: `asan.check.memaccess coro.align experimental.vp.splice instrprof.cover ptrauth.auth ptrauth.blend ptrauth.resign
    ptrauth.sign ptrauth.sign.generic ptrauth.strip vp.merge vp.reduce.add vp.reduce.and vp.reduce.fadd
    vp.reduce.fmax vp.reduce.fmin vp.reduce.fmul vp.reduce.mul vp.reduce.or vp.reduce.smax vp.reduce.smin
    vp.reduce.umax vp.reduce.umin vp.reduce.xor vp.select`,
  15: `experimental.vp.strided.load experimental.vp.strided.store fptrunc.round is.fpclass memset.inline
    pseudoprobe public.type.test vector.extract vector.insert vp.fcmp vp.fma vp.fneg vp.fpext vp.fptosi vp.fptoui
    vp.fptrunc vp.icmp vp.inttoptr vp.ptrtoint vp.sext vp.sitofp vp.trunc vp.uitofp vp.zext`,
  16: `dbg.assign get.rounding threadlocal.address vp.abs vp.bitreverse vp.bswap vp.ceil vp.copysign vp.ctlz vp.ctpop
    vp.cttz vp.fabs vp.floor vp.fmuladd vp.fshl vp.fshr vp.maxnum vp.minnum vp.nearbyint vp.rint vp.round
    vp.roundeven vp.roundtozero vp.smax vp.smin vp.sqrt vp.umax vp.umin`,
  17: `callbr.landingpad experimental.constrained.ldexp experimental.convergence.anchor experimental.convergence.entry
    experimental.convergence.loop experimental.get.vector.length frexp get.fpenv instrprof.timestamp ldexp
    reset.fpenv set.fpenv type.checked.load.relative vector.reduce.fmaximum vector.reduce.fminimum`,
  18: `coro.end.results exp10 experimental.cttz.elts experimental.vp.reverse get.fpmode instrprof.mcdc.parameters
    preserve.static.offset reset.fpmode set.fpmode vp.is.fpclass vp.maximum vp.minimum`,
  19: `acos allow.runtime.check allow.ubsan.check asin atan coro.await.suspend.bool coro.await.suspend.handle
    coro.await.suspend.void cosh experimental.constrained.acos experimental.constrained.asin
    experimental.constrained.atan experimental.constrained.cosh experimental.constrained.sinh
    experimental.constrained.tan experimental.constrained.tanh experimental.patchpoint experimental.vector.compress
    experimental.vector.histogram.add hwasan.check.memaccess.fixedshadow
    hwasan.check.memaccess.shortgranules.fixedshadow instrprof.callsite instrprof.mcdc.tvbitmap.update
    readsteadycounter scmp sinh tan tanh ucmp vector.deinterleave2 vector.interleave2 vector.reverse vp.cttz.elts
    vp.llrint vp.lrint vp.reduce.fmaximum vp.reduce.fminimum vp.sadd.sat vp.ssub.sat vp.uadd.sat vp.usub.sat`,
  20: `atan2 coro.begin.custom.abi experimental.constrained.atan2 experimental.memset.pattern
    experimental.vector.extract.last.active experimental.vector.match fake.use maximumnum minimumnum sincos
    stepvector`,
  21: `experimental.vector.histogram.uadd.sat experimental.vector.histogram.umax experimental.vector.histogram.umin
    modf objc.claimAutoreleasedReturnValue sincospi vector.deinterleave3 vector.deinterleave4 vector.deinterleave5
    vector.deinterleave6 vector.deinterleave7 vector.deinterleave8 vector.interleave3 vector.interleave4
    vector.interleave5 vector.interleave6 vector.interleave7 vector.interleave8`,
  22: `alloc.token.id allow.sanitize.address allow.sanitize.hwaddress allow.sanitize.memory allow.sanitize.thread clmul
    coro.is_in_ramp loop.dependence.raw.mask loop.dependence.war.mask protected.field.ptr reloc.none stackaddress
    vector.partial.reduce.add vector.partial.reduce.fadd vector.splice.left vector.splice.right vp.load.ff`,
};
