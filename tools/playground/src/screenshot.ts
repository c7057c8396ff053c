/** Remakes docs/playground.png. */
import { fileURLToPath } from "node:url";
import { settled, startVisit } from "./browser.ts";

const { page, url, close } = await startVisit();
try {
  await page.goto(url);
  await settled(page);
  await page.screenshot({ path: fileURLToPath(new URL("../../../docs/playground.png", import.meta.url)) });
} finally {
  await close();
}
