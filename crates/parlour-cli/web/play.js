// Playing a character: what you can say and do, under the conversation so far.
/** @import { Child, Choice, Entry, Goal, Offer, Panel, Prompt } from "./types" */
import { ask, askIfAny } from "./api.js";
import { button, fill, form, h, hint, section, select, words } from "./dom.js";
import { exchangeName, personLink } from "./events.js";
import { portrait } from "./figure.js";
import { command, everyone, look, nameOf, quoted, shell, state, uses } from "./state.js";
import { standing, transcript } from "./transcript.js";

/** In a world of turns, so many others at most have theirs after the player's. */
const [MOST_TURNS, OFFERS_SHOWN] = [8, 3];
/** This outlasts a reload of the world. */
const kept = { typed: "", isMoreOpen: false };

/** @param {Goal} goal */
const goalCard = ({ name, about, player, needs, won }) =>
  h("div", { class: "aim" }, h("b", {}, won && "Won: ", name), player && h("span", { class: "hint" }, " · ", personLink(player)), about && hint(about), needs.map((need) => h("p", {}, need.met ? "☑ " : "☐ ", need.text)));

/** @param {string} player @param {(order: object) => Promise<void>} act @param {HTMLSelectElement} partner */
function rumourForm(player, act, partner) {
  const kinds = state.outline.kinds.filter((kind) => kind.can_be_told);
  if (!uses("knowledge") || kinds.length === 0) return null;
  const others = everyone().filter(([id]) => id !== player);
  const [one, other] = [select("About whom", everyone(), () => {}, others[1]?.[0]), select("And whom", everyone(), () => {}, others[2]?.[0])];
  const fit = () => (other.hidden = kinds[kind.selectedIndex].people < 2);
  const kind = select("What they did", kinds.map((own) => [own.id, words(own.id)]), () => fit());
  fit();
  const fact = () => `${kind.value}(${quoted(one.value)}${other.hidden ? "" : `, ${quoted(other.value)}`})`;
  return section("Plant a rumour", form("Tell", () => act({ command: "plant", fact: fact(), hearer: partner.value, teller: player }), one, kind, other));
}

/** @param {string} player @param {(order: object) => Promise<void>} act @param {HTMLSelectElement} partner */
function askForm(player, act, partner) {
  if (!state.outline.kinds.some((kind) => kind.id === "was_at")) return null;
  /** @type {[string, string][]} */
  const things = state.outline.entities.map((own) => [own.id, own.name]);
  const [subject, who] = [select("Subject of the question", [...everyone(), ...things], () => {}), select("Whose whereabouts", [["", "they"], ...everyone()], () => {})];
  const pair = () => ({ asker: player, asked: partner.value });
  return section("Ask", form("Ask about", () => act({ command: "ask", ...pair(), about: subject.value }), subject),
    form("Ask where", () => act({ command: "ask_where", ...pair(), who: who.value || partner.value }), who));
}

/** @param {string} player @param {(order: object) => Promise<void>} act */
function walkForm(player, act) {
  if (!state.outline.map) return null;
  const places = [...new Map(state.outline.map.places.map((place) => [place.kind, place.name]))];
  const where = select("Where to", places, () => {});
  const walk = () => act({ command: "order", character: player, order: `go to ${quoted(where.value)}` }).then(() => (state.isPlaying = true));
  return section("Walk", form("Go", walk, where));
}

/** @param {Prompt} prompt @param {(order: object) => Promise<void>} act */
function replies({ character, asker, exchange, line, responses }, act) {
  const offers = responses.map(({ id, text, spoken }) =>
    button(spoken ? `“${text}”` : text, () => act({ command: "answer", character, response: id }), { "data-once": true }));
  return h("div", { class: "asked" }, h("p", {}, personLink(asker), line ? ` says: “${line.text}”` : ` wants to “${exchangeName(exchange)}”. How do you take it?`), h("div", { class: "choices" }, offers));
}

async function letOthersAct() {
  /** @type {{chapter?: {directed: boolean}}} */
  const { chapter } = await ask({ query: "course" });
  const { step, prompts, people } = state.frame;
  if (prompts.length === 0 && !chapter?.directed) await look(step + Math.min(Math.max(people.length - 1, 1), MOST_TURNS));
}

/** @param {string} id */
async function takeOver(id) {
  const { player } = state.frame;
  if (player) await ask({ command: "set_player", character: player, player: false });
  if (id) await ask({ command: "set_answering", character: id, answering: true });
  if (id) await ask({ command: "set_player", character: (state.chosen = id), player: true });
  await look();
}

/** @param {string} player */
function nearest(player) {
  const [x, y] = state.frame.people.find((own) => own.id === player)?.position ?? [0, 0];
  const distance = (/** @type {import("./types").Person} */ { position = [0, 0] }) => Math.hypot(position[0] - x, position[1] - y);
  return state.frame.people.filter((own) => own.id !== player).sort((one, other) => distance(one) - distance(other))[0]?.id ?? player;
}

/** @param {string} player @returns {Promise<Child>} */
async function storyGoals(player) {
  /** @type {Goal[]} */
  const all = await ask({ query: "goals" });
  return section("Story goals", all.toSorted((one, other) => Number(other.player === player) - Number(one.player === player)).map(goalCard));
}

/** @param {string} player @param {HTMLElement} who @returns {Panel} */
function conversation(player, who) {
  const [face, stance] = [h("canvas", { width: 160, height: 200, "aria-hidden": "true" }), h("div", { class: "gap" })];
  const [said, options, goals] = [h("div", { class: "scroll transcript", role: "log", "aria-label": "Transcript" }), h("div", { class: "options" }), h("div")];
  const partner = select("With whom", everyone().filter(([id]) => id !== player), (id) => ((state.partner = id), shell.show(false)), state.partner);
  const typed = h("input", { "aria-label": "What to say", maxlength: 500, required: true, value: kept.typed, autocomplete: "off" });
  typed.addEventListener("input", () => (kept.typed = typed.value));
  let [isActing, lastShown] = [false, -1];

  /** @param {object} order */
  async function act(order) {
    if (isActing) return;
    const before = state.frame.step;
    isActing = true;
    try {
      await command(order);
      if (!state.frame.time && state.frame.step > before) await letOthersAct();
    } finally {
      isActing = false;
    }
  }
  const say = () => act({ command: "say", speaker: player, listener: partner.value, text: typed.value }).then(() => (typed.value = kept.typed = ""));
  const wait = () => (state.frame.time ? shell.goTo(state.frame.step + Math.ceil(state.frame.time.steps_a_day / 48)) : letOthersAct());
  const approach = () => act({ inspector: "approach", other: partner.value }).then(() => (state.isPlaying = true));

  /** @param {string} other @returns {Promise<Child>} */
  async function moves(other) {
    const prompt = state.frame.prompts.find((own) => own.character === player);
    if (prompt) return replies(prompt, act);
    /** @type {[Choice[]?, Offer[]?, boolean?]} */
    const [open = [], offers = [], isNear = true] = await Promise.all([askIfAny({ query: "choices", actor: player }),
      askIfAny({ query: "remarks", speaker: player, listener: other }),
      !state.frame.time || askIfAny({ query: "holds", conditions: `${quoted(player)} is near ${quoted(other)}` })]);
    const deeds = [other, player].flatMap((id) => open.filter((own) => own.target === id)).map(({ exchange, actor, target }) =>
      button(exchangeName(exchange), () => act({ command: "perform", exchange, actor, target }), { title: `${exchangeName(exchange)}: ${nameOf(target)}`, "data-once": true }));
    const sayings = offers.filter(({ remark }) => remark.act !== "exchange").slice(0, OFFERS_SHOWN).map(({ text, remark }) =>
      button(`“${text}”`, () => act({ command: "converse", speaker: player, listener: other, remark }), { class: "saying", title: text, "data-once": true }));
    const walk = state.frame.sought === other && state.isPlaying ? hint(`You are on your way to ${nameOf(other)}.`) : button(`Walk up to ${nameOf(other)}`, approach, { class: "primary", "data-once": true });
    return h("div", { class: "choices" }, !isNear && walk, deeds, button("Wait", wait, { "data-once": true }), isNear && sayings);
  }

  async function refresh() {
    if (!state.names.has(state.partner) || state.partner === player) state.partner = nearest(player);
    const other = (partner.value = state.partner);
    typed.placeholder = `Say something to ${nameOf(other)}`;
    portrait(face, state.frame.people.find((own) => own.id === other) ?? { id: other }, 1);
    /** @type {[Entry[], Child, Child, Child]} */
    const [entries, toward, open, aims] = await Promise.all([ask({ inspector: "transcript" }), standing(other, player), moves(other), storyGoals(player)]);
    fill(stance, toward);
    fill(said, transcript(entries, player));
    fill(options, open);
    fill(goals, aims);
    if (lastShown !== (lastShown = entries.at(-1)?.id ?? 0)) said.scrollTop = said.scrollHeight;
  }

  const more = h("details", { class: "more", open: kept.isMoreOpen }, h("summary", {}, "Goals, questions and more"),
    h("div", {}, goals, askForm(player, act, partner), walkForm(player, act), rumourForm(player, act, partner)));
  more.addEventListener("toggle", () => (kept.isMoreOpen = more.open));
  return { refresh, root: h("div", { class: "panel talk" }, h("div", { class: "row tools" }, "As", who, "with", partner),
    h("div", { class: "portrait" }, face, stance), said, h("div", { class: "composer" }, options, form("Say", say, typed), more)) };
}

/** @returns {Panel} */
export function play() {
  const { player } = state.frame;
  const who = select("Play as", [["", "Nobody"], ...everyone()], takeOver, player);
  if (player && state.names.has(player)) return conversation(player, who);
  const body = h("div", { class: "scroll" });
  const invitation = () => h("div", { class: "empty" }, h("h2", {}, "Take part"), h("p", {}, "Pick someone to play. The rest go on as they please."),
    state.chosen && button(`Play as ${nameOf(state.chosen)}`, () => takeOver(state.chosen), { class: "primary" }));
  return { refresh: async () => fill(body, invitation(), await storyGoals("")), root: h("div", { class: "panel" }, h("div", { class: "row tools" }, "As", who), body) };
}
