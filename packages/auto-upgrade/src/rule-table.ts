import {
  interruptFrames,
  strictCalls,
  trailingResultAttributes,
  typedAttributes,
} from "./attributes/attribute-upgrader.ts";
import { branchProtection } from "./attributes/branch-protection.ts";
import { functionAlignment, implicitSection, unsafeAtomics } from "./attributes/function-markers.ts";
import { misfitAttributes } from "./attributes/misfits.ts";
import { returnsTwice } from "./attributes/returns-twice.ts";
import { functionRespellings, parameterRespellings } from "./attributes/spellings.ts";
import { constantRules } from "./constants/index.ts";
import { landingPads, unwindInstruction } from "./exceptions/landing-pads.ts";
import { aliasedDeclarations, aliasedWeakAliases } from "./globals/aliases.ts";
import { structorFields } from "./globals/structors.ts";
import { symbolRules } from "./globals/symbols.ts";
import { addressSpaceCasts } from "./instructions/address-space-casts.ts";
import { explicitAlignments } from "./instructions/alignments.ts";
import { attachedCalls } from "./instructions/bundles.ts";
import { failureOrdering, resultPair } from "./instructions/compare-exchange.ts";
import { asmElementTypes, labelConstraints, objcMarker } from "./instructions/inline-asm.ts";
import { uselessCasts } from "./instructions/useless-casts.ts";
import { intrinsicRules } from "./intrinsics/index.ts";
import { keptLayout } from "./layout/keep-layout.ts";
import { layoutStringRules } from "./layout/layout-string.ts";
import { metadataRules } from "./metadata/index.ts";
import type { Rule } from "./rule.ts";
import { mmxType, opaquePointers } from "./types/retyper.ts";
import { structuralTypes } from "./types/structural-types.ts";

const typeRules = [structuralTypes, opaquePointers, uselessCasts, mmxType];
const instructionRules = [
  ...[landingPads, unwindInstruction, addressSpaceCasts, failureOrdering, resultPair, explicitAlignments],
  ...[asmElementTypes, labelConstraints, objcMarker, attachedCalls],
];
const attributeRules = [
  ...[...functionRespellings, ...parameterRespellings].map(({ rule }) => rule),
  ...[typedAttributes, interruptFrames, trailingResultAttributes, strictCalls, misfitAttributes],
  ...[functionAlignment, implicitSection, unsafeAtomics, branchProtection, returnsTwice],
];
const globalRules = [...symbolRules, aliasedDeclarations, aliasedWeakAliases, structorFields];

/** Every rule, oldest release first. */
export const rules: readonly Rule[] = [
  ...typeRules,
  ...instructionRules,
  ...attributeRules,
  ...globalRules,
  ...layoutStringRules,
  keptLayout,
  ...constantRules,
  ...metadataRules,
  ...intrinsicRules,
].sort((a, b) => a.release - b.release);
