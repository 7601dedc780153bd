import { World } from "parlour";

const world = await World.load("village", { seed: 1 });
for (let step = 0; step < 200; step++) {
  for (const event of world.step()) {
    if (event.kind === "story") console.log(event.text);
  }
}

console.log(world.explainFact("liking(Wren, Jory)").text);
console.log(world.state().hash);
