import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, PAIR, pair, program, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());
const parlour = (...words) => execFileSync(program, words, { encoding: "utf8" });
const tabs = (page) => page.locator("#main [role=tab]").allTextContents();

test("a story is followed from the feed to a line of source", () =>
  visit(browser, "village", async ({ page, goTo }) => {
    await goTo(560);
    await page.getByLabel("Search the story").fill("refused walk out");
    await page.locator("#side .event.exchange", { hasText: "Rupert refused to walk out with Marnie." }).last().locator(".why").click();
    await page.locator("#why .account", { hasText: "Lettie" }).waitFor();
    const link = page.locator("#why .file").first();
    const [file, line] = [await link.getAttribute("title"), (await link.textContent()).split(":")[1]];
    await link.click();
    const source = readFileSync(new URL(`../../crates/parlour/samples/${file}`, import.meta.url), "utf8").split("\n");
    assert.equal((await page.locator("#why mark").textContent()).slice(6).trimEnd(), source[line - 1]);
    await page.locator("#why .causes .why").first().click();
    await page.getByRole("button", { name: "Back", exact: true }).click();
    await page.locator("#why h2", { hasText: "refused to walk out" }).waitFor();
  }));

test("each world shows the views of its own layers, and every view has something in it", async () => {
  const all = ["Stage", "Ties", "Families", "Plots", "Opinions", "Rumours", "Groups", "Things", "Compare", "Rules", "Source"];
  const inTurns = ["Families", "Opinions", "Rumours", "Groups"];
  const lacking = { village: [], uruk: ["Families", "Plots"], prom: inTurns, "town-hall": ["Plots", "Rumours", "Things"], tavern: [...inTurns, "Plots"] };
  for (const [world, lacks] of Object.entries(lacking)) {
    await visit(browser, world, async ({ page, goTo, tab }) => {
      await goTo(world === "village" ? 160 : 20);
      assert.deepEqual(await tabs(page), all.filter((own) => !lacks.includes(own)));
      for (const view of await tabs(page)) {
        await tab(view);
        await page.locator("#main :is(canvas, .chart, table, .hint, .empty, .card)").first().waitFor();
      }
      await tab("Character");
      await page.locator("#side h3").first().waitFor();
      assert.equal(await page.locator("#notice").textContent(), "");
    });
  }
});

for (const [world, id] of [["village", "Wren"], ["uruk", "Balih of the Ditch"]]) {
  test(`everything on the sheet of ${id} has a why`, () =>
    visit(browser, world, async ({ page, goTo, tab }) => {
      await goTo(150);
      await tab("Character");
      await page.getByRole("combobox", { name: "Character" }).selectOption(id);
      await page.locator(`#side [title*="attitude of"][title*="${id}"]`).first().waitFor();
      for (const link of await page.locator("#side [title^=Why]").all()) {
        const answered = page.waitForResponse((response) => response.request().postData()?.includes('"explain"'));
        await link.click();
        assert.equal((await (await answered).json()).message, undefined);
      }
    }));
}

test("an imported world opens", { skip: !process.env.PARLOUR_CORPUS && "PARLOUR_CORPUS is not set" }, () =>
  visit(browser, `${process.env.PARLOUR_CORPUS}/prom-week`, async ({ page, goTo, tab }) => {
    await goTo(3);
    await page.locator(".scene .actor").first().waitFor();
    await tab("Ties");
    await page.locator(".arrow").first().waitFor({ state: "attached" });
  }, { flags: ["--skip-invalid"] }));

test("time goes on and back by keyboard, and the game is the command line's", () =>
  visit(browser, "tavern", async ({ page, api, at }) => {
    for (const step of [1, 2, 3]) await page.keyboard.press("l").then(() => at(step));
    await page.getByLabel("Step", { exact: true }).press("ArrowLeft");
    await at(2);
    await page.getByLabel("Speed").selectOption("100");
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.locator(".clock", { hasText: /step \d\d/ }).waitFor();
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByLabel("Step", { exact: true }).fill("7");
    await at(7);
    const end = JSON.parse(parlour("run", "tavern", "--steps", "7", "--json").trim().split("\n").at(-1));
    assert.equal((await api({ query: "state" })).hash, end.hash);
    await page.getByRole("tab", { name: "Stage" }).press("ArrowRight");
    await page.getByRole("tab", { name: "Ties", selected: true }).waitFor();
    await page.getByRole("button", { name: "Light or dark" }).press("Enter");
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  }));

test("a stolen thing, a group's standings and a question about it are all to be had", () =>
  visit(browser, "village", async ({ page, api, goTo, tab }) => {
    await goTo(100);
    await api({ command: "raise", label: "stole", actor: "Rupert", target: "Zillah", roles: { loot: "brooch" }, guise: "sack", witnesses: ["Bess"], effects: "Rupert takes brooch from Zillah" });
    await goTo(101);
    await tab("Things");
    await page.locator("#main tr", { hasText: /^the jet broochRupertZillahnot with its owner/ }).waitFor();
    await tab("Groups");
    await page.locator("#main tr", { hasText: "a man in a flour sack" }).filter({ hasText: "the jet brooch" }).first().waitFor();
    await tab("Play");
    await page.getByRole("combobox", { name: "Play as" }).selectOption("Crake");
    const [x, y] = (await api({ query: "whereabouts" })).find((own) => own.id === "Bess").position;
    await api({ command: "place", character: "Crake", x, y });
    await page.getByLabel("With whom").selectOption("Bess");
    await page.getByText("Goals, questions and more").click();
    await page.getByLabel("Subject of the question").selectOption("brooch");
    await page.getByRole("button", { name: "Ask about" }).click();
    await page.locator("#side .bubble", { hasText: /^Bess A man in a flour sack/ }).waitFor();
    await tab("Character");
    await page.getByRole("heading", { name: "Where they were" }).waitFor();
  }));

test("a player talks, plants a rumour and walks, and a fork shows what came of it", () =>
  visit(browser, "village", async ({ page, api, goTo, tab }) => {
    await goTo(100);
    await page.getByRole("button", { name: "Fork", exact: true }).click();
    await page.getByText("The two are the same so far").waitFor();
    await tab("Play");
    await page.getByRole("combobox", { name: "Play as" }).selectOption("Hob");
    const [x, y] = (await api({ query: "whereabouts" })).find((own) => own.id === "Maud").position;
    await api({ command: "place", character: "Hob", x, y });
    await page.getByLabel("With whom").selectOption("Maud");
    await page.getByLabel("What to say").fill("Who are you?");
    await page.keyboard.press("Enter");
    await page.locator("#side .bubble", { hasText: /^Maud .*Maud/ }).waitFor();
    await page.getByText("Goals, questions and more").click();
    await page.getByLabel("What to say").fill("You are a fool");
    await page.keyboard.press("Enter");
    await page.locator(".entry.chat", { hasText: "You are a fool" }).locator(".minded", { hasText: "Maud" }).waitFor();
    assert.equal(await page.locator(".entry.exchange", { hasText: /Hob.*Maud|Maud.*Hob/ }).filter({ has: page.locator(".minded", { hasText: "Maud: anger" }) }).count(), 0);
    await page.getByLabel("About whom").selectOption("Ivy");
    await page.getByRole("button", { name: "Tell" }).click();
    await page.locator("#main .event.here", { hasText: /Hob told Maud that Ivy/ }).first().waitFor();
    assert.ok((await api({ query: "beliefs", character: "Maud" })).some((own) => own.source === "Hob" && own.fact.includes("Ivy")));
    await page.getByLabel("Where to").selectOption("mere");
    await page.getByRole("button", { name: "Go", exact: true }).click();
    await tab("Character");
    await page.locator(".portrait .hint", { hasText: "mere" }).waitFor();
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Go there" }).click();
    await page.locator("#main .event.elsewhere", { hasText: /Hob told Maud that Ivy/ }).first().waitFor();
  }));

test("an exchange is picked, and why not is answered", () =>
  visit(browser, pair("picked"), async ({ page, api, at, tab }) => {
    await tab("Play");
    await page.getByRole("combobox", { name: "Play as" }).selectOption("Bob");
    await page.getByRole("button", { name: "greet" }).click();
    await at(2);
    assert.equal(await api({ query: "fact", fact: "trust(Ann, Bob)" }), 1);
    await page.getByRole("button", { name: "Why", exact: true }).first().click();
    await page.getByRole("button", { name: "Why not?" }).click();
    await page.locator("#why .reason", { hasText: "it is polite" }).first().waitFor();
  }));

test("time stops for a player who is asked something, and their reply is played", () => {
  const file = pair("asked");
  writeFileSync(file, `${PAIR}    y replies\n      "Go away."\n        trust(x, y) = 7\n      "Good morning." +1\n`);
  return visit(browser, file, async ({ page, api, tab }) => {
    await tab("Play");
    await page.getByRole("combobox", { name: "Play as" }).selectOption("Bob");
    await page.getByRole("button", { name: "greet" }).waitFor();
    assert.equal((await api({ inspector: "frame", step: 50 })).step, 1);
    await page.getByRole("button", { name: "“Go away.”" }).click();
    await page.locator("#side .bubble", { hasText: "Go away." }).waitFor();
    assert.equal(await api({ query: "fact", fact: "trust(Ann, Bob)" }), 7);
  });
});

test("a character named <script> is shown as text", () =>
  visit(browser, pair("script"), async ({ page, goTo, tab }) => {
    await goTo(2);
    await page.locator("#side .event", { hasText: "<script>alert(1)</script> greeted Bob." }).locator(".why").click();
    for (const view of ["Ties", "Character", "Stage"]) await tab(view);
    await page.getByRole("heading", { name: "<script>alert(1)</script>", exact: true }).waitFor();
    assert.equal(await page.locator("body script").count(), 0);
  }));

test("a saved edit reloads the world, and a faulty one leaves it running", () => {
  const file = pair("edited");
  return visit(browser, file, async ({ page, goTo, tab }) => {
    await goTo(2);
    writeFileSync(file, PAIR.replace("trust(y, x) +=", "trsut(y, x) +="));
    await page.getByRole("button", { name: "Show" }).click();
    assert.match(await page.locator(".problem").textContent(), /edited\.parlour:9.*trsut\(y, x\)/s);
    await goTo(3);
    writeFileSync(file, PAIR.replace("greeted", "hailed").replace("  accepted", '  x prefers +1 when trust(x, y) > 90 because "they adore"\n  accepted'));
    await page.getByText("The last edit is running").waitFor();
    await goTo(4);
    await tab("Story");
    await page.locator("#side .event", { hasText: "hailed" }).waitFor();
    assert.equal(await page.locator("tr", { hasText: "it is polite" }).locator("td").first().textContent(), "4");
    await page.getByLabel("Which rules").selectOption("never");
    await page.locator("tr", { hasText: "it is polite" }).waitFor({ state: "detached" });
    await page.locator("tr", { hasText: /never.*They adore/ }).waitFor();
  });
});
