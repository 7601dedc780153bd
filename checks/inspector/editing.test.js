// The editor in the page.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { launch, PAIR, pair, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

async function typeAtEnd(page, text) {
  await page.getByRole("textbox", { name: "Source" }).press("Control+End");
  await page.keyboard.type(text);
}
const source = (page) => page.getByRole("textbox", { name: "Source" }).inputValue();

test("a line is completed, mended and saved, with the file's own mark and line endings", () => {
  const file = pair("typed");
  const asSaved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  writeFileSync(file, asSaved(PAIR));
  return visit(browser, file, async ({ page, api, goTo, tab }) => {
    await tab("Source");
    await page.locator(".as-fact").first().waitFor();
    await typeAtEnd(page, "    tru");
    await page.getByRole("option", { name: "trust score" }).waitFor();
    await page.keyboard.type("\n(x, Bobb) += 5");
    await page.locator(".painted .error", { hasText: "Bobb" }).waitFor();
    await page.getByRole("button", { name: "Change to `Bob`" }).click();
    await page.getByText("No problems.").waitFor();
    await page.keyboard.press("Control+s");
    await page.getByRole("button", { name: "Compare the last edit" }).waitFor();
    assert.equal(readFileSync(file, "utf8"), asSaved(`${PAIR}    trust(x, Bob) += 5`));
    assert.equal((await api({ inspector: "frame" })).step, 0, "the keys for time are not taken while typing");
    await goTo(2);
    assert.equal(await api({ query: "fact", fact: "trust(Ann, Bob)" }), 6);
  });
});

test("what is being typed outlasts both reloads, and an edit made elsewhere is never overwritten", () => {
  const file = pair("shared");
  return visit(browser, file, async ({ page, at, tab }) => {
    const theirs = PAIR.replace("A pair", "Two");
    await tab("Source");
    await page.locator(".as-fact").first().waitFor();
    await typeAtEnd(page, "# mine");
    writeFileSync(file, theirs);
    await page.getByText("has been changed elsewhere").waitFor();
    await page.keyboard.type(" too");
    await page.keyboard.press("Control+s");
    await page.reload();
    await at(0);
    await tab("Source");
    await page.getByText("has been changed elsewhere").waitFor();
    assert.deepEqual([await source(page), readFileSync(file, "utf8")], [`${PAIR}# mine too`, theirs]);
    await page.getByRole("button", { name: "Merge the two" }).click();
    await page.getByText("has been changed elsewhere").waitFor({ state: "detached" });
    await page.getByRole("button", { name: "Save file" }).click();
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.equal(readFileSync(file, "utf8"), `${theirs}# mine too`);

    await typeAtEnd(page, " indeed\n");
    writeFileSync(file, `${theirs}# theirs\n`);
    await page.getByRole("button", { name: "Merge the two" }).click();
    await page.getByRole("button", { name: "Keep theirs" }).click();
    assert.equal(await source(page), `${theirs}# theirs\n`);

    await tab("Play");
    await page.getByRole("combobox", { name: "Play as" }).selectOption("Bob");
    await page.getByLabel("What to say").fill("Who are");
    writeFileSync(file, PAIR);
    await page.locator("h1", { hasText: "A pair" }).waitFor();
    // The editor reads the file after the heading has changed.
    await page.waitForFunction(() => [...document.querySelectorAll("textarea")].some((box) => box.value.includes("A pair")));
    await page.keyboard.type(" you?");
    assert.deepEqual([await page.getByLabel("What to say").inputValue(), await source(page)], ["Who are you?", PAIR]);
  });
});

test("a reason's source opens in the editor at its line", () =>
  visit(browser, pair("traced"), async ({ page, goTo }) => {
    await goTo(1);
    await page.locator("#side .event .why").first().click();
    await page.locator("#why .reason .file").click();
    await page.getByRole("button", { name: "Open in the editor" }).click();
    await page.waitForFunction(() => document.activeElement.value?.slice(document.activeElement.selectionStart).startsWith("  x prefers +9"));
  }));

test("nothing is saved outside the world", () => {
  const [folder, outside] = [dirname(pair("inside")), pair("outside")];
  writeFileSync(outside, "trait shy\n");
  symlinkSync(outside, join(folder, "link.parlour"));
  return visit(browser, folder, async ({ page }) => {
    const refusal = async (file) => (await (await page.request.post(`${page.url()}editor`, { data: { editor: "save", file, base: "trait shy\n", text: "" } })).json()).message;
    for (const file of [outside, `${folder}/../x.parlour`, `${folder}/new.parlour`]) assert.match(await refusal(file), /not a file of this world/);
    assert.match(await refusal(`${folder}/link.parlour`), /outside the world/);
    assert.equal(readFileSync(outside, "utf8"), "trait shy\n");
  });
});
