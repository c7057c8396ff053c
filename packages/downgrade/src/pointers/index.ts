/**
 * Gives every pointer a pointee, for the releases before 15.
 *
 *   before: %p = call ptr @malloc(i64 16)              after: %p = call i8* @malloc(i64 16)
 *           %f = getelementptr %S, ptr %p, i64 0, i32 1       %p.cast = bitcast i8* %p to %S*
 *           store ptr %q, ptr %f                              %f = getelementptr %S, %S* %p.cast, i64 0, i32 1
 *                                                             store %S* %q, %S** %f
 *
 * Sound whatever was inferred: no access changes its size or address, and each use whose operand has another type
 * gets a cast. Cost: the inference, and two walks of each function. It builds no use lists.
 */
import { InferredTypes } from "@wyrm/analyses/internal";
import { type GlobalValue, isConstant, type Type } from "@wyrm/ir-core";
import { allNodes, writable } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { namesTypes, typedAttributes } from "./attributes.ts";
import { BodyRetyper, type Retyping } from "./body.ts";
import { pointerLike, TypedConstants } from "./constants.ts";
import { setSignature, TypedIntrinsics } from "./intrinsics.ts";
import { typedPointers } from "./rules.ts";

export function typePointers(run: DowngradeRun): void {
  if (!run.needs(typedPointers)) return;
  const { module } = run;
  const types = new InferredTypes(module);
  const shared: Retyping = {
    run,
    types,
    constants: new TypedConstants(types),
    intrinsics: new TypedIntrinsics(module, types),
  };
  for (const struct of module.structs) if (!struct.isOpaque) struct.setBody(types.fieldsOf(struct), struct.isPacked);
  // Constants are built from the types of globals, so those come first.
  const { globals } = module;
  for (const global of globals) retypeHeader(shared, global);
  for (const global of globals) retypeContents(shared, global);
  for (const global of globals) {
    if (global.kind === "function" && !global.isDeclaration) new BodyRetyper(shared, global).retype();
  }
  shared.intrinsics.finish();
  for (const node of allNodes(module)) {
    const { values } = node;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (isConstant(value) && value.kind !== "int") node.setElement(i, shared.constants.natural(value));
    }
  }
}

function retypeHeader({ run, types, intrinsics }: Retyping, global: GlobalValue): void {
  const before = global.valueType;
  const valueType = types.pointeeOf(global);
  if (global.kind !== "function" || valueType.kind !== "function") {
    const fields = writable<{ type: Type; valueType: Type }>(global);
    fields.type = pointerLike(global.type, valueType);
    fields.valueType = valueType;
  } else {
    if (global.isIntrinsic) intrinsics.declare(global);
    else setSignature(global, valueType);
    if (namesTypes(global.attributes)) global.attributes = typedAttributes(global.attributes, types);
  }
  if (valueType !== before || !global.isDeclaration) run.applied(typedPointers, global.sourceOffset);
}

function retypeContents({ constants, types }: Retyping, global: GlobalValue): void {
  switch (global.kind) {
    case "variable":
      global.initializer &&= constants.as(global.initializer, global.valueType);
      break;
    case "alias":
      global.aliasee = constants.as(global.aliasee, global.type);
      break;
    case "ifunc": {
      const { resolver, type } = global;
      global.resolver = constants.as(resolver, pointerLike(resolver.type, type.context.functionType(type, [])));
      break;
    }
    case "function":
      global.personality &&= constants.as(global.personality, types.plainTypeOf(global.personality.type));
      global.prefix &&= constants.natural(global.prefix);
      global.prologue &&= constants.natural(global.prologue);
      break;
  }
}
