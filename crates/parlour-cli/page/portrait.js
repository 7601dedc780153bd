// Draws a face from an id. A style sheet can recolour it, add to it or put a picture in its place.
/** @import { Face } from "./types" */
import { html, svg } from "./dom.js";

const SKINS = ["#f3d2b3", "#e3b48c", "#c98f63", "#b07850", "#8a5a3a"];
const HAIRS = ["#2d2320", "#5a3a22", "#8a5a2b", "#c9a24d", "#a4452a"];
const FRINGES = ["M13 28C11 6 49 6 47 28C44 20 36 21 24 16C20 20 15 22 13 28", "M13 28C10 5 50 5 47 28C45 21 38 18 30 14C22 18 15 21 13 28", "M13 26C12 6 48 6 47 26C43 16 17 16 13 26"];
/** How far the mouth curves up, how far the brows slope in, and how wide the eyes are. @type {Map<string, number[]>} */
const EXPRESSIONS = new Map();
for (const [emotions, expression] of /** @type {const} */ ([
  ["joy happy_for gratitude gratification love admiration", [6, 0, 1.8]],
  ["pride gloating satisfaction", [4, 1.2, 1.4]],
  ["hope relief", [3, -1.5, 1.8]],
  ["distress disappointment pity fears_confirmed", [-4, -2, 1.7]],
  ["shame remorse", [-2, -1.5, 0.8]],
  ["fear", [-2, -2.5, 2.7]],
  ["anger hate reproach resentment", [-4, 2.8, 1.5]],
])) {
  for (const emotion of emotions.split(" ")) EXPRESSIONS.set(emotion, [...expression]);
}

/** The same number from 0 to 1 for the same text. @param {string} text */
export function lot(text) {
  let hash = 2166136261;
  for (const letter of text) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619);
  return (Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

/** It is for the eye alone, so say beside it whatever it shows. @param {Face} face */
export function portrait({ id, pronoun, emotion, asleep, dead }) {
  const pick = (/** @type {string[]} */ all, /** @type {string} */ part) => all[Math.floor(lot(`${id} ${part}`) * all.length)];
  const [curve, slope, eye] = asleep || dead ? [0, 0, 0.4] : EXPRESSIONS.get(emotion ?? "") ?? [1, 0, 1.8];
  const hasLongHair = lot(`${id} locks`) < (pronoun === "she" ? 0.9 : pronoun === "he" ? 0 : 0.3);
  const part = (/** @type {string} */ name, /** @type {string} */ d) => svg("path", { class: name, d });
  const drawing = svg("svg", { viewBox: "0 0 60 60" },
    hasLongHair && part("hair", "M10 30C7 3 53 3 50 30C52 42 48 47 42 47H18C12 47 8 42 10 30"),
    part("coat", "M5 60C6 49 18 47 30 47C42 47 54 49 55 60"),
    part("collar", "M22 47L30 56L38 47"),
    svg("ellipse", { class: "skin", cx: 30, cy: 30, rx: 16 + 2 * lot(`${id} width`), ry: 19 }),
    part("hair fringe", pick(FRINGES, "fringe")),
    ...[23, 37].map((cx) => svg("ellipse", { class: "eye", cx, cy: 30, rx: 1.8, ry: eye })),
    part("feature", `M19 ${25 - slope / 2}L26 ${25 + slope / 2}M41 ${25 - slope / 2}L34 ${25 + slope / 2}M25 ${41 - curve / 4}Q30 ${41 + curve} 35 ${41 - curve / 4}`),
    part("moustache", "M30 35.5C26 34 22 36 19 40C24 40 28 39 30 37.5C32 39 36 40 41 40C38 36 34 34 30 35.5"),
    part("glasses", "M18 30a5 5 0 1 0 10 0a5 5 0 1 0-10 0M32 30a5 5 0 1 0 10 0a5 5 0 1 0-10 0M28 29H32"),
    part("hat", "M6 21C10 18 13 18 14 17C14 1 46 1 46 17C47 18 50 18 54 21C40 23 20 23 6 21"),
  );
  const style = `--own-skin: ${pick(SKINS, "skin")}; --own-hair: ${pick(HAIRS, "hair")}; --own-coat: hsl(${Math.round(360 * lot(id))} 35% 45%)`;
  return html("span", { class: "portrait", "data-id": id, "data-emotion": emotion, "aria-hidden": "true", style }, drawing);
}
