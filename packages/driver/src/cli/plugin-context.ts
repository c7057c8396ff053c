import { Context } from "@wyrm/ir-core";

/** A new context that knows the GC strategies of these plugins. */
export async function contextWith(files: readonly string[] = []): Promise<Context> {
  const context = new Context();
  if (files.length === 0) return context;
  const { loadPlugins, registerStrategies } = await import("./opt/plugins.ts");
  registerStrategies(await loadPlugins(files), context);
  return context;
}
