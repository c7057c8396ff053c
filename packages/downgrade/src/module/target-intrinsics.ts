/**
 * By target and release, the intrinsics that the release's library was the first to know. An entry stands for every
 * name that starts with its parts, unless a longer one does, and `*` for all of the target's. LLVM 7 has the others.
 */
export const newTargetIntrinsics: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  aarch64: {
    7: `crypto.aesd crypto.aese crypto.aesimc crypto.aesmc crypto.sha1c crypto.sha1h crypto.sha1m crypto.sha1p
      crypto.sha1su0 crypto.sha1su1 crypto.sha256h crypto.sha256h2 crypto.sha256su0 crypto.sha256su1`,
    8: "neon.fmlal neon.fmlal2 neon.fmlsl neon.fmlsl2 space",
    9: "addg fjcvtzs gmi irg ldg neon.faddp settag stg stgp subp tagp",
    10: `cls cls64 neon.vcadd sve sve.fcvtzs.i32f16 sve.fcvtzs.i32f64 sve.fcvtzs.i64f16 sve.fcvtzs.i64f32
      sve.fcvtzu.i32f16 sve.fcvtzu.i32f64 sve.fcvtzu.i64f16 sve.fcvtzu.i64f32 sve.ld1.gather sve.st1.scatter`,
    11: `neon.bfdot neon.bfmlalb neon.bfmlalt neon.bfmmla neon.smmla neon.sqdmulh.lane neon.sqdmulh.laneq
      neon.sqrdmulh.lane neon.sqrdmulh.laneq neon.ummla neon.usdot neon.usmmla sve.adclb sve.adclt sve.addp
      sve.adrb sve.adrd sve.adrh sve.adrw sve.aesd sve.aese sve.aesimc sve.aesmc sve.bcax sve.bdep sve.bext
      sve.bfdot sve.bfmlalb sve.bfmlalt sve.bfmmla sve.bgrp sve.brka sve.brkb sve.brkn sve.brkpa sve.brkpb sve.bsl
      sve.bsl1n sve.bsl2n sve.cadd sve.cdot sve.cmla sve.convert sve.dup sve.dupq sve.eor3 sve.eorbt sve.eortb
      sve.fmmla sve.histcnt sve.histseg sve.index sve.ld1 sve.ld1.gather.scalar sve.ld1ro sve.ld1rq sve.ldff1
      sve.ldnf1 sve.ldnt1.gather sve.match sve.mla.lane sve.mls.lane sve.mul.lane sve.nbsl sve.nmatch sve.pmul
      sve.pmullb sve.pmullt sve.prf sve.prfb sve.prfd sve.prfh sve.prfw sve.rax1 sve.rdffr sve.saba sve.sabalb
      sve.sabalt sve.sabdlb sve.sabdlt sve.sadalp sve.saddlb sve.saddlbt sve.saddlt sve.saddwb sve.saddwt
      sve.sbclb sve.sbclt sve.sel sve.setffr sve.shadd sve.shsub sve.shsubr sve.sli sve.sm4e sve.sm4ekey sve.smaxp
      sve.sminp sve.smlalb sve.smlalt sve.smlslb sve.smlslt sve.smmla sve.smullb sve.smullt sve.sqabs sve.sqadd
      sve.sqcadd sve.sqdmlalb sve.sqdmlalbt sve.sqdmlalt sve.sqdmlslb sve.sqdmlslbt sve.sqdmlslt sve.sqdmulh
      sve.sqdmullb sve.sqdmullt sve.sqneg sve.sqrdcmlah sve.sqrdmlah sve.sqrdmlsh sve.sqrdmulh sve.sqrshl
      sve.sqshl sve.sqshlu sve.sqsub sve.sqsubr sve.srhadd sve.sri sve.srshl sve.srshr sve.srsra sve.sshllb
      sve.sshllt sve.ssra sve.ssublb sve.ssublbt sve.ssublt sve.ssubltb sve.ssubwb sve.ssubwt sve.st1
      sve.st1.scatter.scalar sve.st2 sve.st3 sve.st4 sve.stnt1.scatter sve.sudot sve.suqadd sve.tbl2 sve.tbx
      sve.trn1q sve.trn2q sve.uaba sve.uabalb sve.uabalt sve.uabdlb sve.uabdlt sve.uadalp sve.uaddlb sve.uaddlt
      sve.uaddwb sve.uaddwt sve.uhadd sve.uhsub sve.uhsubr sve.umaxp sve.uminp sve.umlalb sve.umlalt sve.umlslb
      sve.umlslt sve.ummla sve.umullb sve.umullt sve.uqadd sve.uqrshl sve.uqshl sve.uqsub sve.uqsubr sve.urecpe
      sve.urhadd sve.urshl sve.urshr sve.ursqrte sve.ursra sve.usdot sve.ushllb sve.ushllt sve.usmmla sve.usqadd
      sve.usra sve.usublb sve.usublt sve.usubwb sve.usubwt sve.uzp1q sve.uzp2q sve.whilerw sve.whilewr sve.wrffr
      sve.xar sve.zip1q sve.zip2q`,
    12: "ld64b neon.vcmla st64b st64bv st64bv0",
    13: `crypto frint32x frint32z frint64x frint64z neon.frint32x neon.frint32z neon.frint64x neon.frint64z rndr
      rndrrs set`,
    14: "mops neon.sqrdmlah neon.sqrdmlsh sve.ld2 sve.ld3 sve.ld4",
    15: `break sme sme.read.horiz sme.read.vert sme.write.horiz sme.write.vert sve.psel sve.revd sve.sclamp
      sve.uclamp`,
    16: `prefetch sme.add.write sme.fmla sme.fmlal sme.fmls sme.fmlsl sme.fvdot sme.smlal sme.smlsl sme.sub.write
      sme.suvdot sme.svdot sme.umlal sme.umlsl sme.usvdot sme.uvdot sme.za sve.add.u sve.asr.u sve.bfcvt
      sve.bfcvtn sve.bfdot.lane sve.bfmlalb.lane sve.bfmlalt.lane sve.fclamp sve.fcvt.x2 sve.fcvtn sve.lsl.u
      sve.lsr.u sve.mul.u sve.rev sve.sabd.u sve.scvtf.x2 sve.scvtf.x4 sve.sdiv.u sve.smax.u sve.smin.u
      sve.smulh.u sve.sqcvt sve.sqcvtn sve.sqcvtu sve.sqcvtun sve.sub.u sve.trn1.b16 sve.trn1.b32 sve.trn1.b64
      sve.trn2.b16 sve.trn2.b32 sve.trn2.b64 sve.uabd.u sve.ucvtf.x2 sve.ucvtf.x4 sve.udiv.u sve.umax.u sve.umin.u
      sve.umulh.u sve.uqcvt sve.uqcvtn sve.uzp1.b16 sve.uzp1.b32 sve.uzp1.b64 sve.uzp2.b16 sve.uzp2.b32
      sve.uzp2.b64 sve.whilege.x2 sve.whilegt.x2 sve.whilehi.x2 sve.whilehs.x2 sve.whilele.x2 sve.whilelo.x2
      sve.whilels.x2 sve.whilelt.x2 sve.zip1.b16 sve.zip1.b32 sve.zip1.b64 sve.zip2.b16 sve.zip2.b32 sve.zip2.b64`,
    17: `sme.add sme.bmopa sme.bmops sme.fdot sme.read sme.sdot sme.smla sme.smls sme.smopa.za32 sme.smops.za32
      sme.sub sme.sudot sme.sumla sme.udot sme.umla sme.umls sme.umopa.za32 sme.umops.za32 sme.usdot sme.usmla
      sme.write sve.add.single sve.and.u sve.bic.u sve.cntp.c16 sve.cntp.c32 sve.cntp.c64 sve.cntp.c8 sve.eor.u
      sve.fabd.u sve.fadd.u sve.fclamp.single sve.fdiv.u sve.fdot sve.fmax.single sve.fmax.u sve.fmax.x2
      sve.fmax.x4 sve.fmaxnm.single sve.fmaxnm.u sve.fmaxnm.x2 sve.fmaxnm.x4 sve.fmin.single sve.fmin.u
      sve.fmin.x2 sve.fmin.x4 sve.fminnm.single sve.fminnm.u sve.fminnm.x2 sve.fminnm.x4 sve.fmla.u sve.fmls.u
      sve.fmul.u sve.fmulx.u sve.fnmla.u sve.fnmls.u sve.frinta.x2 sve.frinta.x4 sve.frintm.x2 sve.frintm.x4
      sve.frintn.x2 sve.frintn.x4 sve.frintp.x2 sve.frintp.x4 sve.fsub.u sve.ld1.pn sve.ldnt1.pn sve.mla.u
      sve.mls.u sve.orr.u sve.pext sve.ptrue.c16 sve.ptrue.c32 sve.ptrue.c64 sve.ptrue.c8 sve.sclamp.single
      sve.sdot.lane.x2 sve.sdot.x2 sve.sel.x2 sve.sel.x4 sve.smax.single sve.smax.x2 sve.smax.x4 sve.smin.single
      sve.smin.x2 sve.smin.x4 sve.sqdmulh.single sve.sqdmulh.vgx2 sve.sqdmulh.vgx4 sve.sqrshr sve.sqrshrn
      sve.sqrshru sve.sqrshrun sve.sqsub.u sve.srshl.single sve.srshl.x2 sve.srshl.x4 sve.st1.pn sve.stnt1.pn
      sve.sunpk sve.uclamp.single sve.udot.lane.x2 sve.udot.x2 sve.umax.single sve.umax.x2 sve.umax.x4
      sve.umin.single sve.umin.x2 sve.umin.x4 sve.uqrshr sve.uqrshrn sve.uqsub.u sve.urshl.single sve.urshl.x2
      sve.urshl.x4 sve.uunpk sve.uzp sve.uzpq sve.whilege.c16 sve.whilege.c32 sve.whilege.c64 sve.whilege.c8
      sve.whilegt.c16 sve.whilegt.c32 sve.whilegt.c64 sve.whilegt.c8 sve.whilehi.c16 sve.whilehi.c32
      sve.whilehi.c64 sve.whilehi.c8 sve.whilehs.c16 sve.whilehs.c32 sve.whilehs.c64 sve.whilehs.c8
      sve.whilele.c16 sve.whilele.c32 sve.whilele.c64 sve.whilele.c8 sve.whilelo.c16 sve.whilelo.c32
      sve.whilelo.c64 sve.whilelo.c8 sve.whilels.c16 sve.whilels.c32 sve.whilels.c64 sve.whilels.c8
      sve.whilelt.c16 sve.whilelt.c32 sve.whilelt.c64 sve.whilelt.c8 sve.zip sve.zipq`,
    18: `sme.ldr.zt sme.luti2 sme.luti4 sme.str.zt sme.zero.zt sve.addqv sve.andqv sve.bfmlslb sve.bfmlslt sve.eorqv
      sve.extq sve.fcvtzs.x2 sve.fcvtzs.x4 sve.fcvtzu.x2 sve.fcvtzu.x4 sve.fmaxnmqv sve.fmaxqv sve.fminnmqv
      sve.fminqv sve.ld1q sve.ld1udq sve.ld1uwq sve.ld2q sve.ld3q sve.ld4q sve.orqv sve.smaxqv sve.sminqv
      sve.st1dq sve.st1q sve.st1wq sve.st2q sve.st3q sve.st4q sve.tblq sve.tbxq sve.umaxqv sve.uminqv sve.uzpq1
      sve.uzpq2 sve.zipq1 sve.zipq2`,
    19: `chkfeat gcspopm gcsss get.fpsr hlt set.fpsr sme.add.za16 sme.mopa.nonwide sme.mops.nonwide sme.readz
      sme.sub.za16 sme.zero.za64 sve.bfclamp sve.dup.laneq sve.faddqv sve.fcvt.widen sve.fcvtl sve.pmov`,
    20: `neon.famax neon.famin neon.fp8 neon.vluti2 neon.vluti4q set.fpmr sme.famax sme.famin sme.fp8 sme.in
      sme.luti4.zt sme.write.lane sme.write.zt sve.famax sve.famin sve.fcvt.bf16f32 sve.fcvtnt.bf16f32 sve.fp8
      sve.luti2 sve.luti4`,
    21: `sme.fp8.fmop4a sme.ftmopa sme.mop4a sme.mop4s sme.smop4a sme.smop4s sme.stmopa sme.sumop4a sme.sumop4s
      sme.sutmopa sme.umop4a sme.umop4s sme.usmop4a sme.usmop4s sme.ustmopa sme.utmopa`,
    22: `neon.fmmla range sme.fp8.fmlal.za16 sme.fp8.fmlall.za32 sve.aesd.lane sve.aesdimc sve.aese.lane sve.aesemc
      sve.expand sve.fcvtnt.z sve.fcvtxnt.z sve.fcvtzs sve.fcvtzu sve.firstp sve.fmul.single sve.fmul.x2
      sve.fmul.x4 sve.fp8.fmmla sve.frint32x sve.frint32z sve.frint64x sve.frint64z sve.fscale.single
      sve.fscale.x2 sve.fscale.x4 sve.lastp sve.pmlal sve.pmull sve.shsub.u sve.sqrshl.u sve.sqshl.u sve.srshl.u
      sve.uhsub.u sve.uqrshl.u sve.uqshl.u sve.urshl.u`,
  },
  amdgcn: {
    7: "log.clamp",
    8: "ds.ordered raw s.buffer struct",
    9: `ds.append ds.consume ds.gws interp.p1.f16 interp.p2.f16 mfma mov.dpp8 mul permlane16 permlanex16 s.get
      wavefrontsize`,
    10: "is raw.buffer.atomic.dec raw.buffer.atomic.inc softwqm struct.buffer.atomic.dec struct.buffer.atomic.inc",
    11: "ballot image.msaa reloc s.setreg sqrt",
    12: "endpgm fma image.bvh raw.buffer.atomic.fadd struct.buffer.atomic.fadd",
    13: `image.msaa.load.x live mfma.f32.16x16x16bf16 mfma.f32.16x16x4bf16 mfma.f32.32x32x4bf16.1k
      mfma.f32.32x32x8bf16 mfma.f32.4x4x4bf16 mfma.f64 perm raw.buffer.atomic.fmax raw.buffer.atomic.fmin
      s.sethalt strict struct.buffer.atomic.fmax struct.buffer.atomic.fmin wqm.demote`,
    14: "image.atomic.fmax image.atomic.fmin mulhi",
    15: `cvt.f32 cvt.pk.bf8 cvt.pk.f32 cvt.pk.fp8 cvt.sr.bf8.f32 cvt.sr.fp8.f32 ds.add ds.sub exp.row fdot2.bf16
      fdot2.f16 fdot2.f32 global.load.lds interp.inreg lds mfma.f32.16x16x32 mfma.f32.16x16x8 mfma.f32.32x32x16
      mfma.f32.32x32x4 mfma.i32.16x16x32 mfma.i32.32x32x16 permlane64 raw.buffer.load.lds s.sendmsg.rtn s.setprio
      sched smfmac struct.buffer.load.lds sudot4 sudot8 wmma.bf16.16x16x16 wmma.f16.16x16x16 wmma.f32.16x16x16
      wmma.i32.16x16x16`,
    16: "ds.bvh.stack.rtn iglp s.wait.event sched.group",
    17: "cs exp2 inverse log make raw.ptr struct.ptr wave.reduce.umax wave.reduce.umin",
    18: `dot4 flat.atomic global.atomic image.atomic.add.flt image.atomic.max image.atomic.min image.atomic.pk
      permlane16.var permlanex16.var raw.buffer.atomic.cond raw.ptr.buffer.atomic.cond s.barrier.init
      s.barrier.join s.barrier.leave s.barrier.signal s.barrier.wait s.bitreplicate s.get.barrier s.nop s.quadmask
      s.sleep.var s.ttracedata s.wait s.wakeup s.wqm set.inactive.chain struct.buffer.atomic.cond
      struct.ptr.buffer.atomic.cond swmmac.bf16.16x16x32 swmmac.f16.16x16x32 swmmac.f32.16x16x32 swmmac.i32
      wave.id wmma.bf16.16x16x16.bf16.tied wmma.f16.16x16x16.f16.tied wmma.f32.16x16x16.bf8 wmma.f32.16x16x16.fp8
      wmma.i32.16x16x32`,
    19: `addrspacecast global.load.tr image.sample.1d.nortn image.sample.1darray.nortn image.sample.2d.nortn
      image.sample.2darray.nortn image.sample.3d.nortn image.sample.b.1d.nortn image.sample.b.1darray.nortn
      image.sample.b.2d.nortn image.sample.b.2darray.nortn image.sample.b.3d.nortn image.sample.b.cl.1d.nortn
      image.sample.b.cl.1darray.nortn image.sample.b.cl.2d.nortn image.sample.b.cl.2darray.nortn
      image.sample.b.cl.3d.nortn image.sample.b.cl.cube.nortn image.sample.b.cl.o.1d.nortn
      image.sample.b.cl.o.1darray.nortn image.sample.b.cl.o.2d.nortn image.sample.b.cl.o.2darray.nortn
      image.sample.b.cl.o.3d.nortn image.sample.b.cl.o.cube.nortn image.sample.b.cube.nortn
      image.sample.b.o.1d.nortn image.sample.b.o.1darray.nortn image.sample.b.o.2d.nortn
      image.sample.b.o.2darray.nortn image.sample.b.o.3d.nortn image.sample.b.o.cube.nortn image.sample.c.1d.nortn
      image.sample.c.1darray.nortn image.sample.c.2d.nortn image.sample.c.2darray.nortn image.sample.c.3d.nortn
      image.sample.c.b.1d.nortn image.sample.c.b.1darray.nortn image.sample.c.b.2d.nortn
      image.sample.c.b.2darray.nortn image.sample.c.b.3d.nortn image.sample.c.b.cl.1d.nortn
      image.sample.c.b.cl.1darray.nortn image.sample.c.b.cl.2d.nortn image.sample.c.b.cl.2darray.nortn
      image.sample.c.b.cl.3d.nortn image.sample.c.b.cl.cube.nortn image.sample.c.b.cl.o.1d.nortn
      image.sample.c.b.cl.o.1darray.nortn image.sample.c.b.cl.o.2d.nortn image.sample.c.b.cl.o.2darray.nortn
      image.sample.c.b.cl.o.3d.nortn image.sample.c.b.cl.o.cube.nortn image.sample.c.b.cube.nortn
      image.sample.c.b.o.1d.nortn image.sample.c.b.o.1darray.nortn image.sample.c.b.o.2d.nortn
      image.sample.c.b.o.2darray.nortn image.sample.c.b.o.3d.nortn image.sample.c.b.o.cube.nortn
      image.sample.c.cd.1d.nortn image.sample.c.cd.1darray.nortn image.sample.c.cd.2d.nortn
      image.sample.c.cd.2darray.nortn image.sample.c.cd.3d.nortn image.sample.c.cd.cl.1d.nortn
      image.sample.c.cd.cl.1darray.nortn image.sample.c.cd.cl.2d.nortn image.sample.c.cd.cl.2darray.nortn
      image.sample.c.cd.cl.3d.nortn image.sample.c.cd.cl.cube.nortn image.sample.c.cd.cl.o.1d.nortn
      image.sample.c.cd.cl.o.1darray.nortn image.sample.c.cd.cl.o.2d.nortn image.sample.c.cd.cl.o.2darray.nortn
      image.sample.c.cd.cl.o.3d.nortn image.sample.c.cd.cl.o.cube.nortn image.sample.c.cd.cube.nortn
      image.sample.c.cd.o.1d.nortn image.sample.c.cd.o.1darray.nortn image.sample.c.cd.o.2d.nortn
      image.sample.c.cd.o.2darray.nortn image.sample.c.cd.o.3d.nortn image.sample.c.cd.o.cube.nortn
      image.sample.c.cl.1d.nortn image.sample.c.cl.1darray.nortn image.sample.c.cl.2d.nortn
      image.sample.c.cl.2darray.nortn image.sample.c.cl.3d.nortn image.sample.c.cl.cube.nortn
      image.sample.c.cl.o.1d.nortn image.sample.c.cl.o.1darray.nortn image.sample.c.cl.o.2d.nortn
      image.sample.c.cl.o.2darray.nortn image.sample.c.cl.o.3d.nortn image.sample.c.cl.o.cube.nortn
      image.sample.c.cube.nortn image.sample.c.d.1d.nortn image.sample.c.d.1darray.nortn image.sample.c.d.2d.nortn
      image.sample.c.d.2darray.nortn image.sample.c.d.3d.nortn image.sample.c.d.cl.1d.nortn
      image.sample.c.d.cl.1darray.nortn image.sample.c.d.cl.2d.nortn image.sample.c.d.cl.2darray.nortn
      image.sample.c.d.cl.3d.nortn image.sample.c.d.cl.cube.nortn image.sample.c.d.cl.o.1d.nortn
      image.sample.c.d.cl.o.1darray.nortn image.sample.c.d.cl.o.2d.nortn image.sample.c.d.cl.o.2darray.nortn
      image.sample.c.d.cl.o.3d.nortn image.sample.c.d.cl.o.cube.nortn image.sample.c.d.cube.nortn
      image.sample.c.d.o.1d.nortn image.sample.c.d.o.1darray.nortn image.sample.c.d.o.2d.nortn
      image.sample.c.d.o.2darray.nortn image.sample.c.d.o.3d.nortn image.sample.c.d.o.cube.nortn
      image.sample.c.l.1d.nortn image.sample.c.l.1darray.nortn image.sample.c.l.2d.nortn
      image.sample.c.l.2darray.nortn image.sample.c.l.3d.nortn image.sample.c.l.cube.nortn
      image.sample.c.l.o.1d.nortn image.sample.c.l.o.1darray.nortn image.sample.c.l.o.2d.nortn
      image.sample.c.l.o.2darray.nortn image.sample.c.l.o.3d.nortn image.sample.c.l.o.cube.nortn
      image.sample.c.lz.1d.nortn image.sample.c.lz.1darray.nortn image.sample.c.lz.2d.nortn
      image.sample.c.lz.2darray.nortn image.sample.c.lz.3d.nortn image.sample.c.lz.cube.nortn
      image.sample.c.lz.o.1d.nortn image.sample.c.lz.o.1darray.nortn image.sample.c.lz.o.2d.nortn
      image.sample.c.lz.o.2darray.nortn image.sample.c.lz.o.3d.nortn image.sample.c.lz.o.cube.nortn
      image.sample.c.o.1d.nortn image.sample.c.o.1darray.nortn image.sample.c.o.2d.nortn
      image.sample.c.o.2darray.nortn image.sample.c.o.3d.nortn image.sample.c.o.cube.nortn
      image.sample.cd.1d.nortn image.sample.cd.1darray.nortn image.sample.cd.2d.nortn
      image.sample.cd.2darray.nortn image.sample.cd.3d.nortn image.sample.cd.cl.1d.nortn
      image.sample.cd.cl.1darray.nortn image.sample.cd.cl.2d.nortn image.sample.cd.cl.2darray.nortn
      image.sample.cd.cl.3d.nortn image.sample.cd.cl.cube.nortn image.sample.cd.cl.o.1d.nortn
      image.sample.cd.cl.o.1darray.nortn image.sample.cd.cl.o.2d.nortn image.sample.cd.cl.o.2darray.nortn
      image.sample.cd.cl.o.3d.nortn image.sample.cd.cl.o.cube.nortn image.sample.cd.cube.nortn
      image.sample.cd.o.1d.nortn image.sample.cd.o.1darray.nortn image.sample.cd.o.2d.nortn
      image.sample.cd.o.2darray.nortn image.sample.cd.o.3d.nortn image.sample.cd.o.cube.nortn
      image.sample.cl.1d.nortn image.sample.cl.1darray.nortn image.sample.cl.2d.nortn
      image.sample.cl.2darray.nortn image.sample.cl.3d.nortn image.sample.cl.cube.nortn image.sample.cl.o.1d.nortn
      image.sample.cl.o.1darray.nortn image.sample.cl.o.2d.nortn image.sample.cl.o.2darray.nortn
      image.sample.cl.o.3d.nortn image.sample.cl.o.cube.nortn image.sample.cube.nortn image.sample.d.1d.nortn
      image.sample.d.1darray.nortn image.sample.d.2d.nortn image.sample.d.2darray.nortn image.sample.d.3d.nortn
      image.sample.d.cl.1d.nortn image.sample.d.cl.1darray.nortn image.sample.d.cl.2d.nortn
      image.sample.d.cl.2darray.nortn image.sample.d.cl.3d.nortn image.sample.d.cl.cube.nortn
      image.sample.d.cl.o.1d.nortn image.sample.d.cl.o.1darray.nortn image.sample.d.cl.o.2d.nortn
      image.sample.d.cl.o.2darray.nortn image.sample.d.cl.o.3d.nortn image.sample.d.cl.o.cube.nortn
      image.sample.d.cube.nortn image.sample.d.o.1d.nortn image.sample.d.o.1darray.nortn image.sample.d.o.2d.nortn
      image.sample.d.o.2darray.nortn image.sample.d.o.3d.nortn image.sample.d.o.cube.nortn image.sample.l.1d.nortn
      image.sample.l.1darray.nortn image.sample.l.2d.nortn image.sample.l.2darray.nortn image.sample.l.3d.nortn
      image.sample.l.cube.nortn image.sample.l.o.1d.nortn image.sample.l.o.1darray.nortn image.sample.l.o.2d.nortn
      image.sample.l.o.2darray.nortn image.sample.l.o.3d.nortn image.sample.l.o.cube.nortn
      image.sample.lz.1d.nortn image.sample.lz.1darray.nortn image.sample.lz.2d.nortn
      image.sample.lz.2darray.nortn image.sample.lz.3d.nortn image.sample.lz.cube.nortn image.sample.lz.o.1d.nortn
      image.sample.lz.o.1darray.nortn image.sample.lz.o.2d.nortn image.sample.lz.o.2darray.nortn
      image.sample.lz.o.3d.nortn image.sample.lz.o.cube.nortn image.sample.o.1d.nortn image.sample.o.1darray.nortn
      image.sample.o.2d.nortn image.sample.o.2darray.nortn image.sample.o.3d.nortn image.sample.o.cube.nortn
      interp.p10 interp.p2.rtz pops raw.atomic raw.ptr.atomic`,
    20: `ashr bitop3 cvt.scalef32 cvt.sr.bf16 cvt.sr.f16 ds.read fdot2c init.whole mfma.f32.16x16x32.bf16
      mfma.f32.16x16x32.f16 mfma.f32.32x32x16.bf16 mfma.f32.32x32x16.f16 mfma.i32.16x16x64 mfma.i32.32x32x32
      mfma.scale permlane16.swap permlane32 prng s.buffer.prefetch s.get.named s.prefetch smfmac.f32.16x16x128
      smfmac.f32.16x16x64.bf16 smfmac.f32.16x16x64.f16 smfmac.f32.32x32x32.bf16 smfmac.f32.32x32x32.f16
      smfmac.f32.32x32x64 smfmac.i32.16x16x128 smfmac.i32.32x32x64 struct.atomic struct.ptr.atomic`,
    21: `cvt.f16 cvt.f32.fp8.e5m3 cvt.off cvt.pk.f16 dead ds.atomic ds.bpermute.fi ds.bvh ds.load global.load.tr4
      global.load.tr6 image.bvh.dual image.bvh8 load s.monitor s.setprio.inc s.wait.asynccnt s.wait.tensorcnt tanh
      tensor wave.reduce`,
    22: `add call cluster cooperative cvt.pk.bf8.f16 cvt.pk.fp8.f16 cvt.pk.fp8.f32.e5m3 cvt.scale cvt.scalef32.pk16
      cvt.scalef32.pk8 cvt.scalef32.sr.pk16 cvt.scalef32.sr.pk8 cvt.sr cvt.sr.fp8.f32.e5m3 flat global perm.pk16
      permlane pk raw.buffer.atomic.sub.clamp raw.ptr.buffer.atomic.sub.clamp s.cluster sat
      struct.buffer.atomic.sub.clamp struct.ptr.buffer.atomic.sub.clamp swmmac swmmac.i32.16x16x128
      wave.reduce.fadd wave.reduce.fmax wave.reduce.fmin wave.reduce.fsub wave.shuffle wmma`,
  },
  arm: {
    9: "cmse",
    10: "cls cls64 gnu mve mve.vcvt.narrow neon.vcadd",
    11: `cde mve.abs mve.addlv mve.addv mve.cls mve.clz mve.fma.predicated mve.maxav mve.maxnmav mve.maxnmv mve.maxv
      mve.minav mve.minnmav mve.minnmv mve.minv mve.mvn mve.neg mve.qabs mve.qneg mve.vbrsr mve.vcls mve.vcvt
      mve.vcvt.fp.int.predicated mve.vcvta mve.vcvtm mve.vcvtn mve.vcvtp mve.vddup mve.vdwdup mve.vidup mve.viwdup
      mve.vmaxa mve.vmaxnma mve.vmina mve.vminnma mve.vmla mve.vmlas mve.vmovl mve.vmovn mve.vqdmlad mve.vqdmlah
      mve.vqdmlash mve.vqdmull mve.vqmovn mve.vqrdmlah mve.vqrdmlash mve.vreinterpretq mve.vrev
      mve.vrinta.predicated mve.vrintm.predicated mve.vrintn mve.vrintp.predicated mve.vrintx.predicated
      mve.vrintz.predicated mve.vsbc mve.vshlc neon.bfdot neon.bfmlalb neon.bfmlalt neon.bfmmla neon.smmla
      neon.ummla neon.usdot neon.usmmla neon.vcvtbfp2bf neon.vcvtfp2bf`,
    14: "neon.vqrdmlah neon.vqrdmlsh",
    22: `mve.cmp mve.fma mve.vadd mve.vcvt.fp mve.vcvt.int mve.vmaxnm mve.vminnm mve.vmul mve.vrinta mve.vrintm
      mve.vrintp mve.vrintx mve.vrintz mve.vsub`,
  },
  bpf: {
    10: "preserve.field",
    11: "btf",
    12: "passthrough preserve",
    14: "compare",
    18: "getelementptr",
  },
  dx: {
    15: "flattened group.id thread",
    19: "all any dot2 dot3 dot4 frac imad isinf lerp rsqrt sdot uclamp udot umad",
    20: "*",
    21: "dot2add resource.handlefromimplicitbinding resource.load.cbufferrow wave.get",
    22: `ddx ddy isnan legacyf16tof32 load resource.getdimensions resource.nonuniformindex store wave.ballot
      wave.reduce.min wave.reduce.umin`,
  },
  hexagon: {
    8: "F2.dfadd F2.dfsub M2.mnaci S2.mask V6.vaddcarrysat V6.vasr V6.vrotr V6.vsatdw vmemcpy vmemset",
    11: "A7 F2.dfmax F2.dfmin F2.dfmpyfix F2.dfmpyhh F2.dfmpylh F2.dfmpyll M7 V6.pred.typecast Y2.dcfetch",
    13: `V6.v6mpyhubs10 V6.v6mpyvubs10 V6.vL32b V6.vS32Ub V6.vS32b.npred V6.vS32b.nt.npred V6.vS32b.nt.pred
      V6.vS32b.pred Y6`,
    14: `V6.vabs V6.vadd V6.vasrvuhubrndsat V6.vasrvuhubsat V6.vasrvwuhrndsat V6.vasrvwuhsat V6.vassign.fp
      V6.vconv.hf V6.vconv.sf V6.vcvt V6.vdmpy V6.vfmax V6.vfmin V6.vfneg V6.vgthf V6.vgtsf V6.vmax V6.vmin
      V6.vmpy V6.vmpyuhvs V6.vsub`,
    15: "instrprof",
    16: `V6.vadd.sf.bf V6.vaddcarryo V6.vconv.h V6.vconv.hf.h V6.vconv.sf.w V6.vconv.w V6.vcvt.bf V6.vgtbf V6.vmax.bf
      V6.vmin.bf V6.vmpy.sf.bf V6.vmpyss V6.vmpyus V6.vmpyuu V6.vsub.sf.bf V6.vsubcarryo`,
    20: `V6.get V6.set V6.vabs.f8 V6.vadd.hf.f8 V6.vcvt.f8 V6.vcvt.hf.f8 V6.vcvt2 V6.vfmax.f8 V6.vfmin.f8 V6.vfneg.f8
      V6.vmerge V6.vmpy.hf.f8 V6.vmpy.rt V6.vsub.hf.f8`,
    22: `V6.vabs.qf16 V6.vabs.qf32 V6.valign4 V6.vconv V6.vconv.h.hf.rnd V6.veqhf V6.veqsf V6.vgather V6.vilog2
      V6.vneg V6.vsub.hf.mix V6.vsub.sf.mix`,
  },
  loongarch: {
    16: "*",
    18: "frecipe frsqrte lasx lsx",
    21: "masked.atomicrmw.max.i32 masked.atomicrmw.min.i32 masked.cmpxchg.i32",
    22: "lasx.cast lasx.concat lasx.extract lasx.insert",
  },
  mips: {
    11: "ldr str",
  },
  nvvm: {
    7: `fma.rn.d fma.rn.f fma.rn.ftz.f fmax.d fmax.f fmax.ftz.f fmin.d fmin.f fmin.ftz.f sad.i sad.ui
      wmma.m16n16k16.load.a.col.f16 wmma.m16n16k16.load.a.col.stride.f16 wmma.m16n16k16.load.a.row.f16
      wmma.m16n16k16.load.a.row.stride.f16 wmma.m16n16k16.load.b.col.f16 wmma.m16n16k16.load.b.col.stride.f16
      wmma.m16n16k16.load.b.row.f16 wmma.m16n16k16.load.b.row.stride.f16 wmma.m16n16k16.load.c
      wmma.m16n16k16.mma.col.col.f16 wmma.m16n16k16.mma.col.col.f32 wmma.m16n16k16.mma.col.row.f16
      wmma.m16n16k16.mma.col.row.f32 wmma.m16n16k16.mma.row.col.f16 wmma.m16n16k16.mma.row.col.f32
      wmma.m16n16k16.mma.row.row.f16 wmma.m16n16k16.mma.row.row.f32 wmma.m16n16k16.store
      wmma.m32n8k16.load.a.col.f16 wmma.m32n8k16.load.a.col.stride.f16 wmma.m32n8k16.load.a.row.f16
      wmma.m32n8k16.load.a.row.stride.f16 wmma.m32n8k16.load.b.col.f16 wmma.m32n8k16.load.b.col.stride.f16
      wmma.m32n8k16.load.b.row.f16 wmma.m32n8k16.load.b.row.stride.f16 wmma.m32n8k16.load.c
      wmma.m32n8k16.mma.col.col.f16 wmma.m32n8k16.mma.col.col.f32 wmma.m32n8k16.mma.col.row.f16
      wmma.m32n8k16.mma.col.row.f32 wmma.m32n8k16.mma.row.col.f16 wmma.m32n8k16.mma.row.col.f32
      wmma.m32n8k16.mma.row.row.f16 wmma.m32n8k16.mma.row.row.f32 wmma.m32n8k16.store wmma.m8n32k16.load.a.col.f16
      wmma.m8n32k16.load.a.col.stride.f16 wmma.m8n32k16.load.a.row.f16 wmma.m8n32k16.load.a.row.stride.f16
      wmma.m8n32k16.load.b.col.f16 wmma.m8n32k16.load.b.col.stride.f16 wmma.m8n32k16.load.b.row.f16
      wmma.m8n32k16.load.b.row.stride.f16 wmma.m8n32k16.load.c wmma.m8n32k16.mma.col.col.f16
      wmma.m8n32k16.mma.col.col.f32 wmma.m8n32k16.mma.col.row.f16 wmma.m8n32k16.mma.col.row.f32
      wmma.m8n32k16.mma.row.col.f16 wmma.m8n32k16.mma.row.col.f32 wmma.m8n32k16.mma.row.row.f16
      wmma.m8n32k16.mma.row.row.f32 wmma.m8n32k16.store`,
    9: `wmma wmma.m16n16k16.load.c.col.s32 wmma.m16n16k16.load.c.col.stride.s32 wmma.m16n16k16.load.c.row.s32
      wmma.m16n16k16.load.c.row.stride.s32 wmma.m16n16k16.store.d.col.s32 wmma.m16n16k16.store.d.col.stride.s32
      wmma.m16n16k16.store.d.row.s32 wmma.m16n16k16.store.d.row.stride.s32 wmma.m32n8k16.load.c.col.s32
      wmma.m32n8k16.load.c.col.stride.s32 wmma.m32n8k16.load.c.row.s32 wmma.m32n8k16.load.c.row.stride.s32
      wmma.m32n8k16.store.d.col.s32 wmma.m32n8k16.store.d.col.stride.s32 wmma.m32n8k16.store.d.row.s32
      wmma.m32n8k16.store.d.row.stride.s32 wmma.m8n32k16.load.c.col.s32 wmma.m8n32k16.load.c.col.stride.s32
      wmma.m8n32k16.load.c.row.s32 wmma.m8n32k16.load.c.row.stride.s32 wmma.m8n32k16.store.d.col.s32
      wmma.m8n32k16.store.d.col.stride.s32 wmma.m8n32k16.store.d.row.s32 wmma.m8n32k16.store.d.row.stride.s32`,
    10: `mma.m8n8k4 shfl.bfly.f32p shfl.bfly.i32p shfl.down.f32p shfl.down.i32p shfl.idx.f32p shfl.idx.i32p
      shfl.sync.bfly.f32p shfl.sync.bfly.i32p shfl.sync.down.f32p shfl.sync.down.i32p shfl.sync.idx.f32p
      shfl.sync.idx.i32p shfl.sync.up.f32p shfl.sync.up.i32p shfl.up.f32p shfl.up.i32p`,
    13: `cp mbarrier mma mma.m16n8k16.row.col.f16.f16 mma.m16n8k16.row.col.f32.f32 mma.m8n8k4.row.col.f64 redux
      wmma.m16n16k16.load.a.col.bf16 wmma.m16n16k16.load.a.col.stride.bf16 wmma.m16n16k16.load.a.row.bf16
      wmma.m16n16k16.load.a.row.stride.bf16 wmma.m16n16k16.load.b.col.bf16 wmma.m16n16k16.load.b.col.stride.bf16
      wmma.m16n16k16.load.b.row.bf16 wmma.m16n16k16.load.b.row.stride.bf16 wmma.m16n16k16.mma.col.col.bf16
      wmma.m16n16k16.mma.col.row.bf16 wmma.m16n16k16.mma.row.col.bf16 wmma.m16n16k16.mma.row.row.bf16
      wmma.m16n16k8 wmma.m32n8k16.load.a.col.bf16 wmma.m32n8k16.load.a.col.stride.bf16
      wmma.m32n8k16.load.a.row.bf16 wmma.m32n8k16.load.a.row.stride.bf16 wmma.m32n8k16.load.b.col.bf16
      wmma.m32n8k16.load.b.col.stride.bf16 wmma.m32n8k16.load.b.row.bf16 wmma.m32n8k16.load.b.row.stride.bf16
      wmma.m32n8k16.mma.col.col.bf16 wmma.m32n8k16.mma.col.row.bf16 wmma.m32n8k16.mma.row.col.bf16
      wmma.m32n8k16.mma.row.row.bf16 wmma.m8n32k16.load.a.col.bf16 wmma.m8n32k16.load.a.col.stride.bf16
      wmma.m8n32k16.load.a.row.bf16 wmma.m8n32k16.load.a.row.stride.bf16 wmma.m8n32k16.load.b.col.bf16
      wmma.m8n32k16.load.b.col.stride.bf16 wmma.m8n32k16.load.b.row.bf16 wmma.m8n32k16.load.b.row.stride.bf16
      wmma.m8n32k16.mma.col.col.bf16 wmma.m8n32k16.mma.col.row.bf16 wmma.m8n32k16.mma.row.col.bf16
      wmma.m8n32k16.mma.row.row.bf16 wmma.m8n8k128.mma wmma.m8n8k4`,
    14: "f2bf16 f2tf32.rna ff2bf16x2 ff2f16x2 ldmatrix.sync.aligned.m8n8",
    15: "fma.rn fmax fmin neg rcp.approx.ftz.f",
    17: `barrier bf2h cp.async.ca.shared.global.16.s cp.async.ca.shared.global.4.s cp.async.ca.shared.global.8.s
      cp.async.cg.shared.global.16.s fence.sc fma.rn.ftz.bf16 fma.rn.ftz.bf16x2 fma.rn.ftz.relu.bf16
      fma.rn.ftz.relu.bf16x2 fma.rn.ftz.sat.bf16 fma.rn.ftz.sat.bf16x2 fma.rn.sat.bf16 fma.rn.sat.bf16x2
      fmax.ftz.bf16 fmax.ftz.bf16x2 fmax.ftz.nan.bf16 fmax.ftz.nan.bf16x2 fmax.ftz.nan.xorsign.abs.bf16
      fmax.ftz.nan.xorsign.abs.bf16x2 fmax.ftz.xorsign.abs.bf16 fmax.ftz.xorsign.abs.bf16x2 fmin.ftz.bf16
      fmin.ftz.bf16x2 fmin.ftz.nan.bf16 fmin.ftz.nan.bf16x2 fmin.ftz.nan.xorsign.abs.bf16
      fmin.ftz.nan.xorsign.abs.bf16x2 fmin.ftz.xorsign.abs.bf16 fmin.ftz.xorsign.abs.bf16x2 getctarank
      is_explicit_cluster isspacep.shared.cluster mapa read.ptx.sreg.cluster read.ptx.sreg.clusterid
      read.ptx.sreg.nclusterid`,
    18: `barrier.cluster.arrive.aligned barrier.cluster.arrive.relaxed.aligned barrier.cluster.wait.aligned
      cp.async.bulk.commit cp.async.bulk.wait mulhi.s mulhi.us sad setmaxnreg tex.unified.cube.array.grad
      tex.unified.cube.grad`,
    19: "activemask exit nanosleep read.ptx.sreg.globaltimer rsqrt.approx.ftz.d",
    20: `cp.async.bulk div.full e4m3x2 e5m2x2 elect f16x2 f2tf32 f2tf32.rna.satfinite fence.proxy.tensormap_generic
      ff.to.e4m3x2 ff.to.e5m2x2 flo fshl fshr griddepcontrol idp2a idp4a wgmma`,
    21: `applypriority barrier.cta bf16x2 bmsk clusterlaunchcontrol cp.async.bulk.shared.cta.to.global.bytemask
      discard e2m1x2 e2m3x2 e3m2x2 fabs ff internal ldmatrix pm prefetch prefetchu prmt.b4e prmt.ecl prmt.ecr
      prmt.f4e prmt.rc16 prmt.rc8 redux.sync.fmax redux.sync.fmin sext st tcgen05 ue8m0x2 zext`,
    22: `add.rm.ftz.sat add.rm.sat add.rn.ftz.sat add.rn.sat add.rp.ftz.sat add.rp.sat add.rz.ftz.sat add.rz.sat
      barrier.cta.red cp.async.bulk.global.to.shared.cta cp.async.bulk.tensor.g2s.cta
      cp.async.bulk.tensor.g2s.im2col.w cp.async.bulk.tensor.g2s.tile.gather4
      cp.async.bulk.tensor.prefetch.im2col.w cp.async.bulk.tensor.prefetch.tile.gather4
      cp.async.bulk.tensor.s2g.tile.scatter4 ex2 f2bf16.rn.relu.satfinite f2bf16.rn.satfinite
      f2bf16.rz.relu.satfinite f2bf16.rz.satfinite f2f16 f32x4 fence ff2bf16x2.rn.relu.satfinite
      ff2bf16x2.rn.satfinite ff2bf16x2.rs ff2bf16x2.rz.relu.satfinite ff2bf16x2.rz.satfinite
      ff2f16x2.rn.relu.satfinite ff2f16x2.rn.satfinite ff2f16x2.rs ff2f16x2.rz.relu.satfinite
      ff2f16x2.rz.satfinite fma.rm.ftz.sat fma.rm.sat fma.rn.ftz.sat.f fma.rn.sat.f fma.rp.ftz.sat fma.rp.sat
      fma.rz.ftz.sat fma.rz.sat mbarrier.arrive.drop.expect mbarrier.arrive.drop.relaxed
      mbarrier.arrive.drop.scope mbarrier.arrive.expect mbarrier.arrive.relaxed mbarrier.arrive.scope
      mbarrier.complete mbarrier.expect mbarrier.test.wait.parity mbarrier.test.wait.relaxed
      mbarrier.test.wait.scope mbarrier.try mma.block mma.m16n8k16.row.col.f16 mma.m16n8k16.row.col.f32
      mma.m16n8k16.row.col.f64 mma.m16n8k32.row.col.f16 mma.m16n8k32.row.col.f32 mma.m16n8k32.row.col.kind
      mma.m16n8k4.row.col.f64 mma.m16n8k8.row.col.f64 mma.sp prefetch.tensormap read.ptx.sreg.aggr_smem_size
      read.ptx.sreg.dynamic_smem_size read.ptx.sreg.globaltimer.lo read.ptx.sreg.total_smem_size stmatrix
      tcgen05.mma tensormap`,
  },
  ppc: {
    7: `addf128 altivec bpermd cfence dcba dcbf dcbi dcbst dcbt dcbtst dcbz dcbzl divde divdeu divf128 divwe divweu
      fmaf128 get lwsync mulf128 set sqrtf128 subf128 sync tabort tabortdc tabortdci tabortwc tabortwci tbegin
      tcheck tend tendall trechkpt treclaim tresume truncf128 tsr tsuspend ttest vsx`,
    8: "scalar",
    9: "setrnd",
    11: `altivec.vcfuged altivec.vclrlb altivec.vclrrb altivec.vclzdm altivec.vctzdm altivec.vgnb altivec.vinsblx
      altivec.vinsbrx altivec.vinsbvlx altivec.vinsbvrx altivec.vinsd altivec.vinsdlx altivec.vinsdrx
      altivec.vinshlx altivec.vinshrx altivec.vinshvlx altivec.vinshvrx altivec.vinsw altivec.vinswlx
      altivec.vinswrx altivec.vinswvlx altivec.vinswvrx altivec.vmsumudm altivec.vpdepd altivec.vpextd
      altivec.vsldbi altivec.vsrdbi cfuged cntlzdm cnttzdm dcbfl dcbflp dcbt.with dcbtst.with eieio isync pdepd
      pextd vsx.xvtlsbb vsx.xxblendvb vsx.xxblendvd vsx.xxblendvh vsx.xxblendvw vsx.xxeval vsx.xxgenpcvbm
      vsx.xxgenpcvdm vsx.xxgenpcvhm vsx.xxgenpcvwm vsx.xxpermx`,
    12: `altivec.mtvsrbm altivec.mtvsrdm altivec.mtvsrhm altivec.mtvsrqm altivec.mtvsrwm altivec.vcmpequq
      altivec.vcmpgtsq altivec.vcmpgtuq altivec.vcntmbb altivec.vcntmbd altivec.vcntmbh altivec.vcntmbw
      altivec.vdivesd altivec.vdivesq altivec.vdivesw altivec.vdiveud altivec.vdiveuq altivec.vdiveuw
      altivec.vexpandbm altivec.vexpanddm altivec.vexpandhm altivec.vexpandqm altivec.vexpandwm altivec.vextddvlx
      altivec.vextddvrx altivec.vextdubvlx altivec.vextdubvrx altivec.vextduhvlx altivec.vextduhvrx
      altivec.vextduwvlx altivec.vextduwvrx altivec.vextractbm altivec.vextractdm altivec.vextracthm
      altivec.vextractqm altivec.vextractwm altivec.vextsb2d altivec.vextsb2w altivec.vextsd2q altivec.vextsh2d
      altivec.vextsh2w altivec.vextsw2d altivec.vmsumcud altivec.vmulesd altivec.vmuleud altivec.vmulhsd
      altivec.vmulhsw altivec.vmulhud altivec.vmulhuw altivec.vmulosd altivec.vmuloud altivec.vrlqmi
      altivec.vrlqnm altivec.vstribl altivec.vstribr altivec.vstrihl altivec.vstrihr darn darn32 darnraw dcbfps
      dcbstps mma readflm setflm vsx.assemble vsx.disassemble vsx.lxvp vsx.stxvp vsx.xvcvbf16spn vsx.xvcvspbf16
      vsx.xvtdivdp vsx.xvtdivsp vsx.xvtsqrtdp vsx.xvtsqrtsp`,
    13: "* vsx.xvcvspsxds vsx.xvcvspuxds",
    14: "addex altivec.crypto.vpermxor.be altivec.vbpermd atomic bcdadd bcdsub compare convert pack unpack",
    15: "fnabs fnabss fnmsub maxfe maxfl maxfs minfe minfl minfs",
    16: "test",
    18: "fence mffsl",
    19: "fixed rldimi rlwimi rlwnm",
    20: "addg6s addg6sd cbcdtd cbcdtdd cdtbcd cdtbcdd",
    21: `lbarx ldarx lharx lwarx mma.dmmr mma.dmsetdmrz mma.dmsha2hash mma.dmsha3hash mma.dmxor mma.dmxvbf16gerx2
      mma.dmxvbf16gerx2nn mma.dmxvbf16gerx2np mma.dmxvbf16gerx2pn mma.dmxvbf16gerx2pp mma.dmxvf16gerx2
      mma.dmxvf16gerx2nn mma.dmxvf16gerx2np mma.dmxvf16gerx2pn mma.dmxvf16gerx2pp mma.dmxvi8gerx4
      mma.dmxvi8gerx4pp mma.dmxvi8gerx4spp mma.dmxxextfdmr256 mma.dmxxextfdmr512 mma.dmxxinstdmr256
      mma.dmxxinstdmr512 mma.dmxxshapad mma.pmdmxvbf16gerx2 mma.pmdmxvbf16gerx2nn mma.pmdmxvbf16gerx2np
      mma.pmdmxvbf16gerx2pn mma.pmdmxvbf16gerx2pp mma.pmdmxvf16gerx2 mma.pmdmxvf16gerx2nn mma.pmdmxvf16gerx2np
      mma.pmdmxvf16gerx2pn mma.pmdmxvf16gerx2pp mma.pmdmxvi8gerx4 mma.pmdmxvi8gerx4pp mma.pmdmxvi8gerx4spp
      national2packed packed2national packed2zoned zoned2packed`,
    22: `amo bcdcopysign bcdsetsign mma.build mma.disassemble.dmr vsx.lxvprl vsx.lxvprll vsx.lxvrl vsx.lxvrll
      vsx.stxvprl vsx.stxvprll vsx.stxvrl vsx.stxvrll vsx.xvrlw`,
  },
  riscv: {
    12: "*",
    13: "clmul clmulh clmulr orc vmsge vmsgeu vrgather vrgatherei16",
    14: `aes32dsi aes32dsmi aes32esi aes32esmi aes64ds aes64dsm aes64es aes64esm aes64im aes64ks1i aes64ks2 brev8
      sha256sig0 sha256sig1 sha256sum0 sha256sum1 sha512sig0 sha512sig0h sha512sig0l sha512sig1 sha512sig1h
      sha512sig1l sha512sum0 sha512sum0r sha512sum1 sha512sum1r sm3p0 sm3p1 sm4ed sm4ks unzip vcpop vfredusum
      vfwredusum vlm vmandn vmorn vsm xperm4 xperm8 zip`,
    16: "th",
    17: "sf.vc",
    18: `cv sf.vfnrclip sf.vfwmacc sf.vqmacc sf.vqmaccsu sf.vqmaccu sf.vqmaccus vaesdf vaesdm vaesef vaesem vaeskf1
      vaeskf2 vaesz vandn vbrev vbrev8 vclmul vclmulh vclz vcpopv vctz vfncvtbf16 vfwcvtbf16 vfwmaccbf16 vghsh
      vgmul vrev8 vrol vror vsha2ch vsha2cl vsha2ms vsm3c vsm3me vsm4k vsm4r vwsll`,
    19: "cv.alu.clip cv.alu.clipu cv.mac mopr moprr sf.vc.i sf.vc.x",
    20: "cv.alu tuple",
    21: "nds pause seg2 seg3 seg4 seg5 seg6 seg7 seg8",
    22: `cv.elw masked mips nds.ffb nds.ffmism nds.ffzmism nds.flmism sf sseg2 sseg3 sseg4 sseg5 sseg6 sseg7 sseg8
      vfncvt.f.f.q vfncvt.f.f.w.alt vfncvt.sat vfwcvt.f.f.v.alt vqdot vqdotsu vqdotu vqdotus`,
  },
  s390: {
    9: "vsld vsrd vstrsb vstrsf vstrsh vstrszb vstrszf vstrszh",
    13: "vcfn vclfnhs vclfnls vcnf vcrnfs",
    20: `bdepg bextg vavglq vavgq vceqqs vchlqs vchqs veval vgemb vgemf vgemg vgemh vgemq vmaeg vmahg vmahq vmaleg
      vmalhg vmalhq vmalog vmaog vmeg vmhg vmhq vmleg vmlhg vmlhq vmlog vmog vuphg vuplg vuplhg vupllg`,
  },
  spv: {
    15: "assign bitcast cmpxchg extractelt extractv gep init insertelt insertv load store switch track unref",
    16: "alloca unreachable",
    17: "undef",
    18: "assign.ptr assume expect ptrcast",
    19: "all alloca.array any assign.decoration const inline lerp lifetime rsqrt",
    20: "*",
    21: `assign.aliasing assign.fpmaxerror faceforward flattened generic global group.id num reflect
      resource.handlefromimplicitbinding smoothstep subgroup thread wave.get workgroup`,
    22: `ddx ddy fwidth isinf isnan pushconstant refract resource.counterhandlefrombinding
      resource.counterhandlefromimplicitbinding resource.getdimensions resource.nonuniformindex unpackhalf2x16
      wave.ballot wave.reduce.min wave.reduce.umin`,
  },
  ve: {
    12: "*",
    15: `vl.fencec vl.fencei vl.fencem vl.fidcr vl.lcr vl.pvbrv vl.pvbrvlo vl.pvbrvup vl.pvldz vl.pvldzlo vl.pvldzup
      vl.pvpcnt vl.pvpcntlo vl.pvpcntup vl.scr vl.tscr vl.vbrv vl.vldz vl.vpcnt`,
  },
  wasm: {
    7: "get landingpad lsda memory throw",
    8: "alltrue anytrue bitselect trunc.saturate",
    9: "tls.size",
    10: "*",
    11: "bitmask pmax pmin shuffle",
    12: "catch extadd memory.atomic rethrow",
    13: "q15mulr",
    14: "ref relaxed table",
    15: "ref.is_null relaxed.q15mulr relaxed.trunc.signed.zero relaxed.trunc.unsigned.zero",
    16: "relaxed.dot relaxed.laneselect relaxed.madd relaxed.nmadd table.get table.set",
    19: `extract loadf16 ref.is_null.exn ref.null.exn splat storef16 table.fill.exnref table.get.exnref
      table.grow.exnref table.set.exnref`,
    20: "replace",
    22: "ref.test",
  },
  x86: {
    8: `addcarry avx512.kadd avx512.ktestc avx512.ktestz avx512.mask.gather avx512.mask.gather3div2
      avx512.mask.gather3div4 avx512.mask.gather3div8 avx512.mask.gather3siv2 avx512.mask.gather3siv4
      avx512.mask.gather3siv8 avx512.mask.scatter avx512.mask.scatterdiv2 avx512.mask.scatterdiv4
      avx512.mask.scatterdiv8 avx512.mask.scattersiv2 avx512.mask.scattersiv4 avx512.mask.scattersiv8
      avx512.pmultishift avx512.vpshufbitqmb subborrow`,
    9: `avx2.pavg avx512.conflict avx512.mask.compress avx512.mask.expand avx512.pavg avx512.sitofp avx512.uitofp
      avx512.vp2intersect avx512bf16 enqcmd enqcmds sse2.pavg`,
    11: `fma ldtilecfg serialize sttilecfg tdpbf16ps tdpbssd tdpbsud tdpbusd tdpbuud tileloadd64 tileloaddt164
      tilerelease tilestored64 tilezero xresldtrk xsusldtrk`,
    12: `aesdec128kl aesdec256kl aesdecwide128kl aesdecwide256kl aesenc128kl aesenc256kl aesencwide128kl
      aesencwide256kl avx512.mask.cmp.pd avx512.mask.cmp.ps clui encodekey128 encodekey256 loadiwkey senduipi stui
      tdpbssd.internal testui tileloadd64.internal tilestored64.internal tilezero.internal`,
    13: `ldtilecfg.internal tdpbf16ps.internal tdpbsud.internal tdpbusd.internal tdpbuud.internal
      tileloaddt164.internal`,
    14: "avx512fp16 cast",
    15: "atomic.btc atomic.btr atomic.bts rdpru",
    16: `aadd32 aadd64 aand32 aand64 aor32 aor64 atomic atomic.btc.rm atomic.btr.rm atomic.bts.rm avx2.vpdpbssd
      avx2.vpdpbssds avx2.vpdpbsud avx2.vpdpbsuds avx2.vpdpbuud avx2.vpdpbuuds axor32 axor64 cmpccxadd32
      cmpccxadd64 tdpfp16ps vbcstnebf162ps128 vbcstnebf162ps256 vbcstnesh2ps128 vbcstnesh2ps256 vcvtneebf162ps128
      vcvtneebf162ps256 vcvtneeph2ps128 vcvtneeph2ps256 vcvtneobf162ps128 vcvtneobf162ps256 vcvtneoph2ps128
      vcvtneoph2ps256 vcvtneps2bf16128 vcvtneps2bf16256`,
    17: `avx2.vpdpwsud avx2.vpdpwsuds avx2.vpdpwusd avx2.vpdpwusds avx2.vpdpwuud avx2.vpdpwuuds tcmmimfp16ps
      tcmmrlfp16ps vsha512msg1 vsha512msg2 vsha512rnds2 vsm3msg1 vsm3msg2 vsm3rnds2 vsm4key4128 vsm4key4256
      vsm4rnds4128 vsm4rnds4256`,
    18: "urdmsr uwrmsr",
    20: `avx10 movrsdi movrshi movrsqi movrssi prefetchrs tcvtrowd2ps tcvtrowps2bf16h tcvtrowps2bf16l tcvtrowps2phh
      tcvtrowps2phl tdpbf8ps tdpbhf8ps tdphbf8ps tdphf8ps tileloaddrs64 tileloaddrst164 tilemovrow tmmultf32ps
      vsm4key4512 vsm4rnds4512`,
    21: `avx10.mask.vcvttpd2dqs.256 avx10.mask.vcvttpd2qqs.256 avx10.mask.vcvttpd2udqs.256
      avx10.mask.vcvttpd2uqqs.256 avx10.mask.vcvttps2dqs.256 avx10.mask.vcvttps2qqs.256
      avx10.mask.vcvttps2udqs.256 avx10.mask.vcvttps2uqqs.256 avx10.mask.vminmaxpd256 avx10.mask.vminmaxph256
      avx10.mask.vminmaxps256`,
    22: "tcvtrowd2psi tcvtrowps2bf16hi tcvtrowps2bf16li tcvtrowps2phhi tcvtrowps2phli tilemovrowi",
  },
};
