// What holds of every page: its saves, its text, its style, and the ways of using it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { play, publish, write } from "./harness.mjs";

const inn = (more = "", guest = "Bo") => write("inn.parlour", `world "The inn"
  edition 0.2
score trust from 0 to 100, usually 0
character Ann
character ${guest}
exchange greet(x, y)
  accepted
    summary "{x} greeted {y}"
    x: "Evening."
    trust(y, x) += 10
${more}`);
const trust = (page) => page.locator("meter").first().getAttribute("value");

async function greetBo({ click }) {
  await click("Begin");
  await click("Bo");
  await click("Greet");
}

test("a game survives a reload, a republished world, and a look at the first screen", async () => {
  await play(publish(inn()), async (player) => {
    const { page, click, reload, text } = player;
    await greetBo(player);
    await reload();
    assert.deepEqual([await trust(page), /Ann greeted Bo/.test(await text(".log"))], ["10", true]);
    publish(inn(`exchange bow(x, y)\n  accepted\n    trust(y, x) += 1\ncharacter Cy\n`));
    await reload();
    await click("Bow");
    await page.getByRole("button", { name: "New game" }).click();
    await click("Go on with your game");
    assert.equal(await trust(page), "11");
  });
});

test("a save that no longer fits is kept until another game is begun", async () => {
  await play(publish(inn()), async (player) => {
    await greetBo(player);
    publish(write("other.parlour", `world "The inn"\ncharacter Zed\n`));
    await player.reload();
    assert.match(await player.text(".notice"), /does not fit this version/);
    publish(inn());
    await player.reload();
    assert.equal(await trust(player.page), "10");
  });
});

test("a player who has been renamed is still played", async () => {
  await play(publish(inn(), "--as", "Bo"), async ({ click, reload, text }) => {
    await click("Begin");
    publish(inn("renamed character Bo to Boris\n", "Boris"));
    await reload();
    await click("Ann");
    await click("Greet");
    assert.match(await text(".log"), /Boris greeted Ann/);
  });
});

test("a tab that has fallen behind does not write over a later game", async () => {
  await play(publish(inn()), async (player) => {
    const { page, click, reload, text } = player;
    await greetBo(player);
    const other = await page.context().newPage();
    await other.goto(page.url());
    for (let move = 0; move < 2; move++) {
      await other.getByRole("button", { name: "Greet" }).click();
      await other.waitForSelector("#game[aria-busy=false]");
    }
    await click("Greet");
    assert.match(await text("main .notice"), /another tab/);
    await reload();
    assert.equal(await trust(page), "30");
  });
});

test("a game that is no longer offered waits on the first screen", async () => {
  await play(publish(inn(), "--as", "Ann"), async (player) => {
    await greetBo(player);
    publish(inn(), "--as", "Bo");
    await player.reload();
    await player.click("Go on with your game");
    assert.equal(await trust(player.page), "10");
  });
});

test("a browser that keeps nothing says so, and plays on", async () => {
  const before = () => Object.defineProperty(globalThis, "indexedDB", { get() { throw new DOMException("denied", "SecurityError"); } });
  await play(publish(inn()), async (player) => {
    await greetBo(player);
    assert.deepEqual([await trust(player.page), /will not keep your game/.test(await player.text("main .notice"))], ["10", true]);
  }, { before });
});

test("names, lines and typed words stay text", async () => {
  const markup = "<img src=x onerror=alert(1)></script>";
  const world = `world "${markup}"\n  about "${markup}"\ncharacter Ann\n  called "${markup}"\ncharacter "${markup}'"\n  about "${markup}"
goal "${markup}" for Ann\n  needs "${markup}" when never
exchange greet(x, y)\n  called "${markup}"\n  accepted\n    x: "${markup}" ["${markup}"]\n`;
  await play(publish(write("markup.parlour", world)), async ({ page, click, idle, text }) => {
    await click("Begin");
    await click(markup);
    await click(markup);
    await page.getByLabel("your own words").fill(markup);
    await page.keyboard.press("Enter");
    await idle();
    assert.equal((await text(".log")).split(markup).length - 1 >= 4, true);
    assert.deepEqual([await page.locator("img").count(), await page.title()], [0, markup]);
  });
});

test("an author can restyle the page, reword it and translate it", async () => {
  const style = write("mine.css", `:root { --paper: rgb(1, 2, 3) } [data-id="Bo"] { --hair: rgb(4, 5, 6) }`);
  await play(publish(inn(`phrase "narration.page.begin" "Go in"\n`), "--style", style), async ({ page, click }) => {
    await click("Go in");
    const colour = (selector, property) => page.locator(selector).first().evaluate((element, property) => getComputedStyle(element)[property], property);
    assert.deepEqual([await colour("body", "backgroundColor"), await colour('[data-id="Bo"] .hair', "fill")], ["rgb(1, 2, 3)", "rgb(4, 5, 6)"]);
  });
  await play(publish("tavern", "--locale", "fr"), async ({ page, click, text }) => {
    await click("Commencer");
    assert.deepEqual([await page.locator("html").getAttribute("lang"), /Carnet/.test(await text("aside"))], ["fr", true]);
  });
});

test("the keyboard alone plays it, and the focus is never lost", async () => {
  await play(publish(inn(), "--as", "Ann"), async ({ page, idle, text, assertAccessible }) => {
    for (const name of ["Begin", "Bo", "Greet", "Back"]) {
      const focused = () => page.evaluate(() => (document.activeElement.tagName === "BUTTON" ? document.activeElement.innerText.trim() : ""));
      for (let presses = 0; !(await focused()).startsWith(name); presses++) {
        assert.ok(presses < 4, `${name} is too many tabs away`);
        await page.keyboard.press("Tab");
      }
      await page.keyboard.press("Enter");
      await idle();
      assert.ok(await page.evaluate(() => document.activeElement.closest(".moves") !== null));
    }
    assert.match(await page.getByRole("log").ariaSnapshot(), /Ann greeted Bo[^]*Evening/);
    assert.match(await text(".moves"), /Your move/);
    await assertAccessible();
  });
});

test("it fits a small phone, in the dark", async () => {
  await play(publish("mystery", "--seed", "1"), async ({ page, click, assertAccessible }) => {
    const assertFits = async () => assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320));
    await assertFits();
    await click("Begin");
    await click("Examine the body");
    await assertFits();
    await assertAccessible();
    await page.getByRole("button", { name: "Notebook" }).tap();
    await page.locator(".notebook").getByText("The weapon was").waitFor();
    assert.equal(await page.locator(".moves").isVisible(), false);
    await assertFits();
    await assertAccessible();
  }, { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true, colorScheme: "dark" });
});
