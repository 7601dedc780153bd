// After the end nothing is kept from the player.
/** @import { Game } from "./game.js" */
/** @import { Scene } from "./types" */
import { button, html } from "./dom.js";
import { Refusal, ask, words } from "./engine.js";
import { drawPassage } from "./story.js";

/** @param {number} event */
function explanation(event) {
  try {
    return ask("explain", { event }).text;
  } catch (refusal) {
    // A long game forgets its early events, and says so.
    if (refusal instanceof Refusal) return refusal.message;
    throw refusal;
  }
}

/** An account opens with the event, which the player has just read. @param {string} account @param {string} heading */
function beyond(account, heading) {
  const opening = heading.replace(/\.$/, "");
  return opening && account.startsWith(opening) ? account.slice(opening.length).replace(/^\.\s*/, "").replace(/^,\s*/, "… ") : account;
}

/** Lets the player ask why of each passage that has something behind it. @param {Element} within */
export function offerReasons(within) {
  for (const passage of within.querySelectorAll(".passage[data-event]:not(.chapter):not(:has(.why))")) {
    const reason = beyond(explanation(Number(passage.getAttribute("data-event"))), passage.querySelector(".summary")?.textContent ?? "");
    if (reason) passage.append(html("details", { class: "why" }, html("summary", {}, words("page.why")), html("p", { dir: "auto" }, reason)));
  }
}

/** @param {Game} game @param {() => void} startAgain */
export function drawEnding(game, startAgain) {
  /** @type {Scene[]} */
  const scenes = game.self ? ask("revelations", { character: game.player }) : [];
  const truth = html("section", { class: "truth", "aria-labelledby": "truth" },
    html("h3", { id: "truth" }, words("page.truth")),
    ...scenes.map((scene) => drawPassage(game.passage(scene), game.player)),
  );
  offerReasons(truth);
  return [html("h2", { tabindex: -1 }, words("play.the_end")), scenes.length > 0 && truth, button(words("page.new_game"), startAgain, { class: "chief" })];
}
