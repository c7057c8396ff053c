/** The runtime calls of Objective-C's automatic reference counting, which became intrinsics. */
import { constantInt, declareIntrinsic, type IrFunction, isNode, type MetadataNode } from "@wyrm/ir-core";
import type { Rule, Upgrade } from "../rule.ts";
import { loseLikeLlvm, redirect } from "./editing.ts";

export const objcRule: Rule = {
  id: "objc-runtime-calls",
  release: 9,
  change: "Objective-C's reference counting moved from calls of `objc_retain` and its kin to `llvm.objc.*`.",
  action:
    "`clang.arc.use` becomes its intrinsic. In a module that has the old return value marker, so do the runtime's functions, and the marker becomes a module flag.",
};

const MARKER = "clang.arc.retainAutoreleasedReturnValueMarker";

const runtimeFunctions = `autorelease autoreleasePoolPop autoreleasePoolPush autoreleaseReturnValue copyWeak destroyWeak
  initWeak loadWeak loadWeakRetained moveWeak release retain retainAutorelease retainAutoreleaseReturnValue
  retainAutoreleasedReturnValue retainBlock storeStrong storeWeak unsafeClaimAutoreleasedReturnValue retainedObject
  unretainedObject unretainedPointer retain_autorelease sync_enter sync_exit arc_annotation_topdown_bbstart
  arc_annotation_topdown_bbend arc_annotation_bottomup_bbstart arc_annotation_bottomup_bbend`;

/** Whether the module had the marker as named metadata, which shows that it was compiled with ARC. */
function upgradeMarker(upgrade: Upgrade): boolean {
  const { module } = upgrade;
  const node: MetadataNode | undefined = module.namedMetadata.get(MARKER)?.[0];
  const assembly = isNode(node, "tuple") ? node.elements[0] : null;
  if (typeof assembly !== "string") return false;
  // The comment in the marker's assembly once began with `#`.
  const text = assembly.split("#").length === 2 ? assembly.replace("#", ";") : assembly;
  const flag = module.tuple([constantInt(module.context.i32, 1), MARKER, text]);
  module.namedMetadata.delete(MARKER);
  module.namedMetadata.set("llvm.module.flags", [...(module.namedMetadata.get("llvm.module.flags") ?? []), flag]);
  upgrade.applied(objcRule, node!.sourceOffset);
  return true;
}

/** An `invoke`, or a call whose types are not the intrinsic's, stays a call of the function. */
function callIntrinsicInstead(upgrade: Upgrade, fn: IrFunction | null, name: string): void {
  if (fn === null) return;
  const intrinsic = declareIntrinsic(upgrade.module, name);
  const { result, parameters, isVariadic } = intrinsic.valueType;
  for (const user of fn.users) {
    if (!("opcode" in user) || user.opcode !== "call" || user.calledFunction !== fn || user.type !== result) continue;
    const values = user.arguments;
    if (!isVariadic && (values.length !== parameters.length || values.some(({ type }, i) => type !== parameters[i]))) {
      continue;
    }
    loseLikeLlvm(upgrade, user, ["attributes", "metadata"]);
    user.callingConvention = intrinsic.callingConvention;
    redirect(user, intrinsic, values);
    upgrade.applied(objcRule, user.sourceOffset);
  }
  if (fn.users.length === 0 && (fn.isDeclaration || upgrade.likeLlvm)) fn.remove();
}

export function upgradeObjcRuntime(upgrade: Upgrade): void {
  const { module } = upgrade;
  callIntrinsicInstead(upgrade, module.getFunction("clang.arc.use"), "llvm.objc.clang.arc.use");
  if (!upgradeMarker(upgrade)) return;
  for (const name of runtimeFunctions.split(/\s+/)) {
    callIntrinsicInstead(upgrade, module.getFunction(`objc_${name}`), `llvm.objc.${name.replaceAll("_", ".")}`);
  }
}
