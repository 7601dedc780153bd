import { readFileSync } from "node:fs";
import { Compiler } from "inkjs/full";
import { World } from "parlour";
import { bindInk } from "parlour/ink";

const names = ["ferry.parlour", "cast/people.csv", "river.aiml"];
const world = await World.load(Object.fromEntries(names.map((name) => [name, readFileSync(`ferry/${name}`)])));
world.setPlayer("Bram", true);

// Ink's own compiler and Inky follow the INCLUDE, if parlour.ink is copied beside the story.
const declarations = readFileSync(new URL(import.meta.resolve("parlour/parlour.ink")), "utf8");
const story = new Compiler(readFileSync("ferry.ink", "utf8").replace("INCLUDE parlour.ink", declarations)).Compile();
bindInk(story, world);

for (;;) {
  while (story.canContinue) process.stdout.write(story.Continue() ?? "");
  if (story.currentChoices.length === 0) break;
  console.log(">", story.currentChoices[0].text);
  story.ChooseChoiceIndex(0);
}
console.log(world.state().hash);
