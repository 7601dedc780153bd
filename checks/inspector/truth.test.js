// What the page shows is set against the engine's own answers, after a long run.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, pair, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const boxes = (locator) => locator.evaluateAll((all) => all.map((own) => own.getBoundingClientRect().toJSON()));
const overlap = (one, other) => one.left < other.right - 1 && other.left < one.right - 1 && one.top < other.bottom - 1 && other.top < one.bottom - 1;
const assertApart = (all) => all.forEach((one, index) => assert.ok(!all.slice(0, index).some((other) => overlap(one, other))));
const topicOf = async (api, discussion) => (await api({ query: "opinions", subject: discussion.name })).topic.id;

for (const [world, step, one, other] of [["town-hall", 6000, "Scull", "Dabney"], ["village", 21 * 480, "Wren", "Jory"]]) {
  test(`no line is drawn through the forgotten past of ${one} and ${other}`, () =>
    visit(browser, world, async ({ page, api, goTo, tab }) => {
      const fact = `liking("${one}", "${other}")`;
      const witnessed = new Map();
      for (let at = 0; at <= step; at += step / 20) {
        await goTo(at);
        witnessed.set(at, await api({ query: "fact", fact }));
      }
      await tab("Ties");
      await page.getByLabel("One", { exact: true }).selectOption(one);
      await page.getByLabel("The other").selectOption(other);
      const key = await page.locator("#main p", { hasText: new RegExp(`${one} to .*${other}.*forgotten`) }).textContent();
      const [from, to] = key.match(/Steps (\d+) to (\d+)/).slice(1).map(Number);
      const { values, usually } = await api({ inspector: "history", fact });
      for (const [at, value] of witnessed) {
        if (at < from || at > to) assert.equal(values.findLast((own) => own.step <= at)?.value ?? usually, value, `at step ${at}`);
      }
      const [shade] = await boxes(page.locator("#main rect.forgotten"));
      const lines = await boxes(page.locator("#main .series.first > path"));
      assert.ok(lines.length > 0 && lines.every((line) => line.right <= shade.left + 2 || line.left >= shade.right - 2));
    }));
}

test("a meeting's clusters and names stand apart, and discussions keep to their topic", () =>
  visit(browser, "town-hall", async ({ page, api, goTo, tab }) => {
    await goTo(502);
    const { items } = await api({ inspector: "feed", page: { search: "", most: 1000 }, kind: "discussion" });
    const meeting = items.reduce((best, own) => (own.discussion.start.length > best.discussion.start.length ? own : best));
    await tab("Opinions");
    const topic = await topicOf(api, meeting);
    await page.getByLabel("Topic", { exact: true }).selectOption(topic);
    await page.getByLabel("Discussion", { exact: true }).selectOption(String(meeting.id));
    const clusters = meeting.discussion.rounds.flatMap((round) => round.clusters);
    await page.locator("#main rect.cluster").nth(clusters.length - 1).waitFor();
    const drawn = await boxes(page.locator("#main rect.cluster"));
    assert.equal(drawn.length, clusters.length);
    assertApart(drawn);
    assertApart(await boxes(page.locator("#main .chart").last().locator("text")));
    const offered = await page.getByLabel("Discussion", { exact: true }).locator("option").evaluateAll((all) => all.map((own) => Number(own.value)).filter(Boolean));
    const onTopic = [];
    for (const own of items) if ((await topicOf(api, own)) === topic) onTopic.push(own.id);
    assert.ok(onTopic.length < items.length);
    assert.deepEqual(offered, onTopic.slice(0, 200));
  }));

test("a long list gives its count, a search and the rest", () =>
  visit(browser, "village", async ({ page, api, goTo, tab }) => {
    await goTo(1400);
    const { total } = await api({ inspector: "feed", page: { search: "", most: 1 } });
    assert.ok(total > 200, `only ${total} events`);
    await page.locator("#side .rest", { hasText: `200 of ${total} events` }).getByRole("button").click();
    await page.locator("#side .event").nth(Math.min(total, 1200) - 1).waitFor();
    await tab("Character");
    await page.getByRole("combobox", { name: "Character" }).selectOption("Dorcas");
    const beliefs = await api({ query: "beliefs", character: "Dorcas" });
    const shown = page.locator("#side section", { has: page.getByRole("heading", { name: "Beliefs" }) }).locator("p:not(.rest)");
    await page.locator("#side .rest", { hasText: `of ${beliefs.length} beliefs` }).getByRole("button").click();
    await shown.nth(beliefs.length - 1).waitFor();
    assert.equal(await shown.count(), beliefs.length);
    await page.locator("#side input[type=search]").fill("no such words");
    await shown.first().waitFor({ state: "detached" });
  }));

test("one person's story has what others say of them", () =>
  visit(browser, "village", async ({ page, api, goTo }) => {
    await goTo(300);
    const { items } = await api({ inspector: "feed", page: { search: "", most: 1000 }, kind: "told" });
    const behindHerBack = items.find((own) => own.belief?.fact.includes("Marnie") && ![own.actor, own.target].includes("Marnie"));
    await page.getByLabel("Kind of event").selectOption("told");
    await page.getByLabel("Whose story").selectOption("Marnie");
    await page.locator("#side .event", { hasText: behindHerBack.text }).first().waitFor();
  }));

test("why follows the game back in time, and never takes one event for another", () =>
  visit(browser, pair("stale"), async ({ page, api, goTo, at }) => {
    await goTo(4);
    await page.locator("#side .event .why").first().click();
    const account = await page.locator("#why h2").textContent();
    const [{ id, actor, target }] = (await api({ inspector: "feed", page: { search: "", most: 1 } })).items;
    await page.getByLabel("Step", { exact: true }).fill("3");
    await page.locator("#why", { hasText: "not in the game as it now stands" }).waitFor();
    const [other] = await api({ command: "perform", exchange: "greet", actor: target, target: actor });
    await at(4);
    assert.equal(other.id, id);
    await page.locator("#side .event").nth(3).waitFor();
    assert.ok(account.includes("greeted"));
    assert.equal(await page.locator("#why h2").count(), 0);
  }));

test("a double click plays one exchange", () =>
  visit(browser, pair("clicked"), async ({ page, api, at, tab }) => {
    await tab("Play");
    await page.getByLabel("Play as").selectOption("Bob");
    await page.getByRole("button", { name: "greet" }).dblclick({ delay: 80 });
    await at(2);
    await page.locator("#side .entry").first().waitFor();
    assert.equal(await api({ query: "fact", fact: "trust(Ann, Bob)" }), 1);
  }));

test("words and rumours reach neither someone far off nor a sleeper", () =>
  visit(browser, "village", async ({ page, api, goTo, tab }) => {
    await goTo(100);
    const far = [];
    for (const { id } of await api({ query: "characters" })) {
      if (id !== "Hob" && !(await api({ query: "holds", conditions: `Hob is near ${id}` }))) far.push(id);
    }
    await tab("Play");
    await page.getByLabel("Play as").selectOption("Hob");
    await page.getByLabel("With whom").selectOption(far[0]);
    await page.getByLabel("What to say").fill("Who are you?");
    await page.keyboard.press("Enter");
    await page.locator("#notice", { hasText: "is too far away" }).waitFor();
    await api({ command: "set_player", character: "Hob", player: false });
    await goTo(400);
    const sleeper = (await api({ query: "whereabouts" })).find((own) => own.asleep && own.id !== "Hob");
    await api({ command: "order", character: "Hob", order: "wait 1 hour" });
    await api({ command: "place", character: "Hob", x: sleeper.position[0], y: sleeper.position[1] });
    const before = await api({ query: "beliefs", character: sleeper.id });
    const refused = await page.request.post(`${page.url()}api`, { data: { command: "plant", fact: "stole(Ivy, Maud)", teller: "Hob", hearer: sleeper.id } });
    assert.match((await refused.json()).message, /is asleep/);
    assert.deepEqual(await api({ query: "beliefs", character: sleeper.id }), before);
  }));
