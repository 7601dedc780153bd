// Events, facts and people as things to click.
/** @import { Child, Happening, Time } from "./types" */
import { button, h } from "./dom.js";
import { choose, nameOf, shell } from "./state.js";

/** @param {{step: number, time?: Time}} moment */
export function when({ step, time }) {
  if (step < 0) return "before";
  if (!time) return `step ${step}`;
  const two = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, "0");
  return `day ${time.day}, ${two(time.minute / 60)}:${two(time.minute % 60)}`;
}

/** @param {string} id */
export const personLink = (id) => button(nameOf(id), () => choose(id), { class: "link" });

/** @param {string} fact @param {Child} label */
export const factLink = (fact, label = fact) => button(label, () => shell.explain({ fact }), { class: "link", title: `Why: ${fact}` });

/** @param {number} event @param {Child} label */
export const eventLink = (event, label) => button(label, () => shell.explain({ event }), { class: "link", title: `Why: event ${event}` });

/** @param {Happening} event */
export const dialogue = (event) =>
  (event.lines ?? []).filter((line) => line.text !== event.text)
    .map((line) => h("span", { class: "line" }, line.speaker && h("b", {}, nameOf(line.speaker), " "), line.text));

/** @param {Happening} event */
export const eventCard = (event) =>
  button([h("span", { class: "meta" }, h("span", {}, event.kind), when(event)), h("span", { class: "summary" }, event.text), dialogue(event)],
    () => shell.explain({ event: event.id }), { class: `event ${event.kind}`, title: `Why: event ${event.id}` });
