/** Merges module flags, each by its behavior. */
import {
  type ConstantInt,
  constantInt,
  type Diagnostic,
  type IrError,
  type Metadata,
  type MetadataNode,
  type MetadataTuple,
  type Module,
} from "@wyrm/ir-core";
import { quoteString } from "@wyrm/ir-core/internal";
import { linkError, nameOf } from "./symbols.ts";

const behaviors = [null, "error", "warning", "require", "override", "append", "appendUnique", "max", "min"] as const;

/** A flag of an input, with its node as the linked module has it. */
export interface InputFlag {
  readonly node: MetadataNode;
  readonly module: Module;
  readonly sourceOffset: number;
}

interface Flag extends InputFlag {
  readonly name: string;
  behavior: (typeof behaviors)[number];
  value: Metadata | null;
  /** The flags of the same name that have been merged into this one. */
  readonly others: Flag[];
}

function decode(input: InputFlag): Flag {
  const [code, name, value] = (input.node as MetadataTuple).elements as [ConstantInt, string, Metadata | null];
  return { ...input, name, behavior: behaviors[Number(code.compact)] ?? null, value, others: [] };
}

function flagError(flag: Flag, problem: string): IrError {
  return linkError(flag.module, flag.sourceOffset, `the module flag ${quoteString(flag.name)} ${problem}`);
}

/** The flags of the linked module. Equal metadata must be one node already. */
export function mergeFlags(
  result: Module,
  inputs: readonly InputFlag[],
  warn: (warning: Diagnostic) => void,
): MetadataNode[] {
  // Any number of requirements may share a name.
  const flags = new Map<string | MetadataNode, Flag>();
  for (const flag of inputs.map(decode)) {
    const key = flag.behavior === "require" ? flag.node : flag.name;
    const held = flags.get(key);
    if (held === undefined) flags.set(key, flag);
    else if (flag.behavior !== "require") merge(held, flag, warn);
  }
  const moduleCount = new Set(inputs.map(({ module }) => module)).size;
  for (const flag of flags.values()) finish(result, flag, moduleCount);
  return Array.from(flags.values(), (flag) => {
    const { behavior, name, value } = flag;
    if (behavior === "require") {
      const [other, wanted] = (value as MetadataTuple).elements as [string, Metadata];
      if (flags.get(other)?.value !== wanted) throw flagError(flag, `requires another value of ${quoteString(other)}`);
    }
    return result.tuple([constantInt(result.context.i32, behaviors.indexOf(behavior)), name, value]);
  });
}

function merge(held: Flag, flag: Flag, warn: (warning: Diagnostic) => void): void {
  const both = [held.behavior, flag.behavior];
  const extreme = both.find((behavior) => behavior === "max" || behavior === "min");
  const difference = (): IrError => flagError(flag, `has another value in ${nameOf(held.module)}`);
  held.others.push(flag);
  if (held.behavior === flag.behavior && (flag.behavior === "error" || flag.behavior === "override")) {
    if (held.value !== flag.value) throw difference();
  } else if (both.includes("override")) {
    if (flag.behavior === "override") Object.assign(held, { behavior: flag.behavior, value: flag.value });
  } else if (held.behavior !== flag.behavior && !(extreme && both.includes("warning"))) {
    throw flagError(flag, `has the behavior ${flag.behavior} here, but ${held.behavior} in ${nameOf(held.module)}`);
  } else {
    if (both.includes("warning") && held.value !== flag.value) {
      const { at, problem } = difference();
      warn({ severity: "warning", at, problem });
    }
    if (!extreme) return;
    if (!isInteger(held.value) || !isInteger(flag.value)) throw difference();
    held.behavior = extreme;
    if (flag.value.unsigned > held.value.unsigned === (extreme === "max")) held.value = flag.value;
  }
}

function finish(result: Module, flag: Flag, moduleCount: number): void {
  const { behavior, value, others } = flag;
  if (behavior === "min" && others.length + 1 < moduleCount) {
    // A module that has flags, but not this one, does not have the feature.
    flag.value = constantInt((value as ConstantInt).type, 0);
  } else if ((behavior === "append" || behavior === "appendUnique") && others.length > 0) {
    const elements = [flag, ...others].flatMap((each) => (each.value as MetadataTuple).elements);
    flag.value = result.tuple(behavior === "append" ? elements : [...new Set(elements)]);
  }
}

function isInteger(value: Metadata | null): value is ConstantInt {
  return typeof value === "object" && value?.kind === "int";
}
