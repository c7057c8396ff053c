import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { downgraded, expectDowngrade, RELEASES, X86 } from "./downgrading.ts";

const test = testWithTools(...RELEASES.map((release) => `llvm-as-${release}`), "llvm-as-22");
const inFunction = (body) => `${X86}define void @f(ptr %p, i32 %a, float %x) {\n${body}\nret void\n}`;

test.each([
  ["() memory(argmem: read)", 15, "argmemonly readonly"],
  ["() memory(inaccessiblemem: write, argmem: read)", 14, "{ inaccessiblemem_or_argmemonly }"],
  ["() memory(errnomem: write)", 19, "memory(write, argmem: none, inaccessiblemem: none)"],
  ["() memory(target_mem0: read)", 16, "memory(inaccessiblemem: read)"],
  ["() nounwind memory(none)", 11, "{ nounwind }"],
  ["() willreturn memory(none)", 11, "readnone"],
  ["(ptr captures(none), ptr captures(address))", 19, "(ptr nocapture, ptr)"],
  ["(ptr nonnull align 4, ptr noundef nonnull)", 10, "(i8*, i8* nonnull)"],
  ["(i8 signext range(i8 0, 2), float nofpclass(nan))", 16, "(i8 signext, float)"],
  ['() uwtable(sync) null_pointer_is_valid "frame-pointer"="all"', 9, '"no-frame-pointer-elim"="true"'],
  ["() null_pointer_is_valid", 10, '"null-pointer-is-valid"="true"'],
  ['() nounwind "probe-stack"="inline-asm"', 10, "{ nounwind }"],
  ['() "target-cpu"="x86-64-v3" "target-features"="+cx8,+avx2"', 8, '"haswell" "target-features"="+avx2"'],
  ['() "target-cpu"="znver5"', 15, '"icelake-client"'],
  ['() "target-features"="+avx512f"', 19, '"+avx512f,+evex512"'],
])("the attributes of %s for %i", (rest, release, part) => {
  expectDowngrade(`${X86}declare void @f${rest}`, release, part);
});

test.each([
  ["%r = getelementptr inbounds nuw i8, ptr %p, i64 1", 16, "getelementptr inbounds i8"],
  ["%r = getelementptr nusw i8, ptr %p, i64 1", 16, "getelementptr i8"],
  ["store ptr getelementptr nuw inrange(0, 1) (i8, ptr @f, i64 1), ptr %p", 16, "getelementptr (i8"],
  ["%r = zext nneg i32 %a to i64\n%s = icmp samesign eq i32 %a, 1", 19, "zext nneg i32 %a to i64\n  %s = icmp eq"],
  ["%r = select fast i1 true, float %x, float poison", 8, "select i1 true, float %x, float undef"],
  ["%r = freeze i32 %a", 9, "%r = load volatile i32"],
  ["%r = cmpxchg ptr %p, i32 1, i32 2 release seq_cst", 12, "seq_cst seq_cst"],
  ["%r = load atomic <2 x float>, ptr %p acquire, align 8", 19, "load atomic i64"],
  ["%r = load i32, ptr %p, !range !{i32 0, i32 2}", 16, "~!range"],
  ["%r = load i32, ptr %p, !range !{i32 0, i32 2}, !noundef !{}", 16, "!range"],
  ['br i1 true, label %n, label %n, !prof !{!"branch_weights", !"expected", i32 1, i32 2}\nn:', 16, 'weights", i32 1'],
  [
    'callbr void asm "", "r,!i"(i32 %a) to label %n [label %m]\nm:\nbr label %n\nn:',
    14,
    '"r,i"(i32 %a, i8* blockaddress(@f, %m))',
  ],
  ['call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8), "cold"()]', 14, "i64 8) ]"],
])("%s for %i", (body, release, part) => {
  expectDowngrade(inFunction(body), release, part);
});

test.each([
  ["%r = alloca {i8, [2 x bfloat]}", "the type bfloat", 11],
  ["%r = alloca i8, align 1073741824", "an alignment of 1073741824", 14],
  ["%r = atomicrmw add ptr %p, i32 1 seq_cst, align 2", "an under-aligned atomicrmw", 13],
  ["call preserve_nonecc void %p()", "the calling convention preserve_nonecc", 19],
  ['call void %p() ["kcfi"(i32 1)]', 'the operand bundle "kcfi"', 16],
  ["call void %p(ptr byref(i8) %p)", "the attribute byref", 12],
  ["call void @llvm.set.rounding(i32 0)", "a call of @llvm.set.rounding", 13],
  [
    '%r = callbr i32 asm "", "=r,!i"() to label %n [label %m]\nm:\nstore i32 %r, ptr %p\nbr label %n\nn:',
    "a callbr's output on an indirect path",
    17,
  ],
])("%s is refused", (body, what, first) => {
  const problem = `error: LLVM ${first - 1} cannot express ${what} in @f; the first release that can is LLVM ${first}`;
  const attempt = () => downgraded(inFunction(body), first - 1);
  expect(attempt).toThrow(problem);
  expect(attempt).toThrow(":4:");
  expectDowngrade(inFunction(body), first);
});

test("a loop or a recursion that may be endless gets an effect", () => {
  const spin = (attributes, loop = "") =>
    `define void @f(ptr %p) ${attributes} {\nbr label %l\nl:\nbr label %l${loop}\n}\n!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}`;
  expectDowngrade(spin(""), 11, "call void @llvm.sideeffect()\n  br label %l");
  expectDowngrade(spin(""), 12, "~sideeffect");
  expectDowngrade(spin("mustprogress"), 11, "~sideeffect");
  expectDowngrade(spin("", ", !llvm.loop !0"), 11, "~sideeffect");
  expectDowngrade("define void @f(ptr %p) {\ncall void @f(ptr %p)\nret void\n}", 11, "sideeffect");
});

test("globals, module flags and NVPTX kernels", () => {
  const text = `target triple = "nvptx64-nvidia-cuda"
    $c = comdat nodeduplicate
    @c = global i8 0, comdat, code_model "large", no_sanitize_address
    define ptx_kernel void @k() "nvvm.maxntid"="8,4" { ret void }
    !llvm.module.flags = !{!0}
    !0 = !{i32 8, !"PIC Level", i32 2}`;
  expectDowngrade(text, 12, "@c = global i8 0\n", 'i32 7, !"PIC Level"', '@k, !"kernel", i32 1', '"maxntidy", i32 4');
});

const DEBUG = `@s = constant i8 0, !dbg !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
define void @f(i32 %a, i32 %b) !dbg !3 {
  %slot = alloca i32, !DIAssignID !7
    #dbg_assign(i32 poison, !5, !DIExpression(), !7, ptr %slot, !DIExpression(), !6)
    #dbg_value(!DIArgList(i32 %a), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_plus_uconst, 1, DW_OP_stack_value), !6)
    #dbg_value(!DIArgList(i32 %a, i32 %b), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 8), !6)
    #dbg_value(i32 %b, !5, !DIExpression(DW_OP_neg, DW_OP_stack_value), !6)
    #dbg_label(!DILabel(scope: !3, name: "l", file: !1, line: 1, column: 2), !6)
  ret void, !dbg !6
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C_plus_plus, file: !1, emissionKind: FullDebug, retainedTypes: !{!10, !11, !12, !13, !14})
!1 = !DIFile(filename: "a.cc", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !0, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, flags: DIFlagAllCallsDescribed, retainedNodes: !{!5, !8}, keyInstructions: true)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "v", scope: !3, type: !4)
!6 = !DILocation(line: 7, scope: !3, atomGroup: 1, atomRank: 1)
!7 = distinct !DIAssignID()
!8 = !DIImportedEntity(tag: DW_TAG_imported_declaration, scope: !3, entity: !4)
!9 = distinct !DIGlobalVariable(scope: !0, type: !4)
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, elements: !{!DISubrange(lowerBound: 2, upperBound: 5), !13})
!11 = !DIDerivedType(tag: DW_TAG_template_alias, name: "t", baseType: !4, extraData: !{})
!12 = !DIFixedPointType(name: "q", size: 8, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -2)
!13 = !DISubrangeType(name: "r", baseType: !4, lowerBound: 1, upperBound: 9)
!14 = !DICompositeType(tag: DW_TAG_variant_part, discriminator: !15, elements: !{!15})
!15 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, extraData: i64 1)
`;

test("debug info is never ignored, and keeps its lines", () => {
  for (const release of RELEASES)
    expectDowngrade(DEBUG, release, "!DILocation(line: 7, scope:", "DW_LANG_C_plus_plus_14");
  expectDowngrade(DEBUG, 19, "#dbg_assign(", "#dbg_value(i32 undef");
  expectDowngrade(DEBUG, 16, "@llvm.dbg.assign(", "@llvm.dbg.label(", "!DIArgList(i32 %a, i32 %b)", "imports:");
  const old = expectDowngrade(
    DEBUG,
    7,
    "~DIArgList",
    "~DIAssignID",
    "!DISubrange(count: 4, lowerBound: 2)",
    "(count: 9,",
  );
  expect(old).not.toMatch(/discriminator|extraData/);
  expect(old).toMatch(/metadata i32 %a, .*\(DW_OP_plus_uconst, 1, DW_OP_stack_value\)/);
  expect(old).toMatch(/metadata i32 undef, .*\(DW_OP_LLVM_fragment, 0, 8\)/);
});
