// Starts the program that PARLOUR names, and opens its page in the Chromium that CHROMIUM names.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const program = process.env.PARLOUR ?? fileURLToPath(new URL("../../target/debug/parlour", import.meta.url));
export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

export async function serve(world, ...flags) {
  const child = spawn(program, ["inspect", world, "--port", "0", "--no-open", "--json", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit").then(() => assert.fail("the inspector did not start"));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  return { url: JSON.parse(line).url, stop: () => child.kill() };
}

/** Plays a journey, and fails on any error in the console or any request that leaves the inspector. */
export async function visit(browser, world, journey, { flags = [], ...options } = {}) {
  const { url, stop } = await serve(world, ...flags);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("dialog", (dialog) => (errors.push("a dialog opened"), dialog.dismiss()));
  page.on("request", (request) => request.url().startsWith(url) || errors.push(request.url()));
  const api = async (data) => (await (await page.request.post(`${url}api`, { data })).json()).ok;
  const at = (step) => page.locator(".clock").filter({ hasText: new RegExp(`step ${step}$`) }).waitFor();
  async function goTo(step) {
    while ((await api({ inspector: "frame", step })).step < step);
    await at(step);
  }
  try {
    await page.goto(url);
    await at(0);
    await journey({ page, api, at, goTo, tab: (name) => page.getByRole("tab", { name }).click() });
  } finally {
    await page.close();
    stop();
    assert.deepEqual(errors, []);
  }
}

export const PAIR = `world "A pair"
score trust from 0 to 100, usually 0
character Ann
  called "<script>alert(1)</script>"
character Bob
exchange greet(x, y) to make trust(y, x) up
  x prefers +9 because "it is polite"
  accepted
    trust(y, x) += 1
    summary "{x} greeted {y}"
`;

/** Writes that world to a file of its own. */
export function pair(name) {
  const folder = mkdtempSync(join(tmpdir(), "parlour-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const file = join(folder, `${name}.parlour`);
  writeFileSync(file, PAIR);
  return file;
}
