import { expect, test } from "vitest";
import { codeOf, expectSame } from "../src/compare.ts";

test("comments go, but a semicolon in a string is no comment", () => {
  const ir = '; a "quote\n\n@s = constant [2 x i8] c"a;" ; why\nb:    ; preds = %a\n^0 = flags: 8\n';
  expect(codeOf(ir)).toBe('@s = constant [2 x i8] c"a;"\nb:');
});

test("a difference names its line, even at the end of one text", () => {
  expect(() => expectSame("it", "a\nb", "a\nb")).not.toThrow();
  expect(() => expectSame("it", "a\nb", "a\nc")).toThrow("it differs at line 2\n- b\n+ c");
  expect(() => expectSame("it", "a", "a\nc")).toThrow("it differs at line 2\n- (end)\n+ c");
});
