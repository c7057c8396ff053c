/** Random programs that count references correctly, as IR text. One seed always gives the same program. */
import { Dice } from "@wyrm/random-ir";
import { type Form, fieldsOf, layout, type Program, type Signature } from "./model.ts";
import { allocate, nodeSlotOf, SANITIZED } from "./objects.ts";
import { choices } from "./statements.ts";
import { Writer } from "./writer.ts";

const forms: readonly Form[] = ["ownership", "plain", "both"];

function programText(seed: number, random: Dice): string {
  const program: Program = {
    random,
    prefix: `p${seed}`,
    form: forms[seed % forms.length]!,
    sharesAll: random.oneIn(3),
    letsEscape: !random.oneIn(3),
    callable: [],
    definitions: new Map(),
    functionsLeft: 4,
  };
  const signature: Signature = {
    name: `@p${seed}`,
    parameters: [],
    result: null,
    level: "writing",
    mayThrow: false,
    isRecursive: false,
  };
  const writer = new Writer(program, signature, choices);
  writer.budget = 5 + random.below(8);
  writer.define({ linkage: "dso_local", more: "noinline" }, () => {
    for (let left = 1 + random.below(2); left > 0; left--) allocate(writer, writer.randomSort());
    writer.statements(writer.budget);
    if (program.letsEscape && random.oneIn(2)) writer.end(writer.take(nodeSlotOf(program), "node"));
  });
  return [`; ${program.form} form`, ...program.definitions.values()].join("\n");
}

const LIGHT = "nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)";
/** The harness's functions promise all that is true of them, so that they stand in no rule's way. */
const HIDDEN = "nounwind nosync nofree willreturn memory(inaccessiblemem: readwrite)";
const PEEKING = "nounwind nosync nofree willreturn memory(argmem: read, inaccessiblemem: readwrite)";

const declare = (attributes: string, ...heads: string[]): string[] =>
  heads.map((head) => `declare ${head} ${attributes}`);
const unary = (result: string, names: string): string[] => names.split(" ").map((name) => `${result} @rc.${name}(ptr)`);

const visits = [...fieldsOf.node.map(({ offset }) => offset), layout.weak].flatMap((offset) => [
  `  %slot${offset} = getelementptr inbounds i8, ptr %self, i64 ${offset}`,
  `  %field${offset} = load ptr, ptr %slot${offset}`,
  `  call void %visit(ptr %field${offset}, ptr %context)`,
]);

const prelude = [
  'target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"',
  'target triple = "x86_64-pc-linux-gnu"',
  ...declare("nounwind", "noalias ptr @rc.alloc(ptr, i64)", "void @rc.link(ptr, ptr)", "void @rc.store(ptr, ptr, ptr)"),
  ...declare("nounwind", ...unary("ptr", "cast_to_shared_irreversible weak_lock")),
  ...declare("nounwind", ...unary("void", "dealloc nonshared_release shared_release weak_release destroy")),
  ...declare(LIGHT, ...unary("ptr", "cast_untyped_to_nonshared copy move borrow take adopt forget")),
  ...declare(LIGHT, ...unary("void", "nonshared_acquire shared_acquire weak_acquire end_borrow")),
  ...declare(LIGHT, "ptr @rc.load_borrow(ptr, ptr)"),
  ...declare(HIDDEN, "void @print(i64)", "i64 @serial()", "zeroext i1 @flip()", "i32 @few()"),
  ...declare("nounwind nosync nofree memory(inaccessiblemem: read)", "void @relax()"),
  ...declare(PEEKING, ...["show", "dropped"].map((name) => `void @${name}(ptr readonly captures(none))`)),
  ...declare("nounwind nosync memory(argmem: readwrite)", "void @copy_word(ptr captures(none), ptr captures(none))"),
  ...declare("nounwind", "ptr @spawn(ptr, ptr, i1 zeroext)", "void @join(ptr)", "void @lend(ptr, ptr captures(none))"),
  ...declare("nosync memory(inaccessiblemem: readwrite)", "void @maybe_throw()"),
  ...declare("", "i32 @__gxx_personality_v0(...)"),
  ...declare("nounwind willreturn memory(argmem: readwrite)", "void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)"),
  `define internal void @trace(ptr %self, ptr %visit, ptr %context) nounwind ${SANITIZED} {`,
  ...visits,
  "  ret void\n}",
];

/** A module of functions `@pSEED`, with the table by which the harness runs them. `texts` define them. */
export function moduleOf(seeds: readonly number[], texts: readonly string[]): string {
  const rows = [...seeds.map((seed) => `{ i64, ptr } { i64 ${seed}, ptr @p${seed} }`), "{ i64, ptr } zeroinitializer"];
  const table = `@programs = dso_local constant [${rows.length} x { i64, ptr }] [${rows.join(", ")}]`;
  return `${[...prelude, table, ...texts].join("\n")}\n`;
}

/** A module with one program for each seed. */
export function randomPrograms(seeds: readonly number[]): string {
  return moduleOf(
    seeds,
    seeds.map((seed) => programText(seed, new Dice(seed))),
  );
}
