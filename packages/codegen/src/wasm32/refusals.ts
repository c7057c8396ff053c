/** What is refused outside of instructions: other targets, and requests that would otherwise be ignored. */
import { type GlobalValue, type GlobalVariable, IrError, type IrFunction, type Module } from "@wyrm/ir-core";
import type { DataImage } from "../data/image.ts";
import { passesVectorsAbove, refuseFunction, unmetRequestOf } from "../data/refusals.ts";
import { isDefinedHere, isSpecial, moduleFlagText, unsupportedIn } from "../data/special-globals.ts";

/** The sections from which a C library's start-up code runs functions. */
const RUN_SECTION = /^\.(init_array|fini_array|preinit_array|ctors|dtors)(\.|$)/;
const BIG_ENDIAN_TRIPLE =
  /^(p(ower)?pc(32|64|spe)?|mips(64|n32|isa32|isa64)?(r6)?|sparc(v9|64)?|s390x|systemz|m68k|lanai|(arm|thumb)eb\w*|\w+(eb|_be))(-|$)/;
/** Under WebAssembly's triples, a variable here is a global or a table of the engine. */
const ENGINE_ADDRESS_SPACE = 1;

const refuse = (fn: IrFunction, construct: string): never => refuseFunction(fn, construct, "wasm32");

export function refuseLayout(module: Module, pointerSizes: readonly number[], output: string): void {
  const { dataLayout, targetTriple, origin } = module;
  const fits = !dataLayout.isBigEndian && pointerSizes.includes(dataLayout.pointerBits());
  // A module that states no layout has been given ours.
  if (fits && !BIG_ENDIAN_TRIPLE.test(targetTriple)) return;
  const subject = fits ? `a module for the big-endian '${targetTriple}'` : `the data layout '${dataLayout.text}'`;
  throw new IrError(
    "unsupported",
    origin.locate(origin.declarationOffsets.get("datalayout") ?? -1),
    `${subject} cannot be compiled to ${output}, which is little-endian with pointers of ${pointerSizes.join(" or ")} bits`,
  );
}

/** An object meets other compilers' code, so it must have their ABI. */
export function refuseOtherTarget(module: Module): void {
  const { targetTriple, origin } = module;
  const refuseModule = (what: string): never => {
    throw new IrError("unsupported", origin.locate(-1), `${what} cannot be compiled to a wasm32 object`);
  };
  if (targetTriple !== "" && !/^wasm32(-|$)/.test(targetTriple)) refuseModule(`a module for '${targetTriple}'`);
  if (targetTriple.endsWith("-threads")) refuseModule(`a module with threads, for '${targetTriple}',`);
  if (moduleFlagText(module, "target-abi") === "experimental-mv") refuseModule("the multi-value ABI");
}

export function refuseAttributes(fn: IrFunction): void {
  const request = unmetRequestOf(fn);
  if (request !== null) refuse(fn, request);
  if (fn.prefix !== null) refuse(fn, "prefix data");
  if (fn.prologue !== null) refuse(fn, "prologue data");
}

export function refuseVariable(variable: GlobalVariable): void {
  const { linkage, section, type, module } = variable;
  if (isSpecial(variable)) throw unsupportedIn(variable, "a variable that only speaks to the compiler has no address");
  if (linkage === "appending") throw unsupportedIn(variable, "WebAssembly has no appending linkage");
  if (RUN_SECTION.test(section))
    throw unsupportedIn(
      variable,
      `nothing would run the section ${section}: use llvm.global_ctors or llvm.global_dtors`,
    );
  if (type.addressSpace === ENGINE_ADDRESS_SPACE && module.targetTriple.startsWith("wasm"))
    throw unsupportedIn(variable, "a WebAssembly global or table, in address space 1, cannot be compiled");
}

export function refuseInObject(global: GlobalValue, image: DataImage | null): void {
  if (!isDefinedHere(global) || (global.kind !== "function" && global.kind !== "variable")) return;
  const selection = global.comdat?.selection ?? "any";
  if (selection !== "any" && selection !== "nodeduplicate")
    throw unsupportedIn(global, `WebAssembly has no comdat of the kind '${selection}'`);
  if (image !== null && image.bytes.length > 0 && global.section.startsWith(".bss"))
    throw unsupportedIn(global, `the section ${global.section} can hold only zeros`);
  if (global.kind !== "function" || !global.attributes.fn.getString("target-features")?.includes("+simd128")) return;
  // With this feature other compilers pass a vector as one value, and we pass its lanes.
  if (passesVectorsAbove(0, global)) refuse(global, "a vector passed under the target feature '+simd128'");
}
