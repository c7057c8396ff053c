/** A valid call of each intrinsic that needs no special setting, found by trying types and immediate arguments. */
import {
  Builder,
  Context,
  constantFloat,
  constantInt,
  declareIntrinsic,
  MetadataValue,
  Module,
  verifyModule,
} from "@wyrm/ir-core";
import { findIntrinsic, intrinsicSignature } from "@wyrm/ir-core/internal";

const context = new Context();
const { i1, i32, i64, float, ptr } = context;
const vectors = [4, 24, 20, 28].map((length) => context.vectorType(i32, length));
const scalars = [i32, i64, float, context.double, ptr];
const others = [i1, float, ptr, i64, context.double].map((element) => context.vectorType(element, 4));
const FLOATING = /(vp|reduce)\.(f(?!sh|p)|is.fp|m..(num|imum)|ceil|copysign|nearbyint|rint|round|sqrt)/;

function* choices(candidates, count) {
  if (count === 0) yield [];
  else for (const rest of choices(candidates, count - 1)) for (const each of candidates) yield [...rest, each];
}

export function moduleWith(samples) {
  const module = new Module("samples", context);
  module.targetTriple = "x86_64-unknown-linux-gnu";
  for (const sample of samples) addCaller(module, sample);
  return module;
}

/** The function is called as the intrinsic is, with `sample` in place of `llvm`. */
function addCaller(module, { name, overloads, number }) {
  const callee = declareIntrinsic(module, name, overloads);
  const { result, parameters } = callee.valueType;
  const passed = parameters.filter(
    ({ kind }, i) => kind !== "metadata" && !callee.attributes.parameter(i).has("immarg"),
  );
  const fn = module.addFunction(callee.name.replace("llvm", "sample"), context.functionType(result, passed));
  const builder = new Builder(module).moveTo(fn.addBlock());
  const unused = [...fn.arguments];
  const word = /icmp/.test(name) ? "eq" : /fcmp/.test(name) ? "oeq" : "round.tonearest";
  const values = parameters.map((type, i) => {
    const isLast = i === parameters.length - 1 && name.includes("constrained");
    if (type.kind === "metadata") return new MetadataValue(context, isLast ? "fpexcept.strict" : word);
    if (name.includes("lifetime")) return builder.alloca(i32);
    if (!callee.attributes.parameter(i).has("immarg")) return unused.shift();
    return type.kind === "float" ? constantFloat(type, 0.5) : constantInt(type, number);
  });
  const call = builder.call(callee, values);
  builder.ret(result.kind === "void" ? undefined : call);
}

/** Null if no simple call is valid. */
export function sampleOf(name, prefersVectors = false) {
  const intrinsic = findIntrinsic(name);
  const candidates = prefersVectors ? [...vectors, ...others, ...scalars] : [...scalars, ...vectors, ...others];
  // The verifier lets these have integers too.
  if (FLOATING.test(name)) candidates.unshift(context.vectorType(float, 4));
  for (const overloads of choices(candidates, intrinsic.overloadCount)) {
    const signature = intrinsicSignature(intrinsic, context, overloads);
    if (signature === null) continue;
    if ([signature.result, ...signature.parameters].includes(context.token)) return null;
    const samples = [1, 0, 2].map((number) => ({ name, overloads, number }));
    const valid = samples.find((sample) => verifyModule(moduleWith([sample])).length === 0);
    if (valid !== undefined) return valid;
  }
  return null;
}
