// The stage: a live map, or for a world without one its cast and the scene being played.
/** @import { Happening, Panel, Person } from "./types" */
import { button, fill, h, hint } from "./dom.js";
import { eventLink, personLink, spokenLines, withNames } from "./events.js";
import { portrait } from "./figure.js";
import { listed } from "./lists.js";
import { liveMap } from "./map.js";
import { nameOf, pick, state } from "./state.js";

const USUALLY_SEATED = 60;

/** @param {Person} person @param {number} gaze */
function actor(person, gaze = 0) {
  const canvas = h("canvas", { width: 240, height: 300, "aria-hidden": "true" });
  portrait(canvas, person, gaze);
  return button([canvas, h("b", {}, nameOf(person.id)), h("span", { class: "hint" }, person.body?.emotion)], () => pick(person.id), { class: person.id === state.chosen ? "actor chosen" : "actor" });
}

/** @param {Happening} event */
function scene(event) {
  const lines = spokenLines(event);
  const ids = [...new Set([event.actor, event.target, ...lines.map((line) => line.speaker)])];
  const [first, ...others] = ids.flatMap((id) => state.frame.people.filter((own) => own.id === id));
  const bubbles = lines.map(({ speaker, text }) =>
    h("p", { class: speaker ? `bubble ${speaker === first?.id ? "left" : "right"}` : "aside" }, speaker && h("b", {}, personLink(speaker), " "), withNames(text)));
  return [h("div", { class: "wing" }, first && actor(first, 1)), h("div", { class: "script" }, h("p", { class: "account" }, eventLink(event.id, event.text)), bubbles),
    h("div", { class: "wing" }, others.slice(0, 3).map((own) => actor(own, -1)))];
}

/** @returns {Panel} */
export function stage() {
  const [drawn, all] = [state.frame.people.length, state.outline.characters.filter((own) => state.outline.map || !own.offstage).length];
  const cut = drawn < all && h("p", { class: "hint cut" }, `The first ${drawn} of ${all} people are drawn. The other tabs have them all.`);
  const panel = state.outline.map ? liveMap(state.outline.map) : theatre();
  panel.root.append(cut || "");
  return panel;
}

/** @returns {Panel} */
function theatre() {
  const [playing, cast] = [h("div", { class: "scene" }), h("div", { class: "cast" })];
  async function refresh() {
    const { latest, people } = state.frame;
    const event = latest.findLast((own) => own.kind === "exchange" || own.kind === "discussion" || own.lines?.some((line) => line.speaker)) ?? latest.at(-1);
    fill(playing, event ? scene(event) : h("div", { class: "script" }, h("p", { class: "account" }, state.outline.about), hint("Press Play, or step on.")));
    fill(cast, listed("people", people, USUALLY_SEATED, (shown) => shown.map((own) => actor(own)), refresh));
  }
  return { refresh, root: h("div", { class: "panel theatre" }, playing, cast) };
}
