/** Finds and rewrites the constants that a module mentions. */
import { constantMapper, rebuildConstant } from "./constants/constant-mapper.ts";
import type { Constant } from "./constants/constants.ts";
import { invalid } from "./errors.ts";
import type { IrFunction } from "./function.ts";
import type { GlobalValue } from "./globals.ts";
import { rawInstruction } from "./instructions/instruction.ts";
import type { Instruction } from "./instructions/instruction-types.ts";
import { isNode, type MetadataNode, rawNode } from "./metadata/nodes.ts";
import { ValueHolder } from "./metadata/value-holders.ts";
import type { Module } from "./module.ts";
import { isConstant } from "./values.ts";
import { writable } from "./writable.ts";

/** What can mention a global. A `ValueHolder` is a debug record or a metadata argument. */
export type GlobalUser = Instruction | GlobalValue | MetadataNode | ValueHolder;

type ConstantMap = (constant: Constant) => Constant;

/** Replaces each constant that `user` holds directly by what `map` makes of it. */
export function mapConstantsOf(user: GlobalUser, map: ConstantMap): void {
  if (user instanceof ValueHolder) {
    user.mapValues((value) => (isConstant(value) ? map(value) : value));
  } else if (isNode(user)) {
    const node = rawNode(user);
    mapList(node.values, map, (index, constant) => node.setElement(index, constant));
  } else if (user.kind === "instruction") {
    const { operands } = user;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (!isConstant(operand)) continue;
      const mapped = map(operand);
      if (mapped !== operand) user.setOperand(index, mapped);
    }
  } else {
    mapList(user.contents, map, (index, constant) => user.setContent(index, constant));
  }
}

function mapList(list: readonly unknown[], map: ConstantMap, store: (index: number, constant: Constant) => void): void {
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (!isConstant(item)) continue;
    const mapped = map(item);
    if (mapped !== item) store(index, mapped);
  }
}

/** Visits everything in the module that can hold a constant. */
export function forEachGlobalUser(module: Module, visit: (user: GlobalUser) => void): void {
  for (const global of module.globals) visit(global);
  for (const fn of module.functions) forEachUserInBody(fn, visit);
  for (const { node } of module.nodes) visit(node);
}

/** Visits a function's instructions, debug records and metadata arguments. */
export function forEachUserInBody(fn: IrFunction, visit: (user: GlobalUser) => void): void {
  for (let block = fn.entry; block !== null; block = block.next) {
    for (let at = block.first; at !== null; at = at.next) {
      visit(at);
      const { info, operands, debugRecords } = rawInstruction(at);
      for (const record of debugRecords) visit(record);
      if (info.form !== "call" && !info.isPad) continue;
      for (const operand of operands) {
        if (operand.kind !== "metadata") continue;
        writable(operand).owner = at;
        visit(operand);
      }
    }
  }
}

/** Puts each global's replacement in its place, in `users` or else in the whole module. Their types must agree. */
export function replaceGlobals(replacements: ReadonlyMap<GlobalValue, Constant>, users: Module | GlobalUser[]): void {
  for (const [global, { type }] of replacements) {
    if (type !== global.type)
      throw invalid(`a global of type ${global.type} cannot be replaced by a value of type ${type}`);
  }
  const map = constantMapper(
    (constant, operands) => replacements.get(constant as GlobalValue) ?? rebuildConstant(constant, operands),
  );
  if (Array.isArray(users)) for (const user of users) mapConstantsOf(user, map);
  else forEachGlobalUser(users, (user) => mapConstantsOf(user, map));
}

/**
 * Who mentions each global or constant. Edits only ever add to it, and a query throws out what no longer holds,
 * so removing an instruction costs nothing here.
 */
export class GlobalUses {
  private readonly holders = new Map<Constant, Set<GlobalUser>>();
  /** The constants that each constant is directly a part of. */
  private readonly wholes = new Map<Constant, Constant[]>();

  note(user: GlobalUser, value: unknown): void {
    if (!isConstant(value) || value.pool.isShared) return;
    this.enter(value);
    this.holders.get(value)!.add(user);
  }

  private enter(constant: Constant): void {
    if (this.holders.has(constant)) return;
    this.holders.set(constant, new Set());
    this.wholes.set(constant, []);
    for (const part of constant.operands) {
      if (part.pool.isShared) continue;
      this.enter(part);
      this.wholes.get(part)!.push(constant);
    }
  }

  usersOf(global: GlobalValue): GlobalUser[] {
    const users = new Set<GlobalUser>();
    const constants = new Set<Constant>([global]);
    for (const constant of constants) {
      for (const whole of this.wholes.get(constant) ?? []) constants.add(whole);
      const holders = this.holders.get(constant) ?? new Set();
      for (const user of holders) {
        if (!holds(user, constant)) holders.delete(user);
        else if (isInModule(user)) users.add(user);
      }
    }
    return [...users];
  }
}

function holds(user: GlobalUser, constant: Constant): boolean {
  let isFound = false;
  mapConstantsOf(user, (held) => {
    isFound ||= held === constant;
    return held;
  });
  return isFound;
}

function isInModule(user: GlobalUser): boolean {
  if (user instanceof ValueHolder) return user.owner !== null && isInModule(user.owner);
  if (isNode(user)) return true;
  return (user.kind === "instruction" ? user.function : user)?.isInModule ?? false;
}

/** The module's index, built on first need and kept from then on. */
export function globalUsesOf(module: Module): GlobalUses {
  if (module.globalUses !== null) return module.globalUses;
  const uses = new GlobalUses();
  forEachGlobalUser(module, (user) =>
    mapConstantsOf(user, (constant) => {
      uses.note(user, constant);
      return constant;
    }),
  );
  module.globalUses = uses;
  return uses;
}
