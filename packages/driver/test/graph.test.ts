import { expect, test } from "vitest";
import { Folder } from "./command.ts";

const SOURCE = String.raw`declare void @leaf()
define void @0(i1) {
  br i1 %0, label %2, label %join
2:
  call void @leaf()
  br label %join
join:
  ret void
}
define void @"a\22]; <b>&lt;\0A"(ptr %f, i8 %n) {
"x: y":
  call void @0(i1 true)
  call void %f()
  switch i8 %n, label %end [ i8 -3, label %end ]
end:
  ret void
}
`;

const graph = (flags: string) => new Folder({ "a.ll": SOURCE }).wyrm(`graph ${flags} a.ll`);
const edgesIn = (drawing: string) => drawing.match(/g\dn\d -.*/g);

test("cfg shows instructions, and says when each edge is taken", () => {
  const { stdout } = graph("cfg");
  expect(stdout).toContain('g0n1 [label="2:\\l"\n      + "  call void @leaf()\\l"');
  expect(edgesIn(stdout)).toEqual([
    'g0n0 -> g0n1 [label="true"];',
    'g0n0 -> g0n2 [label="false"];',
    "g0n1 -> g0n2;",
    'g1n0 -> g1n1 [label="default"];',
    'g1n0 -> g1n1 [label="-3"];',
  ]);
});

test("dom labels blocks as the text does", () => {
  const { stdout } = graph("dom");
  expect(stdout.match(/(?<=\[label=).*(?=\])/g)).toEqual(['"1"', '"2"', '"join"', String.raw`"\"x: y\""`, '"end"']);
  expect(edgesIn(stdout)).toEqual(["g0n0 -> g0n1;", "g0n0 -> g0n2;", "g1n0 -> g1n1;"]);
});

test("no name can leave its label", () => {
  expect(graph("calls").stdout).toContain(String.raw`g0n2 [label="@\"a\\22]; <b>&amp;lt;\\0A\""];`);
  expect(graph("calls --format mermaid").stdout).toBe(`flowchart TD
    g0n0["@leaf"]
    g0n1["@0"]
    g0n2["@#34;a#92;22#93;#59; #60;b#62;#38;lt#59;#92;0A#34;"]
    g0n3["#40;indirect#41;"]
    g0n1 --> g0n0
    g0n2 --> g0n1
    g0n2 --> g0n3
`);
});

test("--function narrows the drawing, and must name something to draw", () => {
  expect(edgesIn(graph("calls --function leaf").stdout)).toEqual(["g0n1 -> g0n0;"]);
  expect(graph("cfg --function leaf")).toMatchObject({ status: 1, stderr: expect.stringContaining("only declares") });
  expect(graph("cfg --function nope")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no function @nope"),
  });
  expect(graph("loops").status).toBe(2);
});
