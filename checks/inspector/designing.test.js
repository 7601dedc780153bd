// A designer's questions: what came of it, what if, and what it is like to be there.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { launch, PAIR, pair, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const playAs = (page, id) => page.getByRole("combobox", { name: "Play as" }).selectOption(id);
const section = (page, name) => page.locator("#why section", { has: page.getByRole("heading", { name }) });

function world(name, source) {
  const file = pair(name);
  writeFileSync(file, source);
  return file;
}

const QUARREL = `character Ann
character Bob
character Cy
relationship estranged
at start
  liking(Cy, Bob) = 0.8
exchange snub(x, y)
  when x is Ann, y is Bob, not snub(x, y)
  x prefers +9
  accepted
    summary "{x} snubbed {y}"
    seen by Cy
    bad for y 0.9
exchange rebuke(x, y)
  when x is Cy, x feels pity > 0, snub(y, Bob), not rebuke(x, y)
  x prefers +9
  accepted
    summary "{x} rebuked {y}"
    x: "For shame."
    estranged(x, y)
`;

test("an event has who saw it and what came of it, in plain words, and its names open their people", () =>
  visit(browser, world("quarrel", QUARREL), async ({ page, goTo }) => {
    await goTo(4);
    const card = page.locator("#side .event", { hasText: "Ann snubbed Bob." });
    assert.equal(await card.locator(".seen").textContent(), "Seen by Cy");
    await card.locator(".why").click();
    assert.match(await section(page, "Who saw it").textContent(), /Cy$/);
    await section(page, "What came of it").locator("li", { hasText: "Cy rebuked Ann." }).locator(".why").click();
    await section(page, "What came of it").getByText("now: Cy and Ann are estranged").waitFor();
    await page.locator("#why h2").getByRole("button", { name: "Cy" }).click();
    await page.locator("#side .portrait h2", { hasText: "Cy" }).waitFor();
  }));

test("a player sees who minded, the others get their turns, and stepping back keeps the character", () =>
  visit(browser, world("played", QUARREL), async ({ page, api, at, goTo, tab }) => {
    await tab("Play");
    await playAs(page, "Ann");
    await page.getByLabel("With whom").selectOption("Bob");
    await page.getByRole("button", { name: "snub" }).click();
    await page.locator(".minded", { hasText: "Cy: pity" }).waitFor();
    await page.locator(".asked, .bubble", { hasText: /Cy/ }).first().waitFor();
    await page.locator(".talk .portrait .pair", { hasText: /Dislikes you|Cannot abide you|Cool toward you/ }).waitFor();
    await playAs(page, "");
    await page.getByText("Pick someone to play").waitFor();
    await goTo(8);
    await playAs(page, "Bob");
    await page.getByLabel("What to say").waitFor();
    await page.getByLabel("Step", { exact: true }).fill("5");
    await at(5);
    assert.equal(await page.getByRole("combobox", { name: "Play as" }).inputValue(), "Bob");
    await api({ command: "perform", exchange: "rebuke", actor: "Bob", target: "Ann" });
    assert.equal((await api({ inspector: "frame" })).last, 8, "a move that is refused keeps the future");
    await page.getByLabel("What to say").fill("Who are you?");
    await page.keyboard.press("Enter");
    await page.locator(".bubble.right", { hasText: "Who are you?" }).waitFor();
    assert.deepEqual((await api({ query: "characters" })).filter((own) => own.player).map((own) => own.id), ["Bob"]);
  }));

test("walking up to someone ends in talk", () =>
  visit(browser, "village", async ({ page, api, goTo, tab }) => {
    await goTo(100);
    await tab("Play");
    await playAs(page, "Wren");
    await page.getByLabel("With whom").selectOption("Hob");
    await page.getByRole("button", { name: "Walk up to Hob" }).click();
    await page.locator(".entry.chat .bubble.left", { hasText: /^Hob / }).waitFor();
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    assert.ok(await api({ query: "holds", conditions: "Wren is near Hob" }));
  }));

test("a rule's change is compared over the whole game, and several forks are kept by name", () => {
  const file = pair("forked");
  return visit(browser, file, async ({ page, api, at, goTo, tab }) => {
    const trust = page.locator("#main tr", { hasText: /^Bob's trust toward/ });
    await goTo(2);
    await page.getByRole("button", { name: "Fork", exact: true }).click();
    await page.getByLabel("Name of Kept at step 2").fill("Gentle");
    await page.keyboard.press("Enter");
    await page.getByLabel("Name of Gentle").waitFor();
    writeFileSync(file, PAIR.replace("+= 1", "+= 10"));
    await page.locator(".diff ins", { hasText: "+= 10" }).waitFor();
    await goTo(4);
    // Each has been greeted once before the edit, and once after it.
    await trust.filter({ hasText: /11\s*2$/ }).waitFor();
    await page.getByRole("button", { name: "Compare the last edit" }).click();
    await trust.filter({ hasText: /20\s*2$/ }).waitFor();
    await at(4);
    assert.deepEqual((await api({ inspector: "frame" })).forks.kept.map((own) => own.name), ["Gentle", "Before the edit"]);
    await page.locator(".game", { has: page.getByLabel("Name of Gentle") }).getByRole("button", { name: "Go there" }).click();
    await page.getByLabel("Drop This game").click();
    await page.getByRole("button", { name: "Drop it" }).click();
    await page.getByLabel("Name of This game").waitFor({ state: "detached" });
    await tab("Rules");
    await page.getByText("This game runs the source from before the last edit").waitFor();
  });
});

test("schemes, families and the active plan are shown, and the sheet has no raw fact", () =>
  visit(browser, "village", async ({ page, api, goTo, tab }) => {
    await goTo(730);
    const [scheme] = await api({ query: "plots" });
    await tab("Plots");
    await page.locator(".plot h2", { hasText: scheme.text }).waitFor();
    await page.locator(".past li", { hasText: "succeeded" }).first().waitFor();
    await tab("Families");
    const [{ from: parent, to: child }] = await api({ query: "ties", kind: "parent" });
    await page.locator(".tree > li", { has: page.locator(`> .couple [data-id="${parent}"]`) }).locator(`ul [data-id="${child}"]`).click();
    await page.locator("#side .portrait h2", { hasText: child }).waitFor();
    for (const { id, goal } of (await api({ query: "whereabouts" })).filter((own) => own.goal).slice(0, 6)) {
      await page.getByRole("combobox", { name: "Character" }).selectOption(id);
      await page.locator(`#side [title*="attitude of"][title*="${id}"]`).first().waitFor();
      assert.match(await page.locator(".plan.active").textContent(), new RegExp(goal.replaceAll("_", " "), "i"));
      assert.doesNotMatch(await page.locator("#side .scroll").innerText(), /\w\(|_/);
    }
  }));

test("a promise is shown with its deadline", () =>
  visit(browser, world("promise", `world\n  edition 0.2\n${PAIR.replace('world "A pair"\n', "")}exchange vow(x, y)\n  accepted\n    x promises y to greet(x, y) within 9 turns\n`), async ({ page, api, tab }) => {
    await api({ command: "perform", exchange: "vow", actor: "Bob", target: "Ann" });
    await tab("Plots");
    await page.locator(".plot", { hasText: /^Bob to .*by step 9/ }).waitFor();
  }));

test("no sign on the stage covers a person or another sign", () =>
  visit(browser, pair("signs"), async ({ page }) => {
    const [figures, signs] = await page.evaluate(async () => {
      const [{ signwriter }, { lot }] = await Promise.all([import("./signs.js"), import("./figure.js")]);
      const figures = Array.from({ length: 40 }, (_, index) => [300 + 200 * lot(`x${index}`), 200 + 120 * lot(`y${index}`), 16, 32]);
      const writer = signwriter(document.createElement("canvas").getContext("2d"), [800, 500], figures);
      const bubbles = figures.slice(0, 4).map((box) => writer.bubble("A line that is long enough to need a second line of its own.", box));
      return [figures, [writer.tag("Ann", figures[4]), ...bubbles, ...figures.map(([x, y]) => writer.caption("Name", [[x, y + 34]], "10px serif"))]];
    });
    assert.ok(signs.slice(0, 5).every(Boolean));
    const overlap = (one, other) => [0, 1].every((axis) => one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2]);
    for (const sign of signs.filter(Boolean)) assert.ok([...figures, ...signs].every((other) => !other || other === sign || !overlap(sign, other)));
  }));

test("a map from Tiled is drawn with its own tiles, and no other file is served as one", () => {
  const file = world("tiled", 'world\n  a day lasts 2 minutes\nmap\n  from "town.tmx"\ncharacter Ann\n');
  // A bitmap of two pixels, red and blue, which are the two tiles.
  const header = Buffer.alloc(54);
  header.write("BM");
  for (const [at, value] of [[2, 62], [10, 54], [14, 40], [18, 2], [22, 1], [26, 1 | (24 << 16)]]) header.writeUInt32LE(value, at);
  writeFileSync(join(dirname(file), "tiles.bmp"), Buffer.concat([header, Buffer.from([0, 0, 255, 255, 0, 0, 0, 0])]));
  const set = (first, image) => `<tileset firstgid="${first}" tilewidth="1" tileheight="1" columns="2"><image source="${image}" width="2" height="1"/></tileset>`;
  writeFileSync(join(dirname(file), "town.tmx"), `<map width="8" height="1" tilewidth="1" tileheight="1">${set(1, "tiles.bmp")}${set(3, "tiled.parlour")}
    <layer name="ground" width="8" height="1"><data encoding="csv">1,1,1,1,2,2,2,3</data></layer></map>`);
  return visit(browser, file, async ({ page, goTo }) => {
    await goTo(100);
    await page.waitForFunction(() => {
      const canvas = document.querySelector(".map canvas");
      const row = canvas.getContext("2d").getImageData(0, canvas.height / 2 + 0.47 * (canvas.width / 9), canvas.width, 1).data;
      const colours = [2.1, 6.9].map((cell) => Math.round((cell * canvas.width) / 9)).map((x) => [...row.slice(4 * x, 4 * x + 3)]);
      return String(colours) === "255,0,0,0,0,255";
    });
    assert.equal((await page.request.get(`${page.url()}image/1`)).status(), 404);
  });
});
