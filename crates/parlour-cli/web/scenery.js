// The ground under the figures, and the words over them.
/** @import { Atlas } from "./types" */
import { lot } from "./figure.js";

/** @typedef {{x: number, y: number, cell: number}} Camera The map's corner and a cell's size, in pixels. */

const THEMES = {
  light: { ground: "#dfe3c4", wall: "#8d7b68", water: "#a5c8d8", light: 82, ink: "#2b2420", paper: "#fffdf8" },
  dark: { ground: "#333c30", wall: "#6b5f53", water: "#2b4a5c", light: 29, ink: "#ece5da", paper: "#211e1b" },
};
const theme = () => THEMES[document.documentElement.dataset.theme === "dark" ? "dark" : "light"];

/** @param {CanvasRenderingContext2D} pen @param {Atlas} map @param {Camera} camera */
export function drawGround(pen, { rows, places }, { x, y, cell }) {
  const { ground, wall, water, light } = theme();
  const tile = (/** @type {number} */ column, /** @type {number} */ row, reach = 0) =>
    pen.fillRect(Math.floor(x + column * cell - reach), Math.floor(y + row * cell - reach), Math.ceil(cell + 2 * reach) + 1, Math.ceil(cell + 2 * reach) + 1);
  pen.fillStyle = ground;
  pen.fillRect(x, y, rows[0].length * cell, rows.length * cell);
  const isWall = (/** @type {number} */ column, /** @type {number} */ row) => rows[row]?.[column] === "#";
  for (const { kind, cells } of places) {
    const isIndoors = cells.some(([column, row]) => isWall(column, row - 1));
    pen.fillStyle = `hsl(${isIndoors ? 24 + 18 * lot(kind) : 48 + 50 * lot(kind)} ${light > 50 ? 44 : 20}% ${isIndoors ? light + 3 : light > 50 ? 74 : light}%)`;
    // A floor reaches the middle of the walls around it.
    const reach = isIndoors ? cell / 2 : 0;
    cells.forEach(([column, row]) => tile(column, row, reach));
  }
  const walls = new Path2D();
  pen.fillStyle = water;
  rows.forEach((letters, row) => [...letters].forEach((letter, column) => {
    if (letter === "~") tile(column, row);
    for (const [right, down] of letter === "#" ? [[0, 0], [1, 0], [0, 1]] : []) {
      if (!isWall(column + right, row + down)) continue;
      walls.moveTo(x + (column + 0.5) * cell, y + (row + 0.5) * cell);
      walls.lineTo(x + (column + right + 0.51) * cell, y + (row + down + 0.5) * cell);
    }
  }));
  Object.assign(pen, { strokeStyle: wall, lineWidth: Math.max(0.3 * cell, 2), lineCap: "round" });
  pen.stroke(walls);
}

/** Writes words on the map, leaving out any that would cover earlier ones.
 * @param {CanvasRenderingContext2D} pen @param {number} width Of the canvas. */
export function signwriter(pen, width) {
  /** @type {number[][]} */
  const taken = [];
  const { ink, paper } = theme();
  const claim = (/** @type {number[]} */ [x, y, wide, tall]) =>
    taken.every((own) => x > own[0] + own[2] || own[0] > x + wide || y > own[1] + own[3] || own[1] > y + tall) && taken.push([x, y, wide, tall]) > 0;
  Object.assign(pen, { textBaseline: "top", lineJoin: "round" });

  /** @param {string} text @param {number} x @param {number} y @param {string} font */
  function caption(text, x, y, font) {
    Object.assign(pen, { font, textAlign: "center", strokeStyle: `${paper}cc`, fillStyle: ink, lineWidth: 3 });
    const wide = pen.measureText(text).width;
    if (!claim([x - wide / 2 - 1, y, wide + 2, 11])) return;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  /** @param {string} text @param {number} x @param {number} y The top of the speaker's head. @returns {number[] | undefined} Its box. */
  function bubble(text, x, y) {
    Object.assign(pen, { font: "12.5px Georgia, serif", textAlign: "left", strokeStyle: `${ink}88`, lineWidth: 1 });
    const lines = (text.match(/\S.{0,33}(?=\s|$)|\S{34}/gu) ?? []).map((line, index) => (index === 3 ? "…" : line)).slice(0, 4);
    const [wide, tall] = [Math.max(...lines.map((line) => pen.measureText(line).width)) + 14, 15 * lines.length + 9];
    const box = [Math.min(Math.max(x - wide / 2, 2), width - wide - 2), Math.max(y - tall - 7, 2), wide, tall];
    if (lines.length === 0 || !claim(box)) return undefined;
    pen.fillStyle = paper;
    pen.beginPath();
    pen.roundRect(box[0], box[1], wide, tall, 7);
    pen.moveTo(x - 5, box[1] + tall);
    pen.lineTo(x, box[1] + tall + 7);
    pen.lineTo(x + 5, box[1] + tall);
    pen.stroke();
    pen.fill();
    pen.fillStyle = ink;
    lines.forEach((line, index) => pen.fillText(line, box[0] + 7, box[1] + 6 + 15 * index));
    return box;
  }
  return { caption, bubble };
}
