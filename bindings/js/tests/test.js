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
const [offer] = world.remarks("Hob", "Wren");
assert.equal(world.converse("Hob", "Wren", offer.remark).at(-1).lines[0].text, offer.text);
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

const [hosted, again] = [village.fork(), village.fork()];
const [hob, wren] = ["Hob", "Wren"].map((id) => hosted.personHandle(id));
hosted.startRecording();
hosted.takeSpace();
hosted.locate(["Hob", "Wren"], ["quay", "quay"]);
hosted.movePeople([hob, wren], [-900.5, 4, -899, 4]);
assert.deepEqual([...hosted.positions().slice(0, 2)], [-901, 4]);
hosted.setFacts("liking(Wren, Hob) = 0.25");
assert.equal(hosted.readFact(hosted.factHandle("liking"), wren, hob), 0.25);
const quarter = hosted.prepare("liking(x, y) = 0.25");
assert.deepEqual([hosted.test(quarter, wren, hob), hosted.test(quarter, hob, wren)], [true, false]);
assert.throws(() => hosted.test(quarter, wren, 12345), { kind: "request" });
const first = hosted.state().next_event;
const rows = Array.from({ length: 30 }, () => [...hosted.tick()]).flat();
const full = hosted.events(first);
assert.deepEqual([rows.length, rows[0], rows[2]], [7 * full.length, full[0].id, hosted.nameCode(full[0].kind)]);
hosted.skip(0, 1.5);
again.replay(hosted.recording());
assert.deepEqual([again.state().hash, again.now()], [hosted.state().hash, hosted.now()]);
assert.throws(() => again.replay(hosted.recording()), { kind: "replay" });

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
