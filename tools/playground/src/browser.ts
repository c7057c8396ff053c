/** The playground, freshly built and open in the Chromium on PATH. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import which from "which";
import { buildSite, serveSite } from "./build.ts";

const FLAGS = [
  "--disable-gpu",
  "--disable-software-rasterizer",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

export interface Visit {
  /** It is blank, so that the caller can listen before going to `url`. */
  readonly page: Page;
  readonly url: string;
  readonly close: () => Promise<void>;
}

export async function startVisit(): Promise<Visit> {
  const executablePath = await which("chromium");
  const folder = await mkdtemp(join(tmpdir(), "wyrm-playground-"));
  await buildSite(folder);
  const server = await serveSite(folder, 0);
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  const close = async (): Promise<void> => {
    await browser.close();
    await server.close();
    await rm(folder, { recursive: true });
  };
  return { page, url: server.url, close };
}

/** Waits until no work is under way or due. */
export async function settled(page: Page): Promise<void> {
  await page.locator('main[aria-busy="false"]').waitFor({ state: "attached" });
}
