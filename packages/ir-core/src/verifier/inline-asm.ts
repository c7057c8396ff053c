/** The constraints of inline assembly, against its signature and its call. */
import type { RawInstruction } from "../instructions/instruction.ts";
import type { FunctionType } from "../types/types.ts";
import type { InlineAsm } from "../values.ts";
import type { Problem } from "./faults.ts";
import { firstProblem } from "./verdicts.ts";
import { counted, quoted, typeName } from "./wording.ts";

/** What a list of constraints asks of a call. */
interface Demands {
  results: number;
  labels: number;
  /** One entry for each argument: whether it is the address of the operand. */
  readonly indirect: boolean[];
}

export class InlineAsmChecker {
  private readonly known = new Map<string, Demands | string>();

  problem(call: RawInstruction, { constraints, functionType }: InlineAsm): Problem {
    const demands = this.known.get(constraints) ?? demandsOf(constraints);
    this.known.set(constraints, demands);
    if (typeof demands === "string") return demands;
    if (functionType !== call.functionType) {
      return `inline assembly of type ${typeName(functionType)} cannot be called as ${typeName(call.functionType)}`;
    }
    return signatureProblem(demands, functionType) ?? callProblem(demands, call);
  }
}

/** Its role, an indirection, modifiers, then codes. */
const CONSTRAINT = /^([~=!]?)(\*?)([&%]*)(.*)$/s;
/** A register, the number of an output, a code of two letters or of a stated length, or one letter. */
const CODE = /\{[^}]*\}?|\d+|\^..|@\d|./gs;

function demandsOf(text: string): Demands | string {
  const demands: Demands = { results: 0, labels: 0, indirect: [] };
  const roles: string[] = [];
  const ties = new Map<string, number>();
  let hasClobbers = false;
  let isPastOutputs = false;
  for (const constraint of text === "" ? [] : text.split(",")) {
    const [, role = "", star, modifiers = "", codes = ""] = CONSTRAINT.exec(constraint) ?? [];
    const isWellFormed =
      /^[^#*]/.test(codes) &&
      (role === "~" ? constraint[1] === "{" : role === "=" ? /^(&?%?|%&)$/.test(modifiers) : /^%?$/.test(modifiers));
    if (!isWellFormed || !areCodesSound(codes, role, roles, ties)) {
      return `the constraint ${quoted(constraint)} of this inline assembly is malformed`;
    }
    if (role === "=" ? isPastOutputs : role !== "~" && hasClobbers) {
      return `the constraint ${quoted(constraint)} is out of place: outputs come first and clobbers last`;
    }
    roles.push(role);
    hasClobbers ||= role === "~";
    isPastOutputs ||= role !== "=";
    if (role === "!") demands.labels++;
    else if (role === "=" && star === "") demands.results++;
    else if (role !== "~") demands.indirect.push(star !== "");
  }
  return demands;
}

/** `ties` records which input each output is tied to, in each alternative. */
function areCodesSound(codes: string, role: string, earlier: readonly string[], ties: Map<string, number>): boolean {
  let alternative = codes.includes("|") ? 0 : -1;
  CODE.lastIndex = 0;
  for (let match = CODE.exec(codes); match !== null; match = CODE.exec(codes)) {
    const [code] = match;
    if (code === "@" || (code[0] === "{" && !code.endsWith("}"))) return false;
    if (code[0] === "@") CODE.lastIndex += Number(code.slice(1));
    if (code === "|") alternative++;
    if (!/^\d/.test(code)) continue;
    const key = `${Number(code)}/${alternative}`;
    if (role !== "" || earlier[Number(code)] !== "=" || (ties.get(key) ?? earlier.length) !== earlier.length)
      return false;
    ties.set(key, earlier.length);
  }
  return true;
}

function signatureProblem({ results, indirect }: Demands, { result, parameters, isVariadic }: FunctionType): Problem {
  if (isVariadic) return "inline assembly cannot be variadic";
  const isStruct = result.kind === "struct";
  const fits =
    results === 0 ? result.kind === "void" : results === 1 ? !isStruct : isStruct && result.fields.length === results;
  if (!fits) return `inline assembly with ${counted(results, "output")} cannot return ${typeName(result)}`;
  if (indirect.length === parameters.length) return null;
  return `the constraints ask for ${counted(indirect.length, "argument")}, not ${parameters.length}`;
}

function callProblem({ labels, indirect }: Demands, call: RawInstruction): Problem {
  const destinations = call.opcode === "callbr" ? call.extraDestinationCount : 0;
  if (labels !== destinations) {
    return `the constraints name ${counted(labels, "label")}, but this ${call.opcode} has ${counted(destinations, "indirect destination")}`;
  }
  return firstProblem(indirect, (isIndirect, i) => {
    const hasElementType = call.attributes.parameter(i).has("elementtype");
    if (!isIndirect) return hasElementType ? `argument ${i + 1} has 'elementtype', but no indirect constraint` : null;
    const isSound = hasElementType && call.operands[i]!.type.kind === "pointer";
    return isSound ? null : `argument ${i + 1} has an indirect constraint, so it must be a pointer with 'elementtype'`;
  });
}
