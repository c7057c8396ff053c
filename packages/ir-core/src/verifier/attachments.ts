/** The metadata attached to instructions, but for debug info. Each flaw is worded to follow the attachment's name. */
import { captureBits } from "../attributes/packed.ts";
import type { ConstantInt } from "../constants/constants.ts";
import { numberOfFloatBits } from "../constants/floats.ts";
import { heapListsFlaw } from "../heaps/annotations.ts";
import { heapNodeFlaw } from "../heaps/heap.ts";
import { type RawInstruction, rawInstruction } from "../instructions/instruction.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { Opcode } from "../instructions/opcodes.ts";
import type { NodeValue } from "../metadata/di-table.ts";
import { isNode, type MetadataNode } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import { isConstant } from "../values.ts";
import { alignmentFlaw } from "./alignments.ts";
import type { Problem } from "./faults.ts";
import { type Elements, elementsOf, integerIn, isInteger } from "./metadata-queries.ts";
import { callStackFlaw, memoryProfileFlaw, profileFlaw } from "./profiles.ts";
import { rangesProblem } from "./ranges.ts";
import { TbaaChecker } from "./tbaa.ts";
import { firstProblem, Verdicts } from "./verdicts.ts";
import { oneOf, typeName } from "./wording.ts";

interface Rule {
  /** The instructions that may have it, if not all may. */
  readonly on?: readonly Opcode[];
  /** What is wrong with the node wherever it stands. The answer is kept. */
  readonly shape?: (elements: Elements, node: MetadataNode) => Problem;
  /** What is wrong with it on one instruction. */
  readonly fit?: (instruction: RawInstruction, node: MetadataNode) => Problem;
}

const CALLS: readonly Opcode[] = ["call", "invoke", "callbr"];
const ACCESSES: readonly Opcode[] = ["load", "store", "atomicrmw", "cmpxchg"];

function makeRules(module: Module): Record<string, Rule> {
  const tbaa = new TbaaChecker();
  const bytes: Rule = { on: ["load", "inttoptr"], shape: byteCountFlaw, fit: pointerResultFlaw };
  const scopes: Rule = { shape: scopeListFlaw };
  return {
    tbaa: { on: [...ACCESSES, "call", "va_arg"], shape: (_, node) => tbaa.tagFlaw(node) },
    prof: { fit: (instruction, node) => profileFlaw(instruction, elementsOf(node)) },
    fpmath: {
      shape: accuracyFlaw,
      fit: ({ type }) =>
        scalarTypeOf(type).kind === "float" ? null : `is for a floating-point result, not ${typeName(type)}`,
    },
    range: {
      on: ["load", "call", "invoke"],
      shape: ([first], node) => rangesProblem(node, isInteger(first) ? first.type : module.context.i32),
      fit: ({ type }, node) => {
        const [first] = elementsOf(node);
        return isInteger(first) && first.type === scalarTypeOf(type) ? null : rangesProblem(node, scalarTypeOf(type));
      },
    },
    "noalias.addrspace": { on: [...ACCESSES, "call"], shape: (_, node) => rangesProblem(node, module.context.i32) },
    "invariant.group": { on: ["load", "store"] },
    nonnull: { on: ["load"], shape: emptinessFlaw, fit: pointerResultFlaw },
    nofree: { on: ["inttoptr"], shape: emptinessFlaw, fit: pointerResultFlaw },
    align: { on: ["load"], shape: pointerAlignmentFlaw, fit: pointerResultFlaw },
    dereferenceable: bytes,
    dereferenceable_or_null: bytes,
    "alias.scope": scopes,
    noalias: scopes,
    heap: { on: ACCESSES, shape: (_, node) => heapNodeFlaw(node) },
    "heap.effects": { on: ["call", "invoke"], shape: (_, node) => heapListsFlaw(node) },
    "llvm.access.group": { shape: accessGroupsFlaw },
    memprof: { on: CALLS, shape: memoryProfileFlaw },
    callsite: { on: CALLS, shape: (_, node) => callStackFlaw(node) },
    callee_type: { on: CALLS, shape: calleeTypesFlaw },
    alloc_token: {
      on: CALLS,
      shape: ([name, flag, ...rest]) =>
        typeof name === "string" && isInteger(flag) && rest.length === 0 ? null : "must hold a string and an integer",
    },
    mmra: { on: [...ACCESSES, "fence", ...CALLS], shape: relaxationsFlaw, fit: memoryUseFlaw },
    annotation: { shape: annotationFlaw },
    captures: {
      on: ["store"],
      shape: capturesFlaw,
      fit: ({ value }) => (value.type.kind === "pointer" ? null : "is for storing a pointer"),
    },
  };
}

export class AttachmentChecker {
  private readonly module: Module;
  private rules: Map<string, Rule> | null = null;
  private readonly verdicts = new Map<Rule, Verdicts>();

  constructor(module: Module) {
    this.module = module;
  }

  problem(instruction: RawInstruction, kind: string, node: MetadataNode): Problem {
    this.rules ??= new Map(Object.entries(makeRules(this.module)));
    const rule = this.rules.get(kind);
    if (rule === undefined) return null;
    const { opcode } = instruction;
    if (rule.on?.includes(opcode) === false) return `!${kind} is for ${oneOf(rule.on)}, not for ${opcode}`;
    const flaw = this.shapeFlaw(rule, node) ?? rule.fit?.(instruction, node) ?? null;
    return flaw === null ? null : `!${kind} ${flaw}`;
  }

  private shapeFlaw(rule: Rule, node: MetadataNode): Problem {
    if (rule.shape === undefined) return null;
    if (node.kind !== "tuple") return `must be a tuple, not a ${node.kind}`;
    let verdicts = this.verdicts.get(rule);
    if (verdicts === undefined) {
      verdicts = new Verdicts(this.module.metadataIdLimit);
      this.verdicts.set(rule, verdicts);
    }
    const known = verdicts.get(node.id);
    return known !== undefined ? known : verdicts.set(node.id, rule.shape(elementsOf(node), node));
  }
}

/** A function that tells what is wrong with one attachment of an instruction, debug info aside. It keeps answers. */
export function attachmentChecker(
  module: Module,
): (instruction: Instruction, kind: string, node: MetadataNode) => string | null {
  const checker = new AttachmentChecker(module);
  return (instruction, kind, node) => checker.problem(rawInstruction(instruction), kind, node);
}

function memoryUseFlaw(instruction: RawInstruction): Problem {
  if (instruction.info.form !== "call" || instruction.bundles.length > 0) return null;
  const lists = [instruction.attributes, instruction.calledFunction?.attributes];
  return lists.some((list) => list?.fn.get("memory")?.value === 0n) ? "is for a call that may access memory" : null;
}

function pointerResultFlaw({ type }: RawInstruction): Problem {
  return type.kind === "pointer" ? null : `is for a pointer, not for ${typeName(type)}`;
}

function emptinessFlaw(elements: Elements): Problem {
  return elements.length === 0 ? null : "must be empty";
}

function byteCountFlaw(elements: Elements): Problem {
  return elements.length === 1 && isInteger(elements[0], 64) ? null : "must hold just one i64";
}

function pointerAlignmentFlaw(elements: Elements): Problem {
  return byteCountFlaw(elements) ?? alignmentFlaw((elements[0] as ConstantInt).unsigned);
}

function accuracyFlaw([accuracy, ...rest]: Elements): Problem {
  const isFloat = isConstant(accuracy) && accuracy.kind === "float" && accuracy.type.format === "float";
  const ulps = isFloat ? numberOfFloatBits("float", accuracy.bits) : 0;
  return ulps > 0 && Number.isFinite(ulps) && rest.length === 0 ? null : "must hold just one positive, finite float";
}

/** A scope is an identity, a domain and perhaps a description; a domain is an identity and perhaps a description. */
export function scopeListFlaw(scopes: Elements): Problem {
  const isDescribed = (node: NodeValue | undefined, length: number): boolean => {
    const parts = elementsOf(node);
    const hasIdentity = parts[0] === node || typeof parts[0] === "string";
    return (
      hasIdentity && (parts.length === length || (parts.length === length + 1 && typeof parts[length] === "string"))
    );
  };
  return firstProblem(scopes, (scope) => {
    if (!isDescribed(scope, 2)) return "must list scopes: each is itself or a name, a domain, and perhaps a string";
    return isDescribed(elementsOf(scope)[1], 1)
      ? null
      : "has a domain that is not itself or a name, and perhaps a string";
  });
}

function accessGroupsFlaw(groups: Elements): Problem {
  const isGroup = (group: NodeValue | undefined): boolean =>
    isNode(group) && group.isDistinct && elementsOf(group).length === 0;
  return groups.every(isGroup) ? null : "must be an empty distinct node or a list of them";
}

function calleeTypesFlaw(types: Elements): Problem {
  const isGeneralized = ([offset, name, ...rest]: Elements): boolean =>
    integerIn(offset) === 0 && typeof name === "string" && name.endsWith(".generalized") && rest.length === 0;
  const isSound = types.every((type) => isGeneralized(elementsOf(type)));
  return isSound ? null : `must list pairs of 0 and a name that ends in ".generalized"`;
}

function areStrings(elements: Elements): boolean {
  return elements.every((element) => typeof element === "string");
}

function relaxationsFlaw(elements: Elements): Problem {
  const isTag = (parts: Elements): boolean => parts.length === 2 && areStrings(parts);
  const isSound = isTag(elements) || elements.every((tag) => isTag(elementsOf(tag)));
  return isSound ? null : "must be a pair of strings or a list of such pairs";
}

function annotationFlaw(notes: Elements): Problem {
  const isNote = (note: NodeValue | undefined): boolean =>
    typeof note === "string" || (isNode(note, "tuple") && areStrings(note.elements));
  return notes.length > 0 && notes.every(isNote) ? null : "must list strings or tuples of strings";
}

function capturesFlaw(components: Elements): Problem {
  const isSound = components.every((name) => typeof name === "string" && Object.hasOwn(captureBits, name));
  return isSound && components.length > 0 ? null : `must list some of ${Object.keys(captureBits).join(", ")}`;
}
