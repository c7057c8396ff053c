import { type Constant, constantAggregate, memberOf, type Type, zeroOf } from "@wyrm/ir-core";
import { writable } from "@wyrm/ir-core/internal";
import { mayPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";

export const structorFields: Rule = {
  id: "three-field-constructors",
  release: 9,
  change: "Each entry of `llvm.global_ctors` and `llvm.global_dtors` must have a third field, for its data.",
  action: "A null pointer is added.",
};

export function upgradeStructors(upgrade: Upgrade): void {
  const { module } = upgrade;
  const { context } = module;
  for (const name of ["llvm.global_ctors", "llvm.global_dtors"]) {
    const list = module.getGlobal(name);
    if (list?.kind !== "variable" || list.valueType.kind !== "array") continue;
    const { element, exactLength } = list.valueType;
    if (element.kind !== "struct" || element.fields.length !== 2) continue;
    if (!mayPredate(module, structorFields.release)) continue;

    const entryType = context.structType([...element.fields, context.ptr]);
    const listType = context.arrayType(entryType, exactLength);
    const widen = (entry: Constant): Constant => {
      const [priority, fn] = [memberOf(entry, 0), memberOf(entry, 1)];
      if (priority && fn) return constantAggregate(entryType, [priority, fn, zeroOf(context.ptr)]);
      return upgrade.refuse("invalid", `an entry of @${name} must list a priority and a function`, list.sourceOffset);
    };
    const { initializer } = list;
    list.initializer &&=
      initializer?.kind === "aggregate"
        ? constantAggregate(listType, initializer.operands.map(widen))
        : zeroOf(listType);
    writable<{ valueType: Type }>(list).valueType = listType;
    // These never meant anything on the list, and LLVM drops them.
    Object.assign(list, { isConstant: false, section: "", align: 0, unnamedAddress: null });
    upgrade.applied(structorFields, list.sourceOffset);
  }
}
