// Run in the folder that bindings/check prepares. What it prints is compared with the command line's.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { ParlourError, World } from "parlour";
import { chromium } from "playwright-core";

const refusal = await World.load({ "faulty.parlour": readFileSync("faulty/faulty.parlour") }).catch((error) => error);
assert.ok(refusal instanceof ParlourError);
assert.deepEqual(refusal.problems.map((own) => own.line), [5, 6]);
console.log(refusal.message);

const village = await World.load("village");
village.advance(200);
writeFileSync("own.save", village.save());
const restored = await World.load("village", { save: readFileSync("native.save") });
assert.deepEqual(restored.notes().migration.notes, []);
console.log(restored.state().hash);

const world = village.fork();
world.setFacts("liking(Wren, Hob) = 0.25");
assert.equal(world.relation("Wren", "Hob").liking, 0.25);
assert.notEqual(world.state().hash, village.state().hash);
assert.equal(world.say("Hob", "Wren", "Zoë 😀").at(-1).lines[0].text, "Zoë 😀");
assert.match(world.explainNot("insult", "Hob", "Wren").text, /Hob/);
world.place("Hob", 7, 3);
assert.deepEqual([...world.positions().slice(0, 2)], [7, 3]);
world.remove("Pip");
assert.throws(() => world.feelings("Pip"), { kind: "request" });
assert.throws(() => world.reload({ "a.parlour": "nonsense" }), { kind: "invalid" });
world.free();
assert.throws(() => world.step(), { kind: "argument" });
assert.ok((await World.load("town-hall", { set: { conformity: 1 } })).holds("compliance_threshold(Scull) = 0"));
assert.equal((await World.load("uruk", { cast: 40, seed: 2n ** 63n, without: ["learning"] })).positions().length, 80);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
try {
  const [page, errors] = [await browser.newPage(), []];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  await page.goto(`${pathToFileURL("tavern.html")}?seed=1`);
  await page.locator("#choices div", { hasText: "Wren" }).getByRole("button", { name: /flirt/ }).click();
  await page.locator("#story summary", { hasText: /Tom.*Wren|Wren.*Tom/ }).first().waitFor();
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
