import { parseModule } from "@wyrm/ir-text";
import { testReadme } from "@wyrm/testing";
import { expect, test } from "vitest";
import { rules, upgradeModule } from "../src/index.ts";

testReadme(new URL("../README.md", import.meta.url));

test("each rule has an id of its own, and the table is in the order of releases", () => {
  const ids = rules.map(({ id }) => id);
  expect(ids.filter((id, i) => ids.indexOf(id) !== i || !/^[a-z0-9]+([-.][a-z0-9]+)*$/.test(id))).toEqual([]);
  const releases = rules.map(({ release }) => release);
  expect(releases).toEqual([...releases].sort((a, b) => a - b));
});

test("the listener hears of each change with its position", () => {
  const module = parseModule("declare void @a() readnone\ndeclare void @b()\ndeclare void @c() readnone");
  const heard: unknown[] = [];
  upgradeModule(module, {
    listener: { applied: (rule, offset) => rule.id === "memory-attribute" && heard.push(module.origin.locate(offset)) },
  });
  expect(heard).toMatchObject([{ line: 1 }, { line: 3 }]);
});
