// Publishes a world with the program that PARLOUR names, and opens the page from disk with no network.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, program } from "../inspector/harness.js";

const folder = mkdtempSync(join(tmpdir(), "Zoë's game "));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const parlour = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
export const write = (name, text) => (writeFileSync(join(folder, name), text), name);
export const publish = (world, ...flags) => (parlour("publish", world, "-o", "game.html", ...flags), join(folder, "game.html"));

/** Fails on any error in the console, any dialog, and any request that leaves the page. */
export async function play(file, journey, options = {}) {
  const context = await browser.newContext({ offline: true, ...options });
  if (options.before) await context.addInitScript(options.before);
  const [page, errors] = [await context.newPage(), []];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("dialog", (dialog) => (errors.push("a dialog opened"), dialog.dismiss()));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || errors.push(request.url()));
  const idle = () => page.locator("#game[aria-busy=false]").waitFor();
  const player = {
    page,
    idle,
    reload: async () => (await page.reload(), idle()),
    click: async (name) => (await page.locator("main").getByRole("button", { name }).first().click(), idle()),
    text: (selector) => page.locator(selector).evaluate((element) => element.textContent),
    /** By the rules of WCAG 2.2 at level AA, so far as a program can tell. */
    async assertAccessible() {
      await page.addScriptTag({ path: createRequire(import.meta.resolve("../inspector/harness.js")).resolve("axe-core") });
      const { violations } = await page.evaluate(() => globalThis.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
    },
  };
  try {
    await page.goto(pathToFileURL(file).href);
    await idle();
    await journey(player);
  } finally {
    await context.close();
    assert.deepEqual(errors, []);
  }
}
