import { AnalysisCache } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { runPipeline } from "@wyrm/transforms";
import fc from "fast-check";
import { expect, test } from "vitest";
import { arcPasses } from "../src/index.ts";
import { pointsTo } from "../src/localize/points-to.ts";
import { overlap } from "../src/localize/shapes.ts";

const DECLARATIONS = `
@type = internal constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr null, ptr null, i64 0 }
@global = global ptr null
define internal void @drop(ptr %self) {
  %slot = getelementptr i8, ptr %self, i64 16
  %child = load ptr, ptr %slot
  call void @rc.shared_release(ptr %child)
  ret void
}
declare void @send(ptr)
declare ptr @rc.alloc(ptr, i64)
declare ptr @rc.cast_to_shared_irreversible(ptr)
declare void @rc.shared_release(ptr)
`;

function remarksOn(text: string): string[] {
  const remarks: string[] = [];
  runPipeline(parseModule(text + DECLARATIONS, { fileName: "in.ll" }), [arcPasses["rc-localize"]], {
    onRemark: ({ symbol, message }) => remarks.push(`${symbol}: ${message}`),
  });
  return remarks;
}

test("a remark says where the object escapes", () => {
  const text = `define void @main(ptr %given) {
  %parent = call ptr @rc.alloc(ptr @type, i64 24)
  %child = call ptr @rc.alloc(ptr @type, i64 24)
  %slot = getelementptr i8, ptr %parent, i64 16
  store ptr %child, ptr %slot
  call void @publish(ptr %parent)
  call void @rc.shared_release(ptr %parent)
  call void @rc.shared_release(ptr %child)
  call void @rc.shared_release(ptr %given)
  %loaded = load ptr, ptr @global
  call void @rc.shared_release(ptr %loaded)
  ret void
}
define internal void @publish(ptr %p) {
  store ptr %p, ptr @global
  ret void
}`;
  expect(remarksOn(text).slice(0, 4)).toEqual([
    "main: rc.shared_release stays: the object is stored in @global, in @publish at in.ll:15:3",
    "main: rc.shared_release stays: the object can be reached from something that is stored in @global, in @publish at in.ll:15:3",
    "main: rc.shared_release stays: the object passes between @main and a caller that is not known",
    "main: rc.shared_release stays: the object can be reached from @global",
  ]);
});

/** Pairs of a parent and a child, all of one type and all seen by one function. Every tenth parent is sent. */
function manySites(count: number): string {
  const site = (index: number) => `define void @f${index}() {
  %parent = call ptr @rc.alloc(ptr @type, i64 24)
  %child = call ptr @rc.alloc(ptr @type, i64 24)
  call void @set(ptr %parent, ptr null)
  %slot = getelementptr i8, ptr %parent, i64 16
  store ptr %child, ptr %slot
  ${index % 10 === 0 ? "call void @send(ptr %parent)" : ""}
  call void @rc.shared_release(ptr %child)
  ret void
}`;
  const set = "define internal void @set(ptr %p, ptr %v) {\n store ptr %v, ptr %p\n ret void\n}";
  return [set, ...Array.from({ length: count }, (_, index) => site(index))].join("\n");
}

test("sites that escape spoil no others, however many meet in one drop", () => {
  const blamed = remarksOn(manySites(120)).map((remark) => remark.split(":")[0]);
  expect(blamed).toEqual([...Array.from({ length: 12 }, (_, index) => `f${10 * index}`), "drop"]);
});

test("merged sites escape together, and sets stay small", () => {
  const count = 120;
  const sites = Array.from(
    { length: count },
    (_, index) => `%p${index} = call ptr @rc.alloc(ptr @type, i64 24)
  %c${index} = call ptr @rc.alloc(ptr @type, i64 24)
  %s${index} = getelementptr i8, ptr %p${index}, i64 16
  store ptr %c${index}, ptr %s${index}
  call void @send_child(ptr %p${index})
  call void @rc.shared_release(ptr %c${index})`,
  );
  const text = `define void @main() {\n${sites.join("\n")}\nret void\n}
define internal void @send_child(ptr %p) {
  %slot = getelementptr i8, ptr %p, i64 16
  %child = load ptr, ptr %slot
  call void @send(ptr %child)
  ret void
}`;
  expect(remarksOn(text).filter((remark) => remark.startsWith("main: rc.shared_release stays"))).toHaveLength(count);
  const module = parseModule(text + DECLARATIONS);
  const sitesSeen = new AnalysisCache().get(pointsTo, module).sitesOf(module.getFunction("send_child")!.arguments[0]!);
  expect(sitesSeen!.length).toBeLessThan(count / 4);
});

test("shapes overlap whenever they have a byte in common", () => {
  const shape = fc.record({
    offset: fc.integer({ min: -8, max: 24 }),
    stride: fc.nat(12),
    isForward: fc.boolean(),
    size: fc.integer({ min: 1, max: 9 }),
  });
  const bytesOf = ({ offset, stride, isForward, size }: Parameters<typeof overlap>[0]) => {
    const bytes = new Set<number>();
    for (let step = isForward ? 0 : -40; step < 40; step++) {
      for (let byte = 0; byte < size; byte++) bytes.add(offset + step * stride + byte);
    }
    return bytes;
  };
  const isSound = fc.property(shape, shape, (a, b) => {
    const taken = bytesOf(a);
    return overlap(a, b) || ![...bytesOf(b)].some((byte) => taken.has(byte));
  });
  fc.assert(isSound, { seed: 1, numRuns: 500 });
});
