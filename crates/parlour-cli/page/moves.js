// Draws what the player can do now.
/** @import { Game } from "./game.js" */
/** @import { Face, Plan, Prompt } from "./types" */
import { button, capitalised, html } from "./dom.js";
import { ask, words } from "./engine.js";
import { portrait } from "./portrait.js";
import { drawSpeech } from "./story.js";

/** @typedef {(move: () => Promise<unknown>) => void} Play Makes a move, and shows what comes of it. */
/** @typedef {{ game: Game, plan: Plan | null, wishesFirst: boolean, play: Play, redraw: () => void }} Table */

const MOST_FACES = 35;

const heading = (/** @type {string} */ text) => html("h2", { tabindex: -1 }, text);
const list = (/** @type {string} */ name, /** @type {Element[]} */ buttons) =>
  buttons.length > 0 && html("ul", { class: name }, ...buttons.map((one) => html("li", {}, one)));

/** @returns {{ id: string, name: string }[]} */
const exchanges = () => ask("exchanges");

/** Whose moves the player is making, in a chapter where they move everyone. @type {string | null} */
let mover = null;

/** @param {Game} game */
const actor = (game) => (game.course.chapter?.directed && mover && game.face(mover).in_sight ? mover : game.player);

/** Where people have secrets, the order of the character's wishes could give a puzzle away, so the author's is kept. @param {Table} table @param {string} target */
function exchangeButtons({ game, wishesFirst, play }, target) {
  /** @type {string[]} */
  const open = ask("choices", { actor: actor(game), target }).map((/** @type {{ exchange: string }} */ choice) => choice.exchange);
  const offer = (/** @type {{ id: string, name: string }} */ { id, name }) =>
    button(capitalised(name), () => play(() => game.perform(id, actor(game), target)), { "data-exchange": id });
  const offered = exchanges().filter(({ id }) => open.includes(id));
  if (wishesFirst) offered.sort((one, other) => open.indexOf(one.id) - open.indexOf(other.id));
  return offered.map(offer);
}

/** @param {Table} table @param {Prompt} prompt */
function drawPrompt({ game, play }, { asker, guise, exchange, event, line, responses }) {
  const face = game.face(guise ?? asker);
  const name = exchanges().find(({ id }) => id === exchange)?.name ?? exchange;
  return [
    heading(words("page.your_answer")),
    event === null && html("p", { class: "summary" }, capitalised(words("play.tries", face.name, game.face(game.player).name, name))),
    line && drawSpeech({ face, text: line.text, tags: line.tags }, game.player),
    list("options", responses.map(({ id, text, spoken }) => button(spoken ? html("q", {}, text) : capitalised(text), () => play(() => game.answer(id))))),
  ];
}

/** @param {Face} face */
function condition({ dead, asleep, in_sight, expression }) {
  if (dead || asleep) return words(dead ? "page.dead" : "page.asleep");
  return in_sight ? expression : words("page.elsewhere");
}

/** @param {Table} table @param {Face} face */
function drawTalk({ game, play }, { id }) {
  /** @type {{ text: string, remark: { act: string } }[]} */
  const offers = ask("remarks", { speaker: game.player, listener: id });
  const remarks = offers.filter(({ remark }) => remark.act !== "play" && remark.act !== "part");
  const input = html("input", { id: "own-words", type: "text", maxlength: 500, autocomplete: "off", enterkeyhint: "send", required: true });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (input.value.trim()) play(() => game.talk(id, { text: input.value }));
  };
  return [
    html("details", { class: "remarks" },
      html("summary", {}, words("page.other_things")),
      list("options", remarks.map(({ text, remark }) => button(html("q", {}, text), () => play(() => game.talk(id, { remark }))))),
    ),
    html("form", { submit }, html("label", { for: "own-words" }, words("page.own_words")), input, html("button", {}, words("page.say"))),
  ];
}

/** @param {Table} table @param {Face} face */
function drawCompany(table, face) {
  const { game, play, redraw } = table;
  const leave = () => {
    game.progress.company = null;
    redraw();
  };
  const gauges = (face.gauges ?? []).map(({ name, value, low, high }) => html("label", {}, `${capitalised(name)} `, html("meter", { value, min: low, max: high })));
  const isFar = game.time !== null && !face.at_hand && !face.dead && !face.asleep;
  return [
    html("div", { class: "company", "data-id": face.id },
      portrait(face),
      html("div", {},
        html("h2", { tabindex: -1 }, capitalised(face.name), " ", html("small", {}, condition(face))),
        face.about && html("p", { class: "aside" }, face.about),
        !face.dead && html("p", { class: "gauges" }, ...gauges),
      ),
      button(words("page.back"), leave, { class: "back" }),
    ),
    face.at_hand && list("options", exchangeButtons(table, face.id)),
    ...(face.at_hand && actor(game) === game.player ? drawTalk(table, face) : []),
    isFar && list("options", [button(words("page.look_for", face.name), () => play(() => game.order("go to", face.id)))]),
  ];
}

/** @param {Table} table */
function drawMover({ game, redraw }) {
  const change = (/** @type {Event} */ event) => {
    mover = /** @type {HTMLSelectElement} */ (event.target).value;
    redraw();
  };
  const people = game.faces.filter((face) => face.in_sight).map(({ id, name }) => html("option", { value: id, selected: id === actor(game) }, name));
  return html("label", {}, `${words("page.move_for")} `, html("select", { change }, ...people));
}

/** What can be done with time and place, in real time. @param {Table} table */
function drawErrands({ game, plan, play }) {
  const places = new Map(plan?.places.map(({ kind, name }) => [kind, name]));
  const uses = new Set(ask("interaction", { character: game.player }).objects.flatMap((/** @type {{ uses: string[] }} */ object) => object.uses));
  const going = [...places].map(([kind, name]) => button(capitalised(name), () => play(() => game.order("go to", kind))));
  return [
    list("options", [...uses].map((action) => button(capitalised(action.replaceAll("_", " ")), () => play(() => game.order("do", action))))),
    going.length > 0 && html("h3", {}, words("page.go_to")),
    list("options", going),
  ];
}

/** A crowd is searched by name. @param {Face[]} faces @param {(face: Face) => Element} draw */
function drawPeople(faces, draw) {
  const people = html("div");
  const search = html("input", { type: "search", input: () => fill() });
  function fill() {
    const found = faces.filter(({ name }) => name.toLocaleLowerCase().includes(search.value.trim().toLocaleLowerCase()));
    people.replaceChildren(list("people", found.slice(0, MOST_FACES).map(draw)) || "");
  }
  fill();
  return [faces.length > MOST_FACES && html("label", {}, `${words("page.find")} `, search), people];
}

/** @param {Table} table */
function drawSurroundings(table) {
  const { game, play, redraw } = table;
  const approach = (/** @type {Face} */ face) => {
    const label = [portrait(face), html("span", {}, capitalised(face.name)), html("small", {}, " ", condition(face))];
    const click = () => {
      game.progress.company = face.id;
      redraw();
    };
    return html("button", { type: "button", class: face.in_sight ? null : "away", "data-id": face.id, click }, ...label);
  };
  const others = game.faces.filter((face) => face.id !== actor(game));
  const [near, far] = [others.filter((face) => face.in_sight || !game.time), others.filter((face) => !face.in_sight && game.time)];
  const waits = /** @type {[string, number][]} */ (game.time ? [["page.wait", 10], ["page.wait_hour", 60], ["page.wait_night", 480]] : [["page.wait", 0]]);
  return [
    heading(words("page.your_move")),
    game.course.chapter?.directed && drawMover(table),
    list("options", exchangeButtons(table, actor(game))),
    ...drawPeople(near, approach),
    list("options", waits.map(([phrase, minutes]) => button(words(phrase), () => play(() => game.wait(minutes))))),
    ...(game.time ? drawErrands(table) : []),
    far.length > 0 && html("details", {}, html("summary", {}, words("page.everyone_else")), ...drawPeople(far, approach)),
  ];
}

/** @param {Table} table */
export function drawMoves(table) {
  const { prompt, faces, progress } = table.game;
  const company = faces.find((face) => face.id === progress.company);
  if (prompt) return drawPrompt(table, prompt);
  return company ? drawCompany(table, company) : drawSurroundings(table);
}
