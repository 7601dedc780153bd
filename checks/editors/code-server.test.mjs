// The packaged extension in code-server, whose folder of programs CODE_SERVER names.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, PAIR, program } from "../inspector/harness.js";

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line);
    if (address) return address[1];
  }
  assert.fail("code-server did not start");
}

test("a writer mends a slip, sees the counts and runs a test", async (context) => {
  const home = mkdtempSync(join(tmpdir(), "parlour-"));
  const env = { ...process.env, PATH: `${process.env.CODE_SERVER}:${process.env.PATH}`, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: "{}" };
  for (const folder of ["world", "code-server/User", "code-server/Machine"]) mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, "code-server/User/settings.json"), JSON.stringify({ "chat.disableAIFeatures": true, "editor.minimap.enabled": false }));
  writeFileSync(join(home, "code-server/Machine/settings.json"), JSON.stringify({ "parlour.path": program }));
  writeFileSync(join(home, "world/pair.parlour"), `${PAIR.replace("trust(y, x) +=", "trsut(y, x) +=")}test "it helps"\n  play greet(Ann, Bob)\n  expect trust(Bob, Ann) = 1\n`);
  execFileSync("code-server", ["--install-extension", fileURLToPath(new URL("../../target/parlour.vsix", import.meta.url))], { env });
  const quiet = ["telemetry", "update-check", "workspace-trust", "proxy"].map((what) => `--disable-${what}`);
  const server = spawn("code-server", ["--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const browser = await launch();
  context.after(async () => (await browser.close(), process.kill(-server.pid), rmSync(home, { recursive: true, maxRetries: 5 })));
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(90_000);
  await page.goto(`${await addressOf(server)}?folder=${encodeURIComponent(join(home, "world"))}`);

  // A click can be lost while the workbench is still starting.
  while (!(await page.locator(".view-line").count())) await page.locator(".explorer-folders-view").getByText("pair.parlour").click({ delay: 500 });
  await page.locator(".squiggly-error").waitFor({ state: "attached" });
  await page.locator(".view-line").getByText("trsut").click();
  await page.locator("[class*=codicon-lightbulb], [class*=codicon-gutter-lightbulb]").first().waitFor();
  await page.keyboard.press("Control+.");
  await page.getByText(/Change to .?trust/).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
  await page.locator(".view-line", { hasText: /counted\s\d+\stimes/ }).waitFor();
  await page.locator(".codelens-decoration a", { hasText: /Run\sthis\stest/ }).click();
  await page.locator(".notification-list-item", { hasText: "“it helps” passed." }).waitFor();
  await page.locator(".view-line").getByText("greeted").click();
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Control+i");
  await page.locator(".monaco-hover", { hasText: "<script>alert(1)</script> greeted Bob." }).waitFor();
});
