/** Typed-pointer modules that grow along one dimension, to expose costs that are worse than linear. */

function repeat(count: number, piece: (i: number) => string, separator = "\n"): string {
  return Array.from({ length: count }, (_, i) => piece(i)).join(separator);
}

const functions = (count: number): string => `
declare i32 @f0(i32*)
${repeat(
  count,
  (i) => `define i32 @f${i + 1}(i32* %p) {
  %bytes = bitcast i32* %p to i8*
  store i8 1, i8* %bytes
  %next = getelementptr i32, i32* %p, i64 1
  %result = call i32 @f${i}(i32* %next)
  ret i32 %result
}`,
)}
`;

const longFunction = (count: number): string => `
define void @long(i32* %p0) {
  br label %b0
${repeat(
  count,
  (i) => `b${i}:
  %c${i} = bitcast i32* %p${i} to i8*
  %v${i} = load i8, i8* %c${i}
  %p${i + 1} = getelementptr i32, i32* %p${i}, i8 %v${i}
  %z${i} = icmp eq i8 %v${i}, 0
  br i1 %z${i}, label %b${i + 1}, label %exit`,
)}
b${count}:
  br label %exit
exit:
  ret void
}
`;

const widePhi = (count: number): string => `
define i32* @wide(i32 %n, i32* %p) {
entry:
  switch i32 %n, label %join [
${repeat(count, (i) => `    i32 ${i}, label %b${i}`)}
  ]
${repeat(count, (i) => `b${i}:\n  %v${i} = getelementptr i32, i32* %p, i32 ${i}\n  br label %join`)}
join:
  %result = phi i32* [ null, %entry ], ${repeat(count, (i) => `[ %v${i}, %b${i} ]`, ", ")}
  ret i32* %result
}
`;

// The upgrade removes every cast: the first hands all its uses to %p, and the others each take one use from it.
const manyUsers = (count: number): string => `
define void @popular(i32* %p) {
  %bytes = bitcast i32* %p to i8*
${repeat(count, (i) => `  %c${i} = bitcast i8* %bytes to i64*\n  store i64 ${i}, i64* %c${i}`)}
  ret void
}
`;

// Each node refers forward, and the last holds a typed pointer, so a change at the end reaches the whole chain.
const metadataChain = (count: number): string => `
!chain = !{!0}
${repeat(count, (i) => `!${i} = !{!${i + 1}, i32 ${i}}`)}
!${count} = !{i32* null}
`;

/** Each `count` gives about 5 MB, so that start-up is a small part of the cost. */
export const shapes = {
  functions: { count: 25_000, generate: functions },
  "long-function": { count: 20_000, generate: longFunction },
  "wide-phi": { count: 40_000, generate: widePhi },
  "many-users": { count: 70_000, generate: manyUsers },
  "metadata-chain": { count: 150_000, generate: metadataChain },
};

export type Shape = keyof typeof shapes;

/** One function as clang leaves it at `-O0`: variables in stack slots, and many loops, branches and short calls. */
export const unoptimizedFunction = (count: number): string => `
declare void @use(i32)
define internal i32 @mix(i32 %a, i32 %b) {
  %scaled = mul i32 %a, 31
  %mixed = xor i32 %scaled, %b
  ret i32 %mixed
}
define i32 @long(i32* %p, i32 %n) {
  %sum = alloca i32
${repeat(count, (i) => `  %i${i} = alloca i32`)}
  store i32 0, i32* %sum
  br label %start0
${repeat(
  count,
  (i) => `start${i}:
  store i32 ${i}, i32* %i${i}
  br label %test${i}
test${i}:
  %index${i} = load i32, i32* %i${i}
  %more${i} = icmp slt i32 %index${i}, %n
  br i1 %more${i}, label %body${i}, label %after${i}
body${i}:
  %at${i} = getelementptr i32, i32* %p, i32 %index${i}
  %item${i} = load i32, i32* %at${i}
  %old${i} = load i32, i32* %sum
  %new${i} = call i32 @mix(i32 %old${i}, i32 %item${i})
  store i32 %new${i}, i32* %sum
  store i32 %old${i}, i32* %at${i}
  %next${i} = add nsw i32 %index${i}, 1
  store i32 %next${i}, i32* %i${i}
  br label %test${i}
after${i}:
  %first${i} = load i32, i32* %p
  %rare${i} = icmp eq i32 %first${i}, ${i}
  br i1 %rare${i}, label %report${i}, label %start${i + 1}
report${i}:
  %sofar${i} = load i32, i32* %sum
  call void @use(i32 %sofar${i})
  br label %start${i + 1}`,
)}
start${count}:
  %result = load i32, i32* %sum
  ret i32 %result
}
`;
