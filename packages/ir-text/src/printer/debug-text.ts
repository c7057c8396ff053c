/** The named numbers of debug info as text. */
import { dwarf, type Release } from "@wyrm/ir-core";
import { type Enumeration, Eras, enumerations, OLD_MAIN_SUBPROGRAM_FLAG } from "@wyrm/ir-core/internal";

// These groups of `DIFlag` bits are named as a whole, and come first.
const ACCESS = 0x3;
const INHERITANCE = 0x30000;
const INDIRECT_VIRTUAL_BASE = 0x24;

/** Names for numbers that a release passes on without knowing them. An older one gets the number. */
const newerNames = new Eras({
  10: "DIFlagReservedBit4",
  13: `DW_TAG_GNU_BINCL DW_TAG_GNU_EINCL DW_TAG_SUN DW_TAG_ALTIUM DW_TAG_GHS DW_TAG_UPC DW_TAG_PGI DW_ATE_HP`,
  14: "DW_TAG_LLVM_annotation",
  16: `DW_TAG_LLVM_ptrauth_type DW_LANG_Kotlin DW_LANG_Zig DW_LANG_Crystal DW_LANG_C_plus_plus_17
    DW_LANG_C_plus_plus_20 DW_LANG_C17 DW_LANG_Fortran18 DW_LANG_Ada2005 DW_LANG_Ada2012`,
  17: "DW_LANG_Mojo",
  18: "DW_CC_LLVM_M68kRTD",
  19: `DW_LANG_HIP DW_LANG_Assembly DW_LANG_C_sharp DW_LANG_GLSL DW_LANG_HLSL DW_LANG_OpenCL_CPP DW_LANG_CPP_for_OpenCL
    DW_LANG_SYCL DW_LANG_Ruby DW_LANG_Move DW_LANG_Hylo DW_CC_LLVM_PreserveNone DW_CC_LLVM_RISCVVectorCall
    DW_CC_LLVM_SwiftTail`,
  20: "DW_LANG_Metal",
  21: "DW_CC_LLVM_DeviceKernel DW_CC_LLVM_RISCVVLSCall",
});

function nameIn(enumeration: Enumeration, value: number, release: Release): string | undefined {
  if (enumeration === enumerations.flags && value === OLD_MAIN_SUBPROGRAM_FLAG && release < 9) {
    return "DIFlagMainSubprogram";
  }
  const name = enumeration.nameOf(value);
  if (name === undefined) return undefined;
  if (name === "DIFlagEnumClass" && release < 8) return "DIFlagFixedEnum";
  // A name's first three words may stand for a whole family, such as `DW_TAG_SUN`.
  const family = name.split("_", 3).join("_");
  return newerNames.has(name, release) && newerNames.has(family, release) ? name : undefined;
}

/** What LLVM 7 has in the place of a field. `namedNumberText` gives the rest. */
export function olderFieldName(name: string, release: Release): string | null {
  if (release >= 8) return null;
  return name === "spFlags" ? "isLocal" : name === "nameTableKind" ? "gnuPubnames" : null;
}

/** What follows the label of a field whose numbers have names. */
export function namedNumberText(enumeration: Enumeration, value: number, release: Release): string {
  if (release < 8 && enumeration === enumerations.subprogramFlags) return spreadSubprogramFlags(value);
  if (release < 8 && enumeration === enumerations.nameTableKind) return String(value === dwarf("GNU"));
  const isSet = enumeration === enumerations.flags || enumeration === enumerations.subprogramFlags;
  return isSet ? flagSetText(enumeration, value, release) : (nameIn(enumeration, value, release) ?? String(value));
}

function spreadSubprogramFlags(bits: number): string {
  const has = (name: string): boolean => (bits & dwarf(`DISPFlag${name}`)) !== 0;
  const text = `${has("LocalToUnit")}, isDefinition: ${has("Definition")}, isOptimized: ${has("Optimized")}`;
  if (!has("Virtual") && !has("PureVirtual")) return text;
  return `${text}, virtuality: DW_VIRTUALITY_${has("PureVirtual") ? "pure_" : ""}virtual`;
}

/** `DIFlagPublic | DIFlagVirtual`, with a number at the end for the bits that have no name. */
function flagSetText(enumeration: Enumeration, bits: number, release: Release): string {
  const names: string[] = [];
  let left = bits;
  const take = (value: number): void => {
    const name = value === 0 ? undefined : nameIn(enumeration, value, release);
    if (name === undefined) return;
    names.push(name);
    left &= ~value;
  };
  if (enumeration === enumerations.flags) {
    take(left & ACCESS);
    take(left & INHERITANCE);
    if ((left & INDIRECT_VIRTUAL_BASE) === INDIRECT_VIRTUAL_BASE) take(INDIRECT_VIRTUAL_BASE);
  }
  for (let bit = 0; bit < 31; bit++) take(left & (1 << bit));
  if (left !== 0 || names.length === 0) names.push(String(left >>> 0));
  return names.join(" | ");
}

const TWO_ARGUMENTS = /^DW_OP_(bregx|bit_piece|LLVM_(convert|fragment|extract_bits_.*))$/;
const ONE_ARGUMENT = /^DW_OP_(const[us]|deref_size|plus_uconst|regx|breg\d+|LLVM_(tag_offset|entry_value|arg))$/;

/** What stands in `!DIExpression(...)`. An expression that is not a list of known operations is bare numbers. */
export function expressionText(elements: readonly (number | bigint)[]): string {
  const words = elements.map(String);
  let at = 0;
  while (at < elements.length) {
    const name = enumerations.operation.nameOf(Number(elements[at]));
    if (name === undefined) break;
    words[at] = name;
    at += TWO_ARGUMENTS.test(name) ? 3 : ONE_ARGUMENT.test(name) ? 2 : 1;
    if (name === "DW_OP_LLVM_convert") {
      words[at - 1] = enumerations.encoding.nameOf(Number(elements[at - 1])) ?? words[at - 1]!;
    }
  }
  return (at === elements.length ? words : elements).join(", ");
}

/** The number that an expression stands for, if it is no more than a signed constant. */
export function signedConstantOf(elements: readonly (number | bigint)[]): bigint | null {
  const isConstant = elements.length === 2 || (elements.length === 3 && elements[2] === dwarf("DW_OP_stack_value"));
  return isConstant && elements[0] === dwarf("DW_OP_consts") ? BigInt.asIntN(64, BigInt(elements[1]!)) : null;
}
