import type { Rule } from "../rule.ts";

export const scalarTbaa: Rule = {
  id: "scalar-tbaa",
  release: 3.4,
  change: "A `!tbaa` attachment became an access tag with a base type, an access type and an offset.",
  action: "A scalar type becomes a tag that accesses that type at offset 0, and a root loses its null parent.",
};

export const loopHints: Rule = {
  id: "loop-hints",
  release: 3.5,
  change: "The loop hints `llvm.vectorizer.*` became `llvm.loop.vectorize.*` and `llvm.loop.interleave.count`.",
  action: "They are renamed.",
};

export const debugTuples: Rule = {
  id: "debug-tuples",
  release: 3.7,
  change: "Debug info moved from plain tuples, with integer tags until 3.5 and header strings in 3.6, to `DI` nodes.",
  action:
    "Units, files, scopes, locations, types, variables and imports are translated. Whatever is malformed is " +
    "dropped with a warning.",
};

export const subprogramLinks: Rule = {
  id: "subprogram-links",
  release: 3.9,
  change:
    "A function now names its subprogram and a subprogram its unit, where the links had run the other way. " +
    "Units and definitions must be `distinct`.",
  action: "`function:` becomes a `!dbg` attachment and `subprograms:` becomes `unit:`.",
};

export const typeReferences: Rule = {
  id: "debug-type-references",
  release: 3.9,
  change: "Debug info can no longer refer to a type by its identifier string.",
  action: "The string is replaced by the type, or by a forward declaration if the module does not have it.",
};

export const variableExpressions: Rule = {
  id: "global-variable-expressions",
  release: 4,
  change: "A global names its debug info through a `DIGlobalVariableExpression`, in place of `variable:` and `expr:`.",
  action: "The expression is made, attached to the global and listed in the unit.",
};

export const checkedHints: Rule = {
  id: "checked-hints",
  release: 4,
  change: "From this release on, the verifier came to refuse malformed `!tbaa`, `!prof`, alias scopes and other hints.",
  action: "In input that may predate the check, a malformed hint is dropped. The program means the same without it.",
};

export const debugExpressions: Rule = {
  id: "debug-expressions",
  release: 5,
  change:
    "`DW_OP_plus` and `DW_OP_minus` lost their argument, `DW_OP_deref` came to apply where it stands, and a " +
    "release earlier `DW_OP_bit_piece` became `DW_OP_LLVM_fragment`.",
  action: "The expression is rewritten to compute the same.",
};

export const linkerOptions: Rule = {
  id: "linker-options",
  release: 5,
  change: "The module flag `Linker Options` became the named metadata `llvm.linker.options`.",
  action: "The options are copied there.",
};

export const debugFields: Rule = {
  id: "debug-fields",
  release: 5,
  change:
    "Debug info lost fields, first the file and line of a namespace and later a module's `isysroot`, and the " +
    "verifier grew stricter about the rest.",
  action:
    "Those fields are removed. What would make LLVM 22 discard all the debug info is repaired, or dropped alone " +
    "with a warning.",
};

export const debugVersion: Rule = {
  id: "debug-info-version",
  release: 3.4,
  change: "LLVM discards the debug info of a module whose `Debug Info Version` flag is missing or not current.",
  action:
    "The flag is set and the debug info kept. With `--like-llvm` it is discarded, unless it is text from before " +
    "3.9, which LLVM cannot read.",
};

export const moduleFlags: Rule = {
  id: "module-flags",
  release: 15,
  change:
    "Up to this release and since, the module flags for PIC, PIE, branch protection, Objective-C, Swift and AMDGPU " +
    "changed their names, values or ways of merging.",
  action: "They are rewritten as LLVM rewrites them, so that the module links with new ones.",
};

export const localImports: Rule = {
  id: "local-imports",
  release: 17,
  change: "An import inside a function is listed by its subprogram, no longer by the unit.",
  action: "It moves to the subprogram's `retainedNodes`.",
};

export const debugRecords: Rule = {
  id: "debug-records",
  release: 19,
  change: "Calls to `llvm.dbg.*` became debug records such as `#dbg_value`.",
  action:
    "Each call becomes a record and the declarations go. A value with an offset, which LLVM 6 removed, is marked " +
    "as unknown.",
};

export const nvvmAnnotations: Rule = {
  id: "nvvm-annotations",
  release: 21,
  change: "Kernel markers, launch bounds and alignments left `!nvvm.annotations`.",
  action: "They become the `ptx_kernel` calling convention and attributes. Other annotations stay.",
};

export const metadataRules: readonly Rule[] = [
  ...[scalarTbaa, debugVersion, loopHints, debugTuples, subprogramLinks, typeReferences, variableExpressions],
  ...[checkedHints, debugExpressions, linkerOptions, debugFields, moduleFlags, localImports, debugRecords],
  nvvmAnnotations,
];
