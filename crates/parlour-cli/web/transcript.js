// The two halves of a conversation that are only read: whom you face, and what has passed.
/** @import { Child, Entry, Regard } from "./types" */
import { askIfAny } from "./api.js";
import { bar } from "./charts.js";
import { figure, h, hint, words } from "./dom.js";
import { capital, eventLink, factLink, personLink, spokenLines, when, withNames } from "./events.js";
import { nameOf, quoted, state, uses } from "./state.js";

const [CHIEF_SHARES, FEELINGS_NAMED, FAINTEST] = [2, 4, 0.02];
/** Each with the liking below which it is said. @type {[number, string][]} */
const LIKINGS = [[-0.5, "Cannot abide you"], [-0.15, "Dislikes you"], [-0.03, "Cool toward you"], [0.03, "No view of you yet"], [0.15, "Well disposed"], [0.5, "Likes you"], [2, "Very fond of you"]];
const SORE = ["anger", "reproach", "distress", "resentment", "fear", "disappointment", "shame", "remorse", "hate", "fears_confirmed", "pity"];

/** How someone stands toward the player. @param {string} id @param {string} player @returns {Promise<Child>} */
export async function standing(id, player) {
  const { kinds } = state.outline;
  const scores = uses("relations") ? kinds.filter((kind) => kind.id === "liking") : kinds.filter((kind) => kind.people === 2 && kind.range).slice(0, 3);
  /** @type {(Regard | undefined)[]} */
  const regards = await Promise.all(scores.map((kind) => askIfAny({ query: "regard", from: id, to: player, kind: kind.id })));
  const person = state.frame.people.find((own) => own.id === id);
  const rows = scores.map((kind, index) => {
    const value = regards[index]?.value ?? 0;
    const said = uses("relations") ? LIKINGS.find(([below]) => value < below)?.[1] : `${capital(words(kind.id))} toward you`;
    return h("div", { class: "pair" }, factLink(`${quoted(kind.id)}(${quoted(id)}, ${quoted(player)})`, said), bar(value, kind.range?.[0], kind.range?.[2]));
  });
  const shares = (regards[0]?.shares ?? []).filter((share) => Math.abs(share.amount) >= FAINTEST).slice(0, CHIEF_SHARES);
  const looks = person?.asleep ? "asleep" : person?.body?.emotion && `shows ${words(person.body.emotion)}`;
  return [h("h2", {}, personLink(id), looks && h("small", { class: "hint" }, ` ${looks}`)), rows,
    shares.map((share) => h("p", { class: "hint share" }, `${share.amount > 0 ? "+" : ""}${figure(share.amount)} ${share.text}`))];
}

/** @param {Entry} entry @param {string} player */
function whoMinded({ felt }, player) {
  const others = felt.filter((own) => own.who !== player && own.feeling.intensity >= FAINTEST);
  const chips = others.slice(0, FEELINGS_NAMED).map(({ id, who, feeling }) =>
    h("span", { class: `chip ${SORE.includes(feeling.emotion) ? "minus" : "plus"}` }, eventLink(id, `${nameOf(who)}: ${words(feeling.emotion)}${feeling.emotion.endsWith("_for") ? ` ${nameOf(feeling.toward) || "someone"}` : ""}`)));
  return others.length > 0 && h("p", { class: "minded" }, chips, others.length > FEELINGS_NAMED && hint(`and ${others.length - FEELINGS_NAMED} more`));
}

/** @param {Entry[]} entries @param {string} player @returns {Child} */
export function transcript(entries, player) {
  if (entries.length === 0) return h("p", { class: "aside" }, "Nothing has passed between you and anyone yet.");
  return entries.map((entry, index) => {
    const lines = spokenLines(entry).map(({ speaker, text }) =>
      h("p", { class: speaker ? `bubble ${speaker === player ? "right" : "left"}` : "aside" }, speaker && speaker !== player && h("b", {}, personLink(speaker), " "), withNames(text)));
    const isLater = entry.step !== entries[index - 1]?.step;
    return h("div", { class: `entry ${entry.kind}` }, isLater && h("time", {}, when(entry)), entry.kind === "chat" ? lines : [h("p", { class: "deed" }, eventLink(entry.id, entry.text)), lines], whoMinded(entry, player));
  });
}
