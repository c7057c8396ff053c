import { expect, test } from "vitest";
import { examplesIn } from "../src/markdown.ts";
import { checkExample } from "../src/readme.ts";

const block = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\`\n\n`;
const code = "const n: number = 6 * 7; console.log(n);";
const folder = import.meta.dirname;

test("an example's output is the block after it, unless that is another example", () => {
  const page = `${block("sh", "npm i")}${block("ts", "a")}${block("ts", "b")}It prints:\n\n${block("llvm", "c")}`;
  expect(examplesIn(page)).toEqual([
    { code: "a", output: undefined },
    { code: "b", output: "c" },
  ]);
});

test("an example passes only if it runs and prints its stated output", async () => {
  await expect(checkExample({ code, output: "42" }, folder)).resolves.toBeUndefined();
  await expect(checkExample({ code, output: "41" }, folder)).rejects.toThrow("expected '42' to be '41'");
  await expect(checkExample({ code, output: undefined }, folder)).rejects.toThrow("must be followed");
  await expect(checkExample({ code: `${code} throw new Error("late");`, output: "42" }, folder)).rejects.toThrow(
    "late",
  );
});
