/** The built page in Chromium. One browser serves all tests, and they share the page. */
import { readFileSync } from "node:fs";
import { testWithTools, toolBytes, toolText } from "@wyrm/testing";
import { afterAll, expect } from "vitest";
import { settled, startVisit, type Visit } from "../src/browser.ts";

const OLD = "define i32 @first(i32* %p) {\n  %v = load i32* %p\n  ret i32 %v\n}\n";
const TYPED = OLD.replace("load i32*", "load i32, i32*");
/** Painting is much of the cost. */
const WINDOW = { width: 900, height: 600 };
const MARKUP = "<img src=x onerror=alert(1)>";

let visit: Visit;
let page: Visit["page"];
const requests = [];
const complaints = [];

afterAll(() => visit?.close());

async function start() {
  visit = await startVisit();
  page = visit.page;
  page.context().on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.setViewportSize(WINDOW);
  await page.goto(visit.url);
}

/** Each test starts under the Result tab, with no pipeline and for LLVM 22. It may leave no error in the console. */
function browserTest(name, body, ...tools) {
  testWithTools("chromium", ...tools)(name, async () => {
    if (visit === undefined) await start();
    await settled(page);
    await page.evaluate(() => {
      document.getElementById("pipeline").value = "";
      document.getElementById("release").value = "22";
    });
    await press("#result-tab");
    await body();
    expect(complaints.splice(0)).toEqual([]);
  });
}

/** A real click waits for several frames, which adds up. */
const press = (selector) => page.dispatchEvent(selector, "click").then(() => settled(page));
const choose = (selector, value) => page.selectOption(selector, value).then(() => settled(page));
const texts = (selector) => page.locator(selector).allTextContents();
const textOf = (selector) => page.textContent(selector);
const linesOf = async (selector) => (await texts(`${selector} .cm-line`)).join("\n");

async function open(name, content) {
  await page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  await settled(page);
}

/** `parts` is JavaScript that makes the file's content. */
async function drop(name, parts) {
  const dataTransfer = await page.evaluateHandle(
    `{ const data = new DataTransfer(); data.items.add(new File(${parts}, "${name}")); data }`,
  );
  await page.dispatchEvent("#editor .cm-content", "drop", { dataTransfer });
  await settled(page);
}

async function type(text, first = "ControlOrMeta+a") {
  await page.focus("#editor .cm-content");
  await page.keyboard.press(first);
  await page.keyboard.insertText(text);
}

async function download(ending) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(`#save-${ending}`)]);
  return readFileSync(await file.path());
}

const program = (body) => `@line = constant [4 x i8] c"%s\\0A\\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define i32 @main(i32 %count, ptr %words) {
${body}
}`;

browserTest("an old file becomes a diff with a report", async () => {
  await drop("old.ll", JSON.stringify([OLD]));
  expect(await linesOf("#editor")).toBe(OLD);
  expect(await linesOf("#result")).toBe(`; ModuleID = 'old.ll'
source_filename = "old.ll"

define i32 @first(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
`);
  expect(await texts("#result .cm-deletedLine")).toContain("  %v = load i32* %p");
  expect(await textOf("#report")).toMatch(/^old\.ll: text from LLVM 2\.9 to 3\.6\n.*opaque-pointers/s);
});

browserTest(
  "bitcode is shown as it was written, also from an archive",
  async () => {
    const [first, second] = [TYPED, TYPED.replace("first", "second")].map((ir) => toolBytes("llvm-as-14", [], ir));
    await open("old.bc", first);
    expect(await linesOf("#editor")).toContain("load i32, i32* %p");
    expect(await linesOf("#result")).toContain("load i32, ptr %p");
    expect(await textOf("#report")).toMatch(/^old\.bc: bitcode .*written by LLVM14/);

    const member = (name, bytes) => [`${name.padEnd(48)}${`${bytes.length}`.padEnd(10)}\`\n`, bytes];
    const parts = ["!<arch>\n", ...member("a.o/", first), ...member("b.o/", second)];
    await open("lib.a", Buffer.concat(parts.map((part) => Buffer.from(part))));
    await choose("#module", { label: "2 of 2: lib.a(b.o)" });
    expect(await linesOf("#result")).toContain("define i32 @second(ptr %p)");

    await open("cut.bc", first.subarray(0, 200));
    expect(await textOf("#notice")).toMatch(/^cut\.bc: bit \d+: error: /);
  },
  "llvm-as-14",
);

browserTest("a bad file is marked at its fault, whatever its encoding", async () => {
  const bad = '\ufeff; é\r\ndefine i32 @"é😀"() { ret i32 %missing }\r\n';
  for (const bytes of [Buffer.from(bad), Buffer.from(bad, "utf16le"), Buffer.from(bad, "utf16le").swap16()]) {
    await open("bad.ll", bytes);
    expect(await texts("#problems li")).toEqual(["bad.ll:2:34: error: %missing is never defined in this function"]);
    expect(await texts("#editor .cm-lintRange-error")).toEqual(["%missing"]);
    expect(await page.isVisible("#result")).toBe(false);
  }
  await page.click("#problems button");
  await page.keyboard.insertText("7");
  await settled(page);
  expect(await texts("#problems li, .cm-lintRange")).toEqual([]);
  expect(await linesOf("#result")).toContain("ret i32 7");
});

browserTest("a warning is marked too", async () => {
  await open(
    "a.ll",
    '@a = global i8 0, !dbg !0\n!0 = !{}\n!llvm.module.flags = !{!1}\n!1 = !{i32 2, !"Debug Info Version", i32 3}',
  );
  expect(await textOf("#problems")).toMatch(/^a\.ll:1:1: warning: /);
  expect(await texts("#editor .cm-lintRange-warning")).toEqual(["@a"]);
});

browserTest("what is no IR, or too large, is named", async () => {
  await open("a.gz", [0x1f, 0x8b, 8, 0, 0, 0]);
  expect(await textOf("#notice")).toContain("found compressed data");
  await drop("huge.ll", "Array(300).fill(new Blob([new Uint8Array(2 ** 20)]))");
  expect(await textOf("#notice")).toMatch(/^huge\.ll: error: .* limit of 256 MiB/);
});

browserTest("bytes that are not UTF-8, and line ends in a string, outlast an edit", async () => {
  await open("latin.ll", Buffer.from('@s = constant [4 x i8] c"\xe9\r\n\xff"\r\n', "latin1"));
  expect(await texts("#editor .cm-specialChar")).toEqual(["\\E9", "\\FF"]);
  await type("@t = global i8 0", "ControlOrMeta+End");
  await settled(page);
  expect((await download("ll")).toString()).toContain('c"\\E9\\0D\\0A\\FF"\n@t = global i8 0');
});

browserTest(
  "a downgrade can be downloaded as text and as bitcode",
  async () => {
    await choose("#example", "llvm-22.ll");
    expect(await texts("#release option")).toHaveLength(16);
    await choose("#release", { label: "LLVM 14" });
    expect(await textOf("#report")).toContain("typed-pointers");
    const text = (await download("ll")).toString();
    expect(text).toContain("declare i32 @printf(i8*, ...)");
    for (const output of [text, await download("bc")]) expect(toolText("lli-14", [], output)).toBe("8\n");
  },
  "lli-14",
);

browserTest("each step of a pipeline has its diff and its remarks", async () => {
  await choose("#example", "primes.ll");
  await press("#passes-tab");
  expect(await textOf("#remarks")).toContain("inlined @is_prime");
  await choose("#pipeline", "typed");
  await page.fill("#typed-pipeline", "sroa,inlin");
  await settled(page);
  expect(await textOf("#notice")).toMatch(/inlin\b.*inline/);
  await page.fill("#typed-pipeline", "function(sroa),inline");
  await settled(page);
  const steps = ["The whole pipeline", "1. sroa on @is_prime", "2. sroa on @main", "4. inline on @main"];
  expect(await texts("#steps option")).toEqual(steps);
  await press("#next-step");
  expect(await texts("#step .cm-deletedLine")).toContain("  %divisor = alloca i32, align 4");
  expect(await linesOf("#step")).toMatch(/^define internal i1 @is_prime.* = phi /s);
  expect(await texts("#remarks li")).toEqual([]);
  await choose("#steps", { label: steps[3] });
  expect(await texts("#remarks li")).toEqual(["line 40: inline on @main: inlined @is_prime"]);
});

browserTest("the graph has each block and edge, and names stay text in every view", async () => {
  await open(
    `${MARKUP}.ll`,
    `define internal void @"${MARKUP}"(i1 %c) {
entry:
  br i1 %c, label %"${MARKUP}", label %end
"${MARKUP}":
  br i1 %c, label %"${MARKUP}", label %end
end:
  ret void
}
define void @main() {
  call void @"${MARKUP}"(i1 false)
  ret void
}`,
  );
  expect(await textOf("#report")).toContain(MARKUP);
  await press("#graph-tab");
  expect(await texts("#function option")).toEqual([`@"${MARKUP}"`, "@main"]);
  await choose("#function", { index: 0 });
  expect(await texts(".node text:first-of-type")).toEqual(["entry:", `"${MARKUP}":`, "end:"]);
  expect(await texts(".edge text")).toEqual(["true", "false", "true", "false"]);
  const targets = await page.$$eval(".edge path", (paths) =>
    paths.map((path) => {
      const end = path.getPointAtLength(path.getTotalLength());
      return [...document.querySelectorAll(".node rect")].findIndex((box) => box.isPointInStroke(end));
    }),
  );
  expect(targets).toEqual([1, 2, 1, 2]);
  await choose("#function", "@main");
  expect(await texts(".node")).toHaveLength(1);
  await choose("#pipeline", "2");
  await press("#passes-tab");
  expect(await textOf("#steps")).toContain(MARKUP);
  expect(await textOf("#remarks")).toContain(MARKUP);
  expect(await page.locator("img[src=x]").count()).toBe(0);
});

browserTest("a program runs with its arguments, and gives its output and status", async () => {
  await choose("#example", "llvm-2.9.ll");
  await press("#run-tab");
  expect([await linesOf("#output"), await textOf("#run-status")]).toEqual(["2 1\n", "Exit status 0"]);
  await page.fill("#arguments", "héllo there");
  await type(
    program(`%second = getelementptr i8, ptr %words, i64 8
%word = load ptr, ptr %second
call i32 (ptr, ...) @printf(ptr @line, ptr %word)
ret i32 %count`),
  );
  await settled(page);
  expect([await linesOf("#output"), await textOf("#run-status")]).toEqual(["héllo\n", "Exit status 3"]);
  await open("trap.ll", program("call void @llvm.trap()\nunreachable"));
  expect(await textOf("#run-status")).toMatch(/^Exit status 132: ended by a trap/);
});

browserTest("Stop ends endless output, and an edit ends a run for the old text", async () => {
  const endless = program("br label %loop\nloop:\ncall i32 (ptr, ...) @printf(ptr @wide)\nbr label %loop");
  await open("endless.ll", `${endless}\n@wide = constant [202 x i8] c"${"x".repeat(200)}\\0A\\00"`);
  await page.dispatchEvent("#run-tab", "click");
  await page.getByText("Only the first 1 MiB of the output is shown.").waitFor();
  const ended = Promise.any(page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve))));
  await press("#stop");
  await ended;
  expect(await textOf("#run-status")).toBe("Stopped");

  await type(program("call i32 @putchar(i32 65)\nbr label %loop\nloop:\nbr label %loop"));
  await page.locator("#output .cm-line", { hasText: "A" }).waitFor();
  await type(program("call i32 @putchar(i32 66)\nret i32 5"));
  await settled(page);
  expect([await linesOf("#output"), await textOf("#run-status")]).toEqual(["B", "Exit status 5"]);
});

browserTest("the keyboard moves between tabs, and a narrow window needs no scrolling sideways", async () => {
  await choose("#example", "primes.ll");
  await page.setViewportSize({ width: 360, height: 700 });
  await page.focus("#result-tab");
  for (const name of ["Passes", "Graph", "Run", "Result"]) {
    await page.keyboard.press("ArrowRight");
    await settled(page);
    expect(await page.getByRole("tabpanel", { name }).count()).toBe(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await page.setViewportSize(WINDOW);
});

browserTest("no request has left the origin, and neither the page nor a worker can make one", async () => {
  const fetched = requests.filter((url) => !url.startsWith(`blob:${visit.url}`) && !url.startsWith("data:"));
  expect(fetched.sort()).toEqual(["", "page.js", "style.css"].map((path) => visit.url + path));
  const tryToFetch = (url) =>
    fetch(url).then(
      () => "fetched",
      () => "refused",
    );
  for (const scope of [page, page.workers().at(-1)])
    expect(await scope.evaluate(tryToFetch, visit.url)).toBe("refused");
  expect(complaints.splice(0).join()).toContain("Content Security Policy");
});
