// Events, facts and people as things to click.
/** @import { Child, Happening, Question, Time, Value, Worded } from "./types" */
import { button, figure, h, words } from "./dom.js";
import { choose, nameOf, shell, state } from "./state.js";

/** A card names so many of those who looked on. */
const WITNESSES_NAMED = 3;
/** In other scripts, a name need not stand apart from the next word. */
const WITHIN_A_WORD = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;

/** @param {number} number */
const two = (number) => String(Math.floor(number)).padStart(2, "0");

/** @param {{step: number, time?: Time}} moment */
export function when({ step, time }) {
  if (step < 0) return "before";
  return time ? `day ${time.day}, ${two(time.minute / 60)}:${two(time.minute % 60)}` : `step ${step}`;
}

/** @param {number} step */
export function whenAt(step) {
  const { time, step: now } = state.frame;
  if (!time) return when({ step });
  const minutes = Math.round(time.minute + ((step - now) * 1440) / time.steps_a_day);
  return when({ step, time: { ...time, day: time.day + Math.floor(minutes / 1440), minute: ((minutes % 1440) + 1440) % 1440 } });
}

/** @param {string} id */
export const exchangeName = (id) => state.outline.exchanges.find((own) => own.id === id)?.name ?? words(id);

/** @param {string} text */
export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** @param {string} id @param {string} name */
export function personLink(id, name = nameOf(id)) {
  const link = h("button", { type: "button", class: "name", "data-id": id }, name);
  link.addEventListener("click", (event) => (event.stopPropagation(), choose(id)));
  return link;
}

/** @param {string[]} ids */
export const personLinks = (ids) => ids.map((id, index) => [index > 0 && (index === ids.length - 1 ? " and " : ", "), personLink(id)]);

/** By first letter, the longest first: each name with those who have it. @type {WeakMap<object, Map<string, [string, string[]][]>>} */
const indexes = new WeakMap();

function nameIndex() {
  const known = indexes.get(state.names);
  if (known) return known;
  const holders = [...Map.groupBy(state.names.keys(), nameOf)].filter(([name]) => name).sort((one, other) => other[0].length - one[0].length);
  const index = Map.groupBy(holders, ([name]) => name[0]);
  indexes.set(state.names, index);
  return index;
}

/** Some text in which each name opens its person. A name that several have opens the one who is `likely`.
 * @param {string} text @param {(string | undefined)[]} likely @returns {Child} */
export function withNames(text, likely = []) {
  const [index, parts] = [nameIndex(), /** @type {Child[]} */ ([])];
  let taken = 0;
  for (let at = 0; at < text.length; at++) {
    const isWhole = (/** @type {string} */ name) => text.startsWith(name, at) && !WITHIN_A_WORD.test(text[at + name.length] ?? "");
    const [name, ids] = (at >= taken && !WITHIN_A_WORD.test(text[at - 1] ?? "") && index.get(text[at])?.find(([own]) => isWhole(own))) || ["", []];
    const id = ids.length === 1 ? ids[0] : ids.find((own) => likely.includes(own));
    if (id === undefined) continue;
    parts.push(text.slice(taken, at), personLink(id, name));
    taken = at + name.length;
  }
  return [parts, text.slice(taken)];
}

/** @param {Question} question */
function whyButton(question) {
  const about = "event" in question ? `event ${question.event}` : "fact" in question ? question.fact : "";
  return h("button", { type: "button", class: "why", title: `Why: ${about}`, "aria-label": "Why" }, "?");
}

/** A click on it asks why, unless that is on a name. @param {Question} question @param {Child} label @param {string} kind */
const askable = (question, label, kind = "askable") => h("span", { class: kind, onclick: () => shell.explain(question) }, label, whyButton(question));

/** @param {string} fact @param {Child} label */
export const factLink = (fact, label) => button(label, () => shell.explain({ fact }), { class: "link", title: `Why: ${fact}` });

/** @param {number} event @param {string} text */
export const eventLink = (event, text) => askable({ event }, withNames(text));

/** @param {Worded} fact */
export const inWords = (fact) => fact.words ?? words(fact.fact).replace(/[(),"]+/g, " ").trim();

/** @param {Worded} fact */
export const factInWords = (fact) => askable({ fact: fact.fact }, withNames(capital(inWords(fact))));

/** A fact in plain words, with its value unless that goes without saying. @param {Worded} fact @param {Value} value @param {Value} [before] */
export function factChip(fact, value, before) {
  const said = withNames(inWords(fact));
  const amount = h("b", {}, before !== undefined && `${figure(before)} → `, figure(value));
  const whole = typeof value === "number" ? [said, " ", amount] : [h("b", {}, before === undefined ? !value && "not so: " : value ? "now: " : "no longer: "), said];
  return askable({ fact: fact.fact }, whole, "askable ground");
}

/** @param {Happening} event */
const peopleIn = (event) => [event.actor, event.target, ...Object.values(event.roles ?? {})];

/** @param {Happening} event */
export const summary = (event) => withNames(event.text, peopleIn(event));

/** @param {Happening} event */
export const spokenLines = (event) => (event.lines ?? []).filter((line) => line.text !== event.text);

/** @param {Happening} event */
function seenBy({ witnesses = [] }) {
  const others = witnesses.length - WITNESSES_NAMED;
  const named = others > 1 ? [witnesses.slice(0, WITNESSES_NAMED).map((id) => [personLink(id), ", "]), `and ${others} others`] : personLinks(witnesses);
  return witnesses.length > 0 && h("span", { class: "seen" }, "Seen by ", named);
}

/** One of another game has no why in this one. @param {Happening} event */
export const eventCard = (event, isHere = true) =>
  h("div", { class: `event ${event.kind} ${isHere ? "here" : "elsewhere"}`, onclick: isHere && (() => shell.explain({ event: event.id })) },
    h("span", { class: "meta" }, h("span", { class: "kind" }, event.kind), when(event), isHere && whyButton({ event: event.id })),
    event.kind !== "chat" && h("span", { class: "summary" }, summary(event)),
    spokenLines(event).map((line) => h("span", { class: "line" }, line.speaker && h("b", {}, personLink(line.speaker), " "), withNames(line.text, peopleIn(event)))),
    seenBy(event));
