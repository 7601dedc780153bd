// Draws the ground about the player, and those who are in sight. All that it shows is also in words among the moves.
/** @import { Game } from "./game.js" */
/** @import { Plan } from "./types" */
import { svg } from "./dom.js";
import { words } from "./engine.js";
import { lot } from "./portrait.js";

/** In cells, each way. */
const MOST_SHOWN = 48;

/** @param {number[][]} cells */
const outline = (cells) => cells.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join("");

/** @param {Game} game @param {Plan} plan @param {(kind: string) => void} go */
export function drawMap(game, { rows, places }, go) {
  const [x, y] = game.face(game.player).position ?? [0, 0];
  const [width, height] = [rows[0].length, rows.length].map((size) => Math.min(size, MOST_SHOWN));
  const start = (/** @type {number} */ middle, /** @type {number} */ shown, /** @type {number} */ all) => Math.max(0, Math.min(middle - (shown >> 1), all - shown));
  const [left, top] = [start(x, width, rows[0].length), start(y, height, rows.length)];
  const isShown = (/** @type {number[]} */ [across, down]) => across >= left && across < left + width && down >= top && down < top + height;
  const cells = Array.from({ length: width * height }, (_, at) => [left + (at % width), top + Math.floor(at / width)]);
  const tiles = [["wall", "#"], ["water", "~"]].map(([name, letter]) => svg("path", { class: name, d: outline(cells.filter(([across, down]) => rows[down][across] === letter)) }));
  const size = Math.max(width, 20) / 30;
  const [grounds, labels, named] = [/** @type {Element[]} */ ([]), /** @type {Element[]} */ ([]), new Set()];
  for (const { kind, name, cells } of places) {
    const shown = cells.filter(isShown);
    if (shown.length === 0) continue;
    grounds.push(svg("path", { class: "place", d: outline(shown), style: `--hue: ${360 * lot(kind)}`, click: () => go(kind) }, svg("title", {}, name)));
    if (named.has(kind)) continue;
    named.add(kind);
    const [across, down] = [0, 1].map((axis) => shown.reduce((sum, cell) => sum + cell[axis] + 0.5, 0) / shown.length);
    const margin = name.length * size * 0.3;
    labels.push(svg("text", { x: Math.max(left + margin, Math.min(across, left + width - margin)), y: Math.max(down, top + size), "font-size": size }, name));
  }
  const people = game.faces.flatMap(({ id, name, position }) => position
    ? [svg("circle", { class: id === game.player ? "person own" : "person", cx: position[0] + 0.5, cy: position[1] + 0.5, r: id === game.player ? 0.8 : 0.55 }, svg("title", {}, name))]
    : []);
  return svg("svg", { class: "plan", viewBox: `${left} ${top} ${width} ${height}`, role: "img", "aria-label": words("page.map") }, ...grounds, ...tiles, ...labels, ...people.reverse());
}
