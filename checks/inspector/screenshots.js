// node screenshots.js FOLDER [WORLD:STEP[:dark]]…   Takes a picture of every view.
import { launch, visit } from "./harness.js";

const [folder, ...asked] = process.argv.slice(2);
const browser = await launch();
for (const shot of asked.length > 0 ? asked : ["village:730", "uruk:500", "prom:30:dark", "town-hall:40"]) {
  const [world, step, colorScheme = "light"] = shot.split(":");
  await visit(browser, world, async ({ page, goTo, tab }) => {
    await goTo(Number(step));
    const views = await page.locator("#main [role=tab]").allTextContents();
    for (const [index, view] of views.entries()) {
      await tab(view);
      await tab(["Story", "Character", "Play"][index % 3]);
      if (index === 2) await page.getByLabel("Play as").selectOption({ index: 2 });
      if (index === 3) await page.locator("#side .event").first().click();
      await page.waitForTimeout(1200);
      await page.screenshot({ path: `${folder}/${world}-${view.toLowerCase()}.png` });
    }
  }, { colorScheme });
}
await browser.close();
