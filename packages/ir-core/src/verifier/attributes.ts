/** The attributes of functions and calls. Sets are shared, so each is examined once for each place and type. */
import type { AttributeList, AttributeSet } from "../attributes/attributes.ts";
import { memoryAccessOf } from "../attributes/packed.ts";
import type { RawInstruction } from "../instructions/instruction.ts";
import type { Module } from "../module.ts";
import type { FunctionType, Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import type { FaultLog, Problem } from "./faults.ts";
import { functionAttributesProblem, SIGNATURE_ATTRIBUTES, signatureAttributesProblem } from "./function-attributes.ts";
import { fitProblem, valueAttributesProblem } from "./parameter-attributes.ts";
import type { TypeChecker } from "./types.ts";
import { firstProblem } from "./verdicts.ts";
import { counted, typeName } from "./wording.ts";

/** The attributes whose rules reach beyond their own set, as bits, so that one test shows that none is there. */
export const Role = {
  nest: 1,
  returned: 1 << 1,
  sret: 1 << 2,
  swiftself: 1 << 3,
  swiftasync: 1 << 4,
  swifterror: 1 << 5,
  inalloca: 1 << 6,
  immarg: 1 << 7,
  elementtype: 1 << 8,
  writable: 1 << 9,
  preallocated: 1 << 10,
  speculatable: 1 << 11,
  signature: 1 << 12,
} as const;

/** Those that only one parameter may have. */
const SINGLE_ROLES = ["nest", "returned", "sret", "swiftself", "swiftasync", "swifterror"] as const;

class SetFacts {
  roles = 0;
  /** What is wrong with it at each place; undefined until it is met there. */
  f: Problem | undefined = undefined;
  p: Problem | undefined = undefined;
  r: Problem | undefined = undefined;
  v: Problem | undefined = undefined;
  readonly suitedTypes = new Set<Type>();
}

export class AttributeChecker {
  private readonly module: Module;
  private readonly types: TypeChecker;
  private readonly log: FaultLog;
  private readonly facts = new Map<AttributeSet, SetFacts>();

  constructor(module: Module, types: TypeChecker, log: FaultLog) {
    this.module = module;
    this.types = types;
    this.log = log;
  }

  /**
   * Checks the list of a function, or of a call that passes the first `count` of `values`, and gives the roles found
   * anywhere in it.
   */
  check(list: AttributeList, type: FunctionType, values: readonly Value[], count: number): number {
    const { log } = this;
    const { fn, result, parameters } = list;
    let roles = 0;
    if (!result.isEmpty) log.report(this.valueProblem(result, this.factsOf(result), "r", type.result));
    if (parameters.length > count) {
      log.report(`there are attributes for parameter ${parameters.length}, but only ${counted(count, "parameter")}`);
    }
    for (let i = 0; i < parameters.length && i < count; i++) {
      const set = parameters[i]!;
      if (set.isEmpty) continue;
      const facts = this.factsOf(set);
      log.report(this.valueProblem(set, facts, "p", values[i]!.type));
      if (facts.roles === 0) continue;
      log.report(repeatedRoleProblem(facts.roles & roles) ?? positionProblem(facts.roles, i, count, type, values[i]!));
      roles |= facts.roles;
    }
    if (fn.isEmpty) return roles;
    const facts = this.factsOf(fn);
    if (facts.f === undefined) facts.f = functionAttributesProblem(fn, this.module) ?? this.typesProblem(fn);
    log.report(facts.f);
    if (facts.roles & Role.signature) log.report(signatureAttributesProblem(fn, type, this.module));
    if (roles & Role.writable) log.report(writableProblem(fn));
    return roles | facts.roles;
  }

  /** Checks the attributes of an instruction that is no call. */
  checkValue({ opcode, type, attributes: { fn, result, parameters } }: RawInstruction): void {
    const { log } = this;
    if (opcode !== "load" && opcode !== "inttoptr") log.report(`${opcode} cannot have attributes`);
    else if (!fn.isEmpty || parameters.length > 0) log.report(`${opcode} can have attributes only on its result`);
    else log.report(this.valueProblem(result, this.factsOf(result), "v", type));
  }

  /** The roles found anywhere in a list. */
  rolesOf({ fn, parameters }: AttributeList): number {
    return parameters.reduce((roles, set) => roles | this.factsOf(set).roles, this.factsOf(fn).roles);
  }

  private factsOf(set: AttributeSet): SetFacts {
    let facts = this.facts.get(set);
    if (facts === undefined) {
      facts = new SetFacts();
      for (const { kind, name } of set.items) {
        if (SIGNATURE_ATTRIBUTES.includes(name)) facts.roles |= Role.signature;
        else if (kind !== "string") facts.roles |= Role[name as keyof typeof Role] ?? 0;
      }
      this.facts.set(set, facts);
    }
    return facts;
  }

  private valueProblem(set: AttributeSet, facts: SetFacts, place: "p" | "r" | "v", type: Type): Problem {
    let problem = place === "p" ? facts.p : place === "r" ? facts.r : facts.v;
    if (problem === undefined) {
      problem = facts[place] = this.typesProblem(set) ?? valueAttributesProblem(set, place, this.module.dataLayout);
    }
    if (problem !== null || facts.suitedTypes.has(type)) return problem;
    problem = fitProblem(set, type);
    if (problem === null) facts.suitedTypes.add(type);
    return problem;
  }

  private typesProblem({ items }: AttributeSet): Problem {
    return firstProblem(items, (item) => (item.kind === "type" && item.type ? this.types.problem(item.type) : null));
  }
}

function repeatedRoleProblem(repeated: number): Problem {
  const name = repeated === 0 ? undefined : SINGLE_ROLES.find((role) => repeated & Role[role]);
  return name === undefined ? null : `only one parameter may be '${name}'`;
}

function positionProblem(roles: number, index: number, count: number, signature: FunctionType, value: Value): Problem {
  const fixed = signature.parameters.length;
  if (roles & Role.sret && index < fixed && index > 1) return "only the first or second parameter may be 'sret'";
  if (roles & Role.inalloca && index !== (index < fixed ? fixed : count) - 1) {
    return "only the last parameter may be 'inalloca'";
  }
  if (roles & Role.returned && !isSameBits(value.type, signature.result)) {
    return `a 'returned' parameter must have the result's type, ${typeName(signature.result)}, not ${typeName(value.type)}`;
  }
  return null;
}

/** Whether a value of one type can stand for the other with no change at all. */
function isSameBits(a: Type, b: Type): boolean {
  const width = (type: Type): number => {
    if (type.kind !== "vector") return type.kind === "x86_amx" ? 8192 : Number.NaN;
    const { element, length, isScalable } = type;
    return element.kind === "integer" || element.kind === "float" ? (isScalable ? -length : length) * element.bits : 0;
  };
  return a === b || width(a) === width(b);
}

function writableProblem(fn: AttributeSet): Problem {
  const memory = fn.get("memory");
  if (memory === undefined || memoryAccessOf(memory.value, "argmem").endsWith("write")) return null;
  return "a 'writable' parameter needs a 'memory' attribute that lets arguments be written";
}
