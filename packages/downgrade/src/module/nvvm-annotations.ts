/** What NVPTX now reads from a function itself, an older release and NVIDIA's compilers read from a list. */
import { AttributeList, type AttributeSet, callingConventions, constantInt, type Metadata } from "@wyrm/ir-core";
import type { DowngradeRun } from "../downgrade-run.ts";
import { expanded } from "../rule-family.ts";

export const nvvmAnnotations = expanded(
  "nvvm-annotations",
  21,
  "NVPTX kernels, launch bounds and `alignstack` as properties of a function",
  "They are listed in `!nvvm.annotations`.",
);

/** For each attribute, the key of each number in its value. */
const keys: Readonly<Record<string, readonly string[]>> = {
  "nvvm.maxntid": ["maxntidx", "maxntidy", "maxntidz"],
  "nvvm.reqntid": ["reqntidx", "reqntidy", "reqntidz"],
  "nvvm.cluster_dim": ["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"],
  "nvvm.maxclusterrank": ["maxclusterrank"],
  "nvvm.minctasm": ["minctasm"],
  "nvvm.maxnreg": ["maxnreg"],
};
const GRID_CONSTANT = "nvvm.grid_constant";

export function writeNvvmAnnotations(run: DowngradeRun): void {
  const { module } = run;
  if (!run.needs(nvvmAnnotations) || !run.target.architecture.startsWith("nvptx")) return;
  const number = (value: number): Metadata => constantInt(module.context.i32, value);
  const entries = module.namedMetadata.get("nvvm.annotations") ?? [];
  for (const fn of module.functions) {
    const annotate = (key: string, value: Metadata): void => {
      entries.push(module.tuple([fn, key, value]));
      run.applied(nvvmAnnotations, fn.sourceOffset);
    };
    if (fn.callingConvention === callingConventions.ptx_kernel) annotate("kernel", number(1));
    const own = fn.attributes.fn.filter((item) => {
      if (item.kind !== "string" || !Object.hasOwn(keys, item.name) || !/^\d{1,9}(,\d{1,9})*$/.test(item.value))
        return true;
      const values = item.value.split(",");
      for (const [i, key] of keys[item.name]!.slice(0, values.length).entries())
        annotate(key, number(Number(values[i])));
      return false;
    });
    const constants: Metadata[] = [];
    // Position 0 is the result.
    const [result, ...parameters] = [fn.attributes.result, ...fn.attributes.parameters].map(
      (set, position): AttributeSet => {
        const alignment = set.get("alignstack");
        if (alignment !== undefined) annotate("align", number((position << 16) | Number(alignment.value)));
        if (set.getString(GRID_CONSTANT) !== undefined) constants.push(number(position));
        return set.filter((item) => item !== alignment && item.name !== GRID_CONSTANT);
      },
    );
    if (constants.length > 0) annotate("grid_constant", module.tuple(constants));
    fn.attributes = new AttributeList(own, result!, parameters);
  }
  if (entries.length > 0) module.namedMetadata.set("nvvm.annotations", entries);
}
