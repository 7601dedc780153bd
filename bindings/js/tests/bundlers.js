// node bundlers.js HASH   Builds the guide's sample with each bundler, and runs it in Chromium. A warning is a failure.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import * as vite from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";

const [hash, sample, warnings] = [process.argv[2], readFileSync("sample.js", "utf8"), []];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

function project(name, source) {
  mkdirSync(name);
  writeFileSync(`${name}/main.js`, source);
  writeFileSync(`${name}/index.html`, `<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>`);
  const warn = (message) => warnings.push(`${name}: ${message}`);
  const customLogger = { ...vite.createLogger("silent"), warn, warnOnce: warn, error: warn };
  return { root: name, cacheDir: `../node_modules/.${name}`, configFile: false, customLogger, server: { host: "127.0.0.1" }, preview: { host: "127.0.0.1" } };
}

async function outcome(server) {
  const page = await browser.newPage();
  page.on("console", (message) => ["warning", "error"].includes(message.type()) && warnings.push(message.text()));
  const ending = Promise.any([
    page.waitForEvent("console", { predicate: (message) => /^[0-9a-f]{16}$/.test(message.text()), timeout: 120_000 }).then((message) => message.text()),
    page.waitForEvent("pageerror", { timeout: 120_000 }).then((error) => error.message),
  ]);
  await page.goto(server.resolvedUrls.local[0]);
  const ended = await ending;
  await page.close();
  await server.close();
  return ended;
}

async function withVite(tool, name, source) {
  const settings = project(name, source);
  const developing = await outcome(await (await tool.createServer(settings)).listen());
  await tool.build(settings);
  return [developing, await outcome(await tool.preview(settings))];
}

async function withWebpack(mode) {
  const settings = project(`webpack-${mode}`, sample);
  // Any file over 244 KiB gets a hint otherwise, and the engine is 6 MB.
  const performance = { assetFilter: (name) => !name.endsWith(".wasm") };
  const output = { path: `${process.cwd()}/${settings.root}/dist` };
  const { errors, warnings: its } = (await promisify(webpack)({ mode, entry: `./${settings.root}/main.js`, output, ...(mode === "production" && { performance }) })).toJson();
  warnings.push(...[...errors, ...its].map((each) => each.message));
  copyFileSync(`${settings.root}/index.html`, `${output.path}/index.html`);
  return outcome(await vite.preview(settings));
}

try {
  const named = readFileSync("guide.md", "utf8").split("```js\n")[2].split("```")[0] + sample;
  assert.deepEqual(await withVite(vite, "plain", sample), [hash, hash]);
  assert.deepEqual(await withVite(vite, "named", named), [hash, hash]);
  assert.deepEqual(await withVite(vite7, "named7", named), [hash, hash]);
  assert.deepEqual([await withWebpack("development"), await withWebpack("production")], [hash, hash]);
  assert.deepEqual(warnings, []);
  const [lost, built] = await withVite(vite7, "plain7", sample);
  assert.match(lost, /give `init` the address/);
  assert.equal(built, hash);
} finally {
  await browser.close();
}
