// The samples, played from their pages.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { parlour, play, publish } from "./harness.mjs";

const SAMPLES = ["tavern", "market", "interrogation", "film-club", "town-hall", "uruk", "village", "mystery", "school", "parish", "prom"];
const APPROACHES = [[/standing|opinion of the case|corrects/, "value your opinion"], [/slops|newspapers|pleating/, "quite safe"], [/./, "waste your time"]];

for (const sample of SAMPLES) {
  test(`${sample} is at most 5 MB, and can be played`, async () => {
    const file = publish(sample, "--seed", "2");
    assert.ok(statSync(file).size <= 5e6);
    await play(file, async ({ page, click, idle, text }) => {
      await click("Begin");
      for (let move = 0; move < 6; move++) {
        const people = page.locator(".moves .people button:visible");
        if (move % 3 === 1 && (await people.count()) > 0) await people.first().click();
        const options = page.locator(".moves .options button:visible");
        await ((await options.count()) > 0 ? options : page.locator(".moves button:visible")).first().click();
        await idle();
        if (await page.locator(".moves.over").count()) break;
      }
      assert.equal(await text("main .notice"), "");
      assert.notEqual(await text(".log"), "");
    });
  });
}

/** Makes the moves that the Inspector makes in `parlour test`, which go only by what has been said. */
async function followTheInspector({ page, click, text }, seed) {
  const events = parlour("test", "mystery", "--seed", seed, "--only", "the case can be solved", "--show");
  for (const [, person, move] of events.matchAll(/^ *\d+ +The Inspector(?: to (.+?))?: (.+)\.$/gm)) {
    if (person) await click(new RegExp(`^${person}`));
    await click(move);
    if (move.includes("trust")) {
      const mood = await page.locator(".log .exchange .narration").last().textContent();
      await click(APPROACHES.find(([sign]) => sign.test(mood))[1]);
    } else if (move.startsWith("Accuse")) {
      assert.doesNotMatch(await text("main"), /Why\?|What really happened/);
      return click("I arrest you");
    }
    if (person) await click("Back");
  }
}

test("the mystery is solved on the page as it is on the command line, and then tells what really happened", async () => {
  await play(publish("mystery"), async (player) => {
    const { page, click, text, assertAccessible } = player;
    await assertAccessible();
    await page.getByLabel("Game number").fill("7");
    await click("Begin");
    assert.match(await text(".when"), /Friday · Moves left: 14/);
    await followTheInspector(player, "7");
    assert.match(await text(".log"), /laid the whole case before/);
    assert.match(await text(".notebook"), /The word of/);
    const murder = page.locator(".truth .passage", { hasText: /^At nine/ });
    await murder.getByText("Why?").click();
    await murder.getByText(/could bear no more/).waitFor();
    assert.ok((await page.locator(".truth .lie").count()) > 0);
    await assertAccessible();
    await player.reload();
    assert.match(await text(".truth"), /and killed/);
  });
});

test("a typed question takes a move, and good manners and nonsense do not", async () => {
  await play(publish("mystery", "--seed", "7"), async ({ page, click, idle, text }) => {
    await click("Begin");
    await page.locator(".people button:not(.away)").nth(1).click();
    for (const [words, left] of [["Hello", 14], ["xyzzy plugh", 14], ["where were you last night?", 13], ["what do you think of the constable", 12]]) {
      await page.getByLabel("your own words").fill(words);
      await page.keyboard.press("Enter");
      await idle();
      assert.match(await text(".when"), new RegExp(`${left}$`), words);
    }
    assert.match(await text(".notebook"), /at nine/);
    assert.equal(await page.evaluate(() => document.activeElement.id), "own-words");
  });
});

test("the prom can be played to its end, as one of its three leads", async () => {
  await play(publish("prom", "--seed", "3"), async ({ page, click, text }) => {
    assert.equal(await page.getByRole("radio").count(), 3);
    await page.getByRole("radio", { name: /^Juno/ }).check();
    await click("Begin");
    while (!(await page.locator(".moves.over").count())) await click(/^(Wait|Accept|Say nothing|Take no side)/i);
    assert.match(await text(".log"), /Juno listened to the prom through a window/);
  });
});

test("on a map, the player walks, and sees only those who are in sight", async () => {
  await play(publish("village", "--seed", "1", "--as", "Wren"), async ({ page, click, text, assertAccessible }) => {
    await click("Begin");
    await click("The green");
    assert.match(await text(".when"), /the green/i);
    const inSight = await page.locator(".moves .people button:not(.away)").count();
    assert.ok(inSight < 20);
    assert.equal(await page.locator(".plan .person").count(), inSight + 1);
    await assertAccessible();
  });
});
