// node screenshots.js FOLDER [WORLD:STEP[:dark][:small]]…   Takes a picture of every view.
import { basename } from "node:path";
import { launch, visit } from "./harness.js";

const SMALL_LAPTOP = { width: 1280, height: 640 };
const [folder, ...asked] = process.argv.slice(2);
const browser = await launch();
for (const shot of asked.length > 0 ? asked : ["village:730", "village:900:dark:small", "uruk:500", "prom:30:dark", "parish:300:small", "town-hall:40"]) {
  const [world, step, ...manner] = shot.split(":");
  await visit(browser, world, async ({ page, goTo, tab }) => {
    async function take(name) {
      await page.waitForTimeout(900);
      await page.screenshot({ path: `${folder}/${[basename(world), ...manner, name.toLowerCase()].join("-")}.png` });
    }
    await goTo(Number(step));
    await page.getByRole("button", { name: "Fork", exact: true }).click();
    await tab("Stage");
    await page.locator("#side .event.exchange:has(.seen) .why, #side .event .why").first().click();
    await take("why");
    await page.getByLabel("Close Why").click();
    await tab("Play");
    await page.getByLabel("Play as").selectOption({ index: 2 });
    for (let move = 0; move < 3; move++) await page.locator(".options button").nth(move === 1 ? 4 : 0).click({ timeout: 3000 }).then(() => page.waitForTimeout(700), () => {});
    await take("play");
    for (const [index, view] of (await page.locator("#main [role=tab]").allTextContents()).entries()) {
      await tab(view);
      await tab(["Story", "Character"][index % 2]);
      await take(view);
    }
  }, { colorScheme: manner.includes("dark") ? "dark" : "light", ...(manner.includes("small") && { viewport: SMALL_LAPTOP }) });
}
await browser.close();
