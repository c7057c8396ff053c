import {
  type AttributeLike,
  AttributeList,
  AttributeSet,
  attribute,
  callingConventions,
  capturesAttribute,
  DataLayout,
  DebugInfoBuilder,
  type GlobalObject,
  type IrFunction,
  Module,
  memoryAttribute,
  stringAttribute,
  type Type,
} from "@wyrm/ir-core";
import { Random } from "./random.ts";
import { RandomBody } from "./random-body.ts";

/** A valid module made with the builder, the same for the same seed. LLVM 22 reads it without changing anything. */
export function randomModule(seed: number): Module {
  const module = new Module("<stdin>");
  const random = new Random(seed, module);
  module.sourceFileName = `random-${seed}`;
  if (random.oneIn(2))
    module.dataLayout = DataLayout.parse(random.pick(["e-i64:64-i128:128-f80:128", "E-i16:32-a:32"]));
  if (random.oneIn(5)) module.inlineAsm = '.text\n\t.ascii "a"\n';
  const debug = random.oneIn(2) ? new DebugInfoBuilder(module, { language: "DW_LANG_C11", fileName: "a.c" }) : null;

  random.list(0, 3, () => {
    const fields = random.list(0, 3, () => random.type(1));
    return module.createStruct(random.name(), fields, random.oneIn(4));
  });
  const functions = random.list(1, 4, () => addFunction(random));
  random.list(0, 4, () => addVariable(random, debug));
  for (const fn of functions) {
    if (random.oneIn(4)) continue;
    decorateDefinition(random, fn);
    new RandomBody(random, fn, debug).fill();
    if (random.oneIn(5)) module.addAlias(module.freeName(random.name()), fn.valueType, fn);
  }
  if (random.oneIn(3)) module.namedMetadata.set("notes", [module.tuple([module.tuple([], true), random.name()])]);
  return module;
}

function addVariable(random: Random, debug: DebugInfoBuilder | null): void {
  const { module } = random;
  const type = random.type();
  const initializer = random.oneIn(4) ? null : random.constant(type);
  const variable = module.addVariable(module.freeName(random.name()), type, initializer, random.pick([0, 0, 1]));
  variable.isConstant = random.oneIn(2);
  variable.threadLocal = random.pick([null, null, null, "generaldynamic", "initialexec"]);
  if (initializer === null) return;
  decorateDefinition(random, variable);
  debug?.globalVariable(variable, { name: "g", type: debug.pointerType(null), line: random.below(50) });
}

function addFunction(random: Random): IrFunction {
  const { module } = random;
  const result = random.oneIn(3) ? module.context.void : random.type();
  const parameters = random.list(0, 4, () => random.type());
  const signature = module.context.functionType(result, parameters, random.oneIn(5));
  const fn = module.addFunction(module.freeName(random.name()), signature);
  if (!signature.isVariadic) fn.callingConvention = random.pick([0, 0, callingConventions.fastcc, 300]);
  const own = random.subset([
    "nounwind",
    attribute("uwtable", 1 + random.below(2)),
    attribute("alignstack", 16),
    memoryAttribute(random.pick(["none", "read"]), { argmem: random.pick(["read", "readwrite"]) }),
    stringAttribute("key", random.name()),
  ]);
  const sets = parameters.map((type) => AttributeSet.of([...valueAttributes(random, type), ...passing(random, type)]));
  fn.attributes = new AttributeList(AttributeSet.of(own), AttributeSet.of(valueAttributes(random, result)), sets);
  return fn;
}

function valueAttributes(random: Random, type: Type): AttributeLike[] {
  switch (type.kind) {
    case "integer":
      return random.subset(["zeroext", { kind: "range", name: "range", type, range: { lower: -1n, upper: 0n } }]);
    case "float":
      return random.subset(["noundef", attribute("nofpclass", 1 + random.below(0x3ff))]);
    case "pointer":
      return random.subset(["nonnull", attribute("align", 8), attribute("dereferenceable", 1 + random.below(99))]);
    default:
      return [];
  }
}

function passing(random: Random, type: Type): AttributeLike[] {
  if (type.kind !== "pointer") return [];
  const captures = capturesAttribute(random.subset(["address", "read_provenance"]), random.subset(["provenance"]));
  return random.subset([attribute("byval", random.type()), captures]);
}

function decorateDefinition(random: Random, global: GlobalObject): void {
  global.linkage = random.pick(["external", "external", "private", "internal", "linkonce_odr", "weak_odr"]);
  if (!global.hasLocalLinkage) global.visibility = random.pick(["default", "default", "hidden", "protected"]);
  global.isDsoLocal = random.oneIn(2);
  global.unnamedAddress = random.pick([null, "unnamed_addr", "local_unnamed_addr"]);
  if (random.oneIn(3)) global.align = 2 ** random.below(8);
  if (random.oneIn(5)) global.section = random.name();
  if (global.linkage === "linkonce_odr") global.comdat = global.module.comdat(random.pick([global.name || "a", "b"]));
}
