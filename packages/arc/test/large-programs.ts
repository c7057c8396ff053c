/** Programs of any size with naive counting, to show how the cost of optimising grows. */

const PRELUDE = `
@Node = internal constant { ptr, ptr, ptr, i64 } { ptr @drop, ptr null, ptr null, i64 1 }
define internal void @drop(ptr %node) nounwind {
  %slot = getelementptr i8, ptr %node, i64 24
  %next = call ptr @rc.take(ptr %slot)
  call void @rc.destroy(ptr %next)
  ret void
}
declare ptr @rc.alloc(ptr, i64)
declare ptr @rc.cast_untyped_to_nonshared(ptr)
declare ptr @rc.adopt(ptr)
declare ptr @rc.copy(ptr)
declare ptr @rc.take(ptr)
declare void @rc.destroy(ptr)
declare ptr @rc.load_borrow(ptr, ptr)
declare void @rc.end_borrow(ptr)
declare void @rc.store(ptr, ptr, ptr)
declare i1 @choose() nounwind
declare void @show(i64) nounwind`;

/** Puts a node before `%list{i}` on one of two paths, and walks the result, `%list{i + 1}`. `%kept{i}` stays held. */
const step = (i: number): string => `
  %kept${i} = call ptr @rc.copy(ptr %list${i})
  %grows${i} = call i1 @choose()
  br i1 %grows${i}, label %grow${i}, label %same${i}
grow${i}:
  %storage${i} = call ptr @rc.alloc(ptr @Node, i64 32)
  %fresh${i} = call ptr @rc.cast_untyped_to_nonshared(ptr %storage${i})
  %node${i} = call ptr @rc.adopt(ptr %fresh${i})
  %tail${i} = call ptr @rc.copy(ptr %list${i})
  %field${i} = getelementptr i8, ptr %node${i}, i64 24
  call void @rc.store(ptr %node${i}, ptr %field${i}, ptr %tail${i})
  call void @rc.destroy(ptr %list${i})
  br label %same${i}
same${i}:
  %list${i + 1} = phi ptr [ %node${i}, %grow${i} ], [ %list${i}, %step${i} ]
  %first${i} = call ptr @rc.copy(ptr %list${i + 1})
  br label %test${i}
test${i}:
  %at${i} = phi ptr [ %first${i}, %same${i} ], [ %next${i}, %walk${i} ]
  %isEnd${i} = icmp eq ptr %at${i}, null
  br i1 %isEnd${i}, label %step${i + 1}, label %walk${i}
walk${i}:
  %head${i} = getelementptr i8, ptr %at${i}, i64 16
  %number${i} = load i64, ptr %head${i}
  call void @show(i64 %number${i})
  %slot${i} = getelementptr i8, ptr %at${i}, i64 24
  %scope${i} = call ptr @rc.load_borrow(ptr %at${i}, ptr %slot${i})
  %next${i} = call ptr @rc.copy(ptr %scope${i})
  call void @rc.end_borrow(ptr %scope${i})
  call void @rc.destroy(ptr %at${i})
  br label %test${i}
step${i + 1}:`;

/** `functions` functions of `steps` steps each, every one of which calls the next. */
export function largeProgram(functions: number, steps: number): string {
  const indices = Array.from({ length: steps }, (_, i) => i);
  const definitions = Array.from({ length: functions }, (_, f) => {
    const next = f + 1 < functions ? `@f${f + 1}(ptr "rc.owned" %last)` : "@rc.destroy(ptr %last)";
    return `define internal void @f${f}(ptr "rc.owned" %list0) nounwind noinline {
step0:${indices.map(step).join("")}
  %last = call ptr @rc.copy(ptr %list${steps})
  call void ${next}
  call void @rc.destroy(ptr %list${steps})
${indices.map((i) => `  call void @rc.destroy(ptr %kept${i})\n`).join("")}  ret void
}`;
  });
  return [...definitions, 'define void @run() {\n  call void @f0(ptr "rc.owned" null)\n  ret void\n}', PRELUDE].join(
    "\n",
  );
}

/** One function in which each value is a copy of the one before it, which is then destroyed. */
export function chainOfCopies(length: number): string {
  const link = (_: unknown, i: number): string => `
  %x${i + 1} = call ptr @rc.copy(ptr %x${i})
  call void @rc.destroy(ptr %x${i})
  %number${i} = load i64, ptr %x${i + 1}
  call void @show(i64 %number${i})`;
  const body = Array.from({ length }, link).join("");
  return `define "rc.owned" ptr @run(ptr "rc.owned" %x0) {${body}\n  ret ptr %x${length}\n}${PRELUDE}`;
}
