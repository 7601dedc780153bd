// Draws the first screen, where a game is dealt and a character is chosen.
/** @import { Character, Goal, Settings } from "./types" */
import { button, capitalised, html } from "./dom.js";
import { ask, begin, words } from "./engine.js";
import { portrait } from "./portrait.js";

const MOST_OFFERED = 40;
const GREATEST_SEED = 2 ** 32 - 1;

/** @param {Settings} settings */
function drawPlayers({ players }) {
  /** @type {Character[]} */
  const cast = ask("characters").filter((/** @type {Character} */ person) => !person.dead);
  const named = players.flatMap((player) => cast.filter(({ id }) => id === player));
  const offered = (named.length > 0 ? named : cast).slice(0, MOST_OFFERED);
  const drawPlayer = (/** @type {Character} */ { id, name, about }, /** @type {number} */ at) => {
    /** @type {Goal | undefined} */
    const goal = ask("goals").find((/** @type {Goal} */ goal) => goal.player === id);
    return html("label", { class: "player" },
      html("input", { type: "radio", name: "player", value: id, checked: at === 0, hidden: offered.length === 1 }),
      portrait(ask("faces", { character: id })[0]),
      html("span", {}, html("b", {}, capitalised(name)), " ", about, goal && html("span", { class: "aside" }, html("b", {}, `${goal.name}. `), goal.about)),
    );
  };
  return [offered.length > 1 && html("legend", {}, words("page.whom")), ...offered.map(drawPlayer)].filter((part) => part !== false);
}

/**
 * It deals a game, so the engine no longer has any that was in hand.
 * @param {Settings} settings
 * @param {{ start: (player: string, seed: number) => void, goOn?: () => void, notice?: () => string }} choices
 */
export function drawTitle(settings, { start, goOn, notice }) {
  const fresh = settings.seed ?? 1 + Math.floor(Math.random() * 99_999);
  let seed = fresh;
  begin(seed, settings.cast);
  const players = html("fieldset", {}, ...drawPlayers(settings));
  const chosen = () => String(new FormData(form).get("player"));
  const deal = () => {
    const wanted = number.value && number.validity.valid ? number.valueAsNumber : fresh;
    if (wanted === seed) return;
    const player = chosen();
    begin((seed = wanted), settings.cast);
    players.replaceChildren(...drawPlayers(settings));
    for (const radio of players.querySelectorAll("input")) radio.checked ||= radio.value === player;
  };
  const number = html("input", { id: "seed", type: "number", min: 0, max: GREATEST_SEED, "aria-describedby": "seed-hint", change: deal });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    deal();
    start(chosen(), seed);
  };
  const form = html("form", { submit },
    players,
    goOn && html("p", { class: "aside" }, words("page.replaces")),
    html("p", {}, html("button", { class: "chief" }, words("page.begin")), " ", goOn && button(words("page.go_on"), goOn)),
    settings.seed === null && html("p", { class: "seed" },
      html("label", { for: "seed" }, words("page.seed")), " ", number, html("small", { id: "seed-hint" }, words("page.seed_hint"))),
  );
  return html("main", { class: "title" },
    html("h1", { tabindex: -1 }, document.title),
    html("p", { class: "about" }, document.querySelector("meta[name=description]")?.getAttribute("content")),
    notice && html("p", { class: "notice", role: "alert" }, notice()),
    form,
    html("details", { class: "notices" }, html("summary", {}, words("page.licences")), html("pre", { tabindex: 0 }, document.getElementById("notices")?.textContent)),
  );
}
