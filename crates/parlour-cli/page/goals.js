// Draws what the player is trying to do.
/** @import { Goal } from "./types" */
import { html } from "./dom.js";
import { words } from "./engine.js";

/** @param {Goal} goal */
export function drawGoal({ name, about, needs, won, lost }) {
  const drawNeed = (/** @type {Goal["needs"][number]} */ { text, met }) =>
    html("li", { class: met ? "met" : null }, text, html("span", { class: "unseen" }, ` (${words(met ? "page.done" : "page.not_done")})`));
  return html("section", { class: "goal" },
    html("h3", {}, name, (won || lost) && ` (${words(won ? "play.won" : "play.lost")})`),
    about && html("p", { class: "aside" }, about),
    html("ul", {}, ...needs.map(drawNeed)),
  );
}
