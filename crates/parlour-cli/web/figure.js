// Draws a person. The origin is between the feet, and a figure of middling height is 100 units tall.
/** @import { Person } from "./types" */
import { state } from "./state.js";

const SKINS = ["#f3d2b3", "#e3b48c", "#c98f63", "#b07850", "#94623f"];
const HAIRS = ["#2d2320", "#5a3a22", "#8a5a2b", "#c9a24d", "#a4452a"];
const INK = "#2b2420";
/** How far the mouth curves up, how far the brows slope in, and how wide the eyes are. @type {Record<string, number[]>} */
const FACES = {
  smile: [5, 0, 2], smirk: [3, 1.5, 1.7], "raised brows": [2, -2, 2.4], frown: [-4, -2, 1.9], "lowered eyes": [-2, -1, 0.9], "wide eyes": [-2, -3, 3.2], scowl: [-4, 3.5, 1.8],
  joy: [5, 0, 2], pride: [3, 1.5, 1.7], admiration: [4, -1, 2.4], hope: [2, -2, 2.4], relief: [3, -1, 1.4], distress: [-4, -2, 1.9], disappointment: [-3, -2, 1.5],
  shame: [-2, -1, 0.9], fear: [-2, -3, 3.2], anger: [-4, 3.5, 1.8], gratitude: [5, -1, 2], gratification: [5, 1, 2], satisfaction: [4, 0, 1.6],
  gloating: [4, 3, 1.6], pity: [-2, -3, 2], resentment: [-3, 2.5, 1.4], reproach: [-3, 2.5, 2], remorse: [-3, -2.5, 1.1],
};
/** Where the left and the right hand are, and how far the right one swings. @type {Record<string, number[]>} */
const HANDS = {
  "open hands": [-30, -42, 30, -42, 0], "hands on hips": [-14, -33, 14, -33, 0], "clasp hands": [-2, -38, 2, -38, 0], "cover face": [-7, -72, 7, -72, 0],
  fidget: [-4, -32, 4, -32, 3], "raise hands": [-27, -70, 27, -70, 0], "raise arms": [-24, -88, 24, -88, 3], point: [-21, -27, 38, -58, 0],
  "fold arms": [10, -44, -10, -41, 0], talk: [-21, -27, 27, -46, 5], haul: [-21, -66, 21, -66, 0],
};
const [AT_EASE, AT_WORK] = [[-21, -27, 21, -27, 0], [4, -36, 24, -42, 9]];

/** The same number from 0 to 1 for the same text. @param {string} text */
export function lot(text) {
  let hash = 2166136261;
  for (const letter of text) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619);
  return (Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

/** @template T @param {Record<string, T>} all @param {string | undefined} name */
const entry = (all, name) => (name && Object.hasOwn(all, name) ? all[name] : undefined);

/** @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} width @param {number[]} points */
function stroke(pen, colour, width, ...points) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  pen.beginPath();
  pen.moveTo(points[0], points[1]);
  if (points.length > 4) pen.quadraticCurveTo(points[2], points[3], points[4], points[5]);
  else pen.lineTo(points[2], points[3]);
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} x @param {number} y @param {number} wide */
function blob(pen, colour, x, y, wide, tall = wide, from = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, wide, tall, 0, from, 2 * Math.PI);
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {Person} person @param {number} gaze */
function face(pen, { body, asleep }, gaze) {
  const [curve, slope, eye] = asleep ? [0, 0, 0.6] : entry(FACES, body?.face) ?? entry(FACES, body?.emotion) ?? [1, 0, 2];
  for (const side of [-1, 1]) {
    blob(pen, INK, 7 * side + 4 * gaze, -75, 2.1, eye);
    if (slope !== 0) stroke(pen, INK, 1.5, 3.5 * side + 4 * gaze, -81 + slope / 2, 10.5 * side + 4 * gaze, -81 - slope / 2);
  }
  stroke(pen, INK, 1.7, 3 * gaze - 5, -66 - curve / 4, 3 * gaze, -66 + curve, 3 * gaze + 5, -66 - curve / 4);
}

/** A world's first three features of appearance give height, width and how bright the clothes are.
 * @param {CanvasRenderingContext2D} pen @param {Person} person
 * @param {number} gaze From -1, left, to 1. @param {number} beat In radians, for what moves. @param {boolean} isClose Whether the detail would show. */
export function drawFigure(pen, person, gaze, beat, isClose) {
  const { id, body, carries = [] } = person;
  const [height, girth, polish] = [0, 1, 2].map((index) => entry(state.outline.looks, id)?.[index]?.[1] ?? lot(id + index));
  const [skin, hair] = [SKINS[Math.floor(lot(`${id} skin`) * SKINS.length)], HAIRS[Math.floor(lot(`${id} hair`) * HAIRS.length)]];
  const hue = 360 * lot(person.roles?.[0] ?? id);
  const [coat, sleeve] = [48, 36].map((light) => `hsl(${hue} ${25 + 35 * polish}% ${light}%)`);
  const [wide, stride] = [12 + 7 * girth, person.moving ? 7 * Math.sin(beat) : 0];
  pen.save();
  blob(pen, "#0002", 0, 0, 22, 6);
  pen.scale(1, (0.88 + 0.24 * height) * (body?.gesture === "kneel" || body?.gesture === "bow" ? 0.78 : 1));
  if (person.asleep) pen.transform(0, -0.8, 0.8, 0, 40, -14);
  if (isClose) for (const side of [-1, 1]) stroke(pen, "#4a3f38", 8, 6 * side, -24, 6 * side + stride * side, -4);
  if (isClose && lot(`${id} locks`) > 0.5) blob(pen, hair, 0, -72, 22, 22);
  pen.fillStyle = coat;
  pen.beginPath();
  pen.roundRect(-wide, -59, 2 * wide, isClose ? 40 : 57, [13, 13, 5, 5]);
  pen.fill();
  blob(pen, skin, 0, -76, 19);
  blob(pen, hair, 0, -84, 19, 13, Math.PI);
  if (isClose) {
    face(pen, person, gaze);
    const isBusy = body?.gesture && person.action && !person.asleep && body.gesture !== "listen";
    const [leftX, leftY, rightX, rightY, swing] = entry(HANDS, body?.gesture) ?? (isBusy ? AT_WORK : AT_EASE);
    if (gaze < 0) pen.scale(-1, 1);
    for (const [side, x, y] of [[-1, leftX, leftY], [1, rightX, rightY + swing * Math.sin(beat)]]) {
      stroke(pen, sleeve, 7, (wide - 3) * side, -52, (wide + 9) * side, -42, x, y);
      blob(pen, skin, x, y, 4.2);
    }
  }
  carries.slice(0, 2).forEach((thing, index) => {
    blob(pen, INK, index ? -26 : 26, -21, 9.5);
    blob(pen, `hsl(${360 * lot(thing)} 55% 66%)`, index ? -26 : 26, -21, 8);
  });
  pen.restore();
}

/** Fills a canvas of four by five. @param {HTMLCanvasElement} canvas @param {Person} person */
export function portrait(canvas, person, gaze = 0) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const size = canvas.height / 122;
  pen.reset();
  pen.setTransform(size, 0, 0, size, canvas.width / 2, canvas.height - 8 * size);
  drawFigure(pen, { ...person, moving: false }, gaze, 0, true);
}
