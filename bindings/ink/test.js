// Run in the folder that bindings/check prepares. It ends with the hash of `village` after a script has played 200 steps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Compiler } from "inkjs/full";
import { World } from "parlour";
import { bindInk } from "parlour/ink";

const declarations = readFileSync(new URL(import.meta.resolve("parlour/parlour.ink")), "utf8");

function storyOf(text, world, happened) {
  const story = new Compiler(declarations + text).Compile();
  bindInk(story, world, happened);
  return story;
}

// Ink looks past the end of a line for glue. What acts must happen once, and only when the story has come to it.
const [tavern, events] = [await World.load("tavern"), []];
const story = storyOf('One.\n~ perform("insult", "Tom", "Odo")\n{accepted() or not accepted(): Two.}\n', () => tavern, (event) => events.push(event));
assert.deepEqual([story.Continue(), events.length], ["One.\n", 0]);
assert.equal(story.ContinueMaximally(), "Two.\n");
assert.equal(events.filter((event) => event.name === "insult").length, 1);

assert.equal(storyOf('~ change("trust(Tom, Odo) = {20 + 5}")\n{fact("trust(Tom, Odo)") * 2}', tavern).ContinueMaximally(), "50\n");
assert.throws(() => storyOf('{fact("trsut(Tom, Odo)")}', tavern).Continue(), /did you mean `trust`/);
// The commonest names of a story's own variables are free.
storyOf("VAR character = 1\nVAR target = 2\nVAR actor = 3\nVAR steps = 4\n", tavern);

const village = await World.load("village");
storyOf("~ pass(200)", village).ContinueMaximally();
console.log(village.state().hash);
