// Plays Tom in the tavern. `build.js` makes one file of this, the page and the engine.
import { World } from "parlour";

const world = await World.load("tavern", { seed: Number(new URLSearchParams(location.search).get("seed") ?? Date.now()) });
const [story, choices, goals] = ["story", "choices", "goals"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const names = new Map([...world.characters(), ...world.exchanges()].map((own) => [own.id, own.name]));

/** @param {string} tag @param {(string | Node)[]} children */
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => import("parlour").Event[]} act */
const button = (label, act) => Object.assign(make("button", label), { onclick: () => show([...act(), ...world.step()]) });

/** @param {import("parlour").Event[]} events */
function show(events) {
  const scenes = events.filter((own) => own.lines?.length || own.kind === "exchange").map((event) =>
    make("article", make("details", make("summary", event.text), world.explain(event.id).text),
      ...(event.lines ?? []).map((line) => make("p", make("b", names.get(line.speaker ?? "") ?? ""), " ", line.text))));
  story.append(...scenes);
  scenes[0]?.scrollIntoView();
  const open = world.choices("Tom");
  choices.replaceChildren(...[...new Set(open.map((own) => own.target))].map((target) =>
    make("div", make("h2", target === "Tom" ? "Alone" : (names.get(target) ?? target)), ...open.filter((own) => own.target === target)
      .map(({ exchange }) => button(names.get(exchange) ?? exchange, () => world.perform(exchange, "Tom", target))))), make("p", button("Wait", () => [])));
  goals.replaceChildren(...world.goals().filter((goal) => goal.player === "Tom").map((goal) =>
    make("div", make("h2", goal.won ? `Won: ${goal.name}` : goal.name), ...goal.needs.map((need) => make("div", need.met ? "☑ " : "☐ ", need.text)))));
}

world.setPlayer("Tom", true);
show(world.step());
