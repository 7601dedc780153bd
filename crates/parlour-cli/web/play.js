// Playing a character: exchanges, walking, chat, rumours and story goals.
/** @import { Child, Choice, Goal, Happening, Panel, Prompt } from "./types" */
import { ask } from "./api.js";
import { button, fill, form, h, hint, section, select, words } from "./dom.js";
import { eventCard } from "./events.js";
import { command, everyone, nameOf, quoted, state, uses } from "./state.js";

/** This outlasts a reload of the world. */
const kept = { partner: "" };

/** @param {Goal} goal */
const goalCard = ({ name, about, player, needs, won }) =>
  h("div", { class: "goal" }, h("b", {}, won && "Won: ", name), player && h("span", { class: "hint" }, ` for ${nameOf(player)}`), about && hint(about), needs.map((need) => h("p", {}, need.met ? "☑ " : "☐ ", need.text)));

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

/** @param {string} player @param {(order: object) => Promise<void>} act @param {HTMLSelectElement} partner */
function walkForm(player, act, partner) {
  if (!state.outline.map) return null;
  const places = [...new Map(state.outline.map.places.map((place) => [place.kind, place.name]))];
  const where = select("Where to", [["", "to them"], ...places], () => {});
  const walk = () => act({ command: "order", character: player, order: `go to ${where.value || quoted(partner.value)}` }).then(() => (state.isPlaying = true));
  return section("Walk", form("Go", walk, where));
}

/** @param {Prompt | undefined} prompt @param {(order: object) => Promise<void>} act */
function promptCard(prompt, act) {
  if (!prompt) return null;
  const { character, asker, exchange, line, responses } = prompt;
  const name = state.outline.exchanges.find((own) => own.id === exchange)?.name ?? exchange;
  const offers = responses.map(({ id, text, spoken }) =>
    button(spoken ? `“${text}”` : text, () => act({ command: "answer", character, response: id }), { "data-once": true }));
  return section(`${nameOf(asker)} is waiting for your answer`, h("p", {}, line ? `“${line.text}”` : name), h("div", { class: "choices" }, offers));
}

/** @returns {Panel} */
export function play() {
  const player = state.outline.characters.find((own) => own.player)?.id;
  const asked = h("div", { "aria-live": "polite" });
  const [choices, results, goals] = [h("div", { class: "choices" }), h("div", { "aria-live": "polite" }), h("div")];
  let [outcome, isActing] = [/** @type {Happening[]} */ ([]), false];
  /** @param {string} id */
  async function take(id) {
    if (player) await ask({ command: "set_player", character: player, player: false });
    if (id) await ask({ command: "set_answering", character: id, answering: true });
    if (id) await ask({ command: "set_player", character: (state.chosen = id), player: true });
  }
  /** @param {object} order */
  async function act(order) {
    if (isActing) return;
    isActing = true;
    const events = await command(order).finally(() => (isActing = false));
    outcome = events.filter((own) => (own.actor === player || (["told", "exchange"].includes(own.kind) && own.target === player)) && own.kind !== "relation").slice(0, 2);
    await refresh();
  }
  const others = everyone().filter(([id]) => id !== player);
  const partner = select("With whom", others, (id) => ((kept.partner = id), refresh()), kept.partner);

  async function refresh() {
    /** @type {Goal[]} */
    const all = await ask({ query: "goals" });
    fill(goals, section("Story goals", all.toSorted((one, other) => Number(other.player === player) - Number(one.player === player)).map(goalCard)));
    if (!player) return;
    fill(asked, promptCard(state.frame.prompts.find((own) => own.character === player), act));
    /** @type {Choice[]} */
    const open = await ask({ query: "choices", actor: player });
    if (!state.names.has(kept.partner) || kept.partner === player) {
      partner.value = kept.partner = open.find((own) => own.target !== player)?.target ?? partner.value;
    }
    const named = (/** @type {string} */ id) => state.outline.exchanges.find((own) => own.id === id)?.name ?? id;
    const [theirs, alone] = [partner.value, player].map((id) => open.filter((own) => own.target === id));
    const within = [...new Set(open.map((own) => own.target))].filter((id) => id !== player);
    fill(choices, [...theirs, ...alone].map(({ exchange, actor, target }) => button(named(exchange), () => act({ command: "perform", exchange, actor, target }), { title: `${named(exchange)}: ${nameOf(target)}`, "data-once": true })),
      theirs.length === 0 && hint(`No exchange is open with ${nameOf(partner.value)} just now.`, within.length > 0 && ` Try ${within.slice(0, 8).map(nameOf).join(", ")}${within.length > 8 ? `, or ${within.length - 8} others` : ""}.`));
    fill(results, outcome.map(eventCard));
  }

  /** @type {Child} */
  let controls = hint("Pick someone to play. The rest go on as they please.");
  if (player) {
    const typed = h("input", { "aria-label": "What to say", placeholder: "What are you doing?", maxlength: 500, required: true });
    const say = () => act({ command: "say", speaker: player, listener: partner.value, text: typed.value }).then(() => (typed.value = ""));
    controls = [asked, section("Do", choices), section("Talk", form("Say", say, typed)), results, askForm(player, act, partner), walkForm(player, act, partner), rumourForm(player, act, partner)];
  }
  const who = select("Play as", [["", "Nobody"], ...everyone()], take, player);
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, "As", who, player && ["with", partner]), h("div", { class: "scroll" }, controls, goals)) };
}
