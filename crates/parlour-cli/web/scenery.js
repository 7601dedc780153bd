// The ground under the figures, and the roofs over empty houses. All but the theme is drawn in cells.
/** @import { Atlas, Cell, Place } from "./types" */
import { lot } from "./figure.js";

/** @typedef {{x: number, y: number, cell: number}} Camera The map's corner and a cell's size, in pixels. */
/** @typedef {Place & {box: number[], isIndoors: boolean}} Site Its box is its left, top, width and height. */

const THEMES = {
  light: { grass: "#b9cf8e", wild: "#9db878", tuft: "#93b06b", lane: "#dccba0", shore: "#e6dab0", water: "#86b9d3", wall: "#857260", floor: "#e6d0ab", light: 1, ink: "#2b2420", paper: "#fffdf8", accent: "#a8452c" },
  dark: { grass: "#3b4c34", wild: "#2d3c2a", tuft: "#4b5f40", lane: "#5b523d", shore: "#60583f", water: "#2c5268", wall: "#8a7966", floor: "#57493a", light: 0.58, ink: "#ece5da", paper: "#211e1b", accent: "#ec9377" },
};
export const theme = () => THEMES[document.documentElement.dataset.theme === "dark" ? "dark" : "light"];

/** From a cell of so many pixels, grass and boards are drawn. A map of more cells has no lanes. */
const [FINE, MOST_WITH_LANES] = [9, 40_000];
/** Tile, thatch, slate and shingle, as hue, saturation and lightness. */
const ROOFS = [[14, 48, 50], [38, 46, 56], [212, 14, 48], [24, 30, 44]];
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/** The same number from 0 to 1 for the same cell. @param {number} column @param {number} row */
const speck = (column, row, salt = 0) => Math.abs(Math.sin(column * 127.1 + row * 311.7 + salt * 74.7) * 43758.5453) % 1;

/** @param {number} hue @param {number} saturation @param {number} lightness */
const shade = (hue, saturation, lightness) => `hsl(${hue} ${saturation * theme().light ** 0.5}% ${lightness * theme().light}%)`;

/** The ways that people would wear from every place to the middle of the map. @param {Atlas} map */
function lanesOf({ rows, places }) {
  const [width, lanes] = [rows[0].length, new Path2D()];
  const inner = places.map((place) => place.cells[place.cells.length >> 1]).filter(Boolean);
  const fromMiddle = (/** @type {Cell} */ [column, row]) => Math.hypot(column - width / 2, row - rows.length / 2);
  const [hub] = inner.toSorted((one, other) => fromMiddle(one) - fromMiddle(other));
  if (!hub || width * rows.length > MOST_WITH_LANES) return lanes;
  /** Each cell that has been reached, with the one that it was reached from. @type {Map<number, number>} */
  const from = new Map([[hub[1] * width + hub[0], -1]]);
  for (const [at] of from) {
    for (const [across, down] of STEPS) {
      const [column, row] = [(at % width) + across, Math.floor(at / width) + down];
      if (rows[row]?.[column] === "." && !from.has(row * width + column)) from.set(row * width + column, at);
    }
  }
  for (const [column, row] of inner) {
    lanes.moveTo(column + 0.5, row + 0.5);
    for (let at = from.get(row * width + column) ?? -1; at >= 0; at = from.get(at) ?? -1) lanes.lineTo((at % width) + 0.5, Math.floor(at / width) + 0.5);
  }
  return lanes;
}

/** @param {Atlas} map @returns {Site[]} */
function sitesOf({ rows, places }) {
  return places.filter((place) => place.cells.length > 0).map((place) => {
    const [low, high] = [Math.min, Math.max].map((most) => [0, 1].map((axis) => place.cells.reduce((edge, cell) => most(edge, cell[axis]), place.cells[0][axis])));
    const box = [low[0], low[1], high[0] - low[0] + 1, high[1] - low[1] + 1];
    const walls = place.cells.flatMap(([column, row]) => STEPS.filter(([across, down]) => rows[row + down]?.[column + across] === "#"));
    return { ...place, box, isIndoors: walls.length > box[2] + box[3] };
  });
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} size */
function tree(pen, x, y, size) {
  for (const [colour, across, down, radius] of /** @type {const} */ ([["#0002", 0.15, 0.25, 1], [shade(104, 28, 38), 0, 0, 1], [shade(98, 32, 46), -0.2, -0.22, 0.66]])) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x + across * size, y + down * size, radius * size, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Site} site @param {boolean} isFine */
function floor(pen, { kind, cells, box, isIndoors }, isFine) {
  // A floor reaches the middle of the walls around it.
  const [reach, shape, grain] = [isIndoors ? 0.5 : 0.02, new Path2D(), new Path2D()];
  for (const [column, row] of cells) shape.rect(column - reach, row - reach, 1 + 2 * reach, 1 + 2 * reach);
  const colour = isIndoors ? theme().floor : shade(48 + 45 * lot(kind), 42, 66);
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: isIndoors ? 0.01 : 0.35 });
  pen.stroke(shape);
  pen.fill(shape);
  if (!isFine) return;
  for (let y = box[1] - reach + 0.25; y < box[1] + box[3] + reach; y += 0.5) grain.rect(box[0] - reach, y, box[2] + 2 * reach, isIndoors ? 0.035 : 0.14);
  pen.save();
  pen.clip(shape);
  pen.fillStyle = isIndoors ? "#0002" : "#0000000d";
  pen.fill(grain);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Site} site @param {boolean} isDark @param {boolean} isFine */
function roof(pen, { kind, box }, isDark, isFine) {
  const [hue, saturation, lightness] = ROOFS[Math.floor(lot(`${kind} ${box[0]} ${box[1]}`) * ROOFS.length)];
  const [left, top, wide, tall] = [box[0] - 0.85, box[1] - 0.95, box[2] + 1.7, box[3] + 1.15];
  const [hip, ridge, eaves] = [Math.min(wide, tall) * 0.36, top + tall * 0.42, top + tall];
  const paint = (/** @type {string} */ colour, /** @type {string} */ path) => ((pen.fillStyle = colour), pen.fill(new Path2D(path)));
  paint("#0002", `M${left + 0.35} ${top + 0.3}h${wide}v${tall + 0.5}h${-wide}z`);
  paint(shade(40, 38, 88), `M${left + 0.18} ${eaves - 0.1}h${wide - 0.36}v0.68h${0.36 - wide}z`);
  for (let x = left + 0.55; isFine && x < left + wide - 0.7; x += 0.9) paint(isDark ? "#f4c860" : shade(210, 22, 42), `M${x} ${eaves + 0.14}h0.34v0.26h-0.34z`);
  paint(shade(hue, saturation, lightness - 6), `M${left} ${top}h${wide}v${tall}h${-wide}z`);
  paint(shade(hue, saturation, lightness + 9), `M${left} ${top}h${wide}L${left + wide - hip} ${ridge}H${left + hip}z`);
  paint(shade(hue, saturation, lightness), `M${left} ${eaves}h${wide}L${left + wide - hip} ${ridge}H${left + hip}z`);
  for (let y = top + 0.3; isFine && y < eaves; y += 0.3) paint("#00000014", `M${left} ${y}h${wide}v0.045h${-wide}z`);
  paint(shade(14, 22, 34), `M${left + wide - hip - 0.45} ${ridge - 0.5}h0.34v0.55h-0.34z`);
}

/** @param {Atlas} map */
export function scenery(map) {
  const [{ rows }, sites, lanes] = [map, sitesOf(map), lanesOf(map)];

  /** Draws in cells. @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {(edges: number[], seen: Site[]) => void} draw */
  function inCells(pen, { x, y, cell }, draw) {
    const [width, height] = [pen.canvas.width, pen.canvas.height].map((side) => side / devicePixelRatio);
    const edges = [-x / cell - 2, -y / cell - 2, (width - x) / cell + 2, (height - y) / cell + 2].map(Math.floor);
    pen.save();
    pen.transform(cell, 0, 0, cell, x, y);
    Object.assign(pen, { lineJoin: "round", lineCap: "round" });
    draw(edges, sites.filter(({ box }) => box[0] + box[2] > edges[0] && box[1] + box[3] > edges[1] && box[0] < edges[2] && box[1] < edges[3]));
    pen.restore();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  const drawGround = (pen, camera) => inCells(pen, camera, ([left, top, right, bottom], seen) => {
    const [colours, isFine] = [theme(), camera.cell >= FINE];
    const [water, ripples, walls, tufts, trees] = [new Path2D(), new Path2D(), new Path2D(), new Path2D(), /** @type {number[][]} */ ([])];
    for (let row = isFine ? top : Math.max(top, 0); row < (isFine ? bottom : Math.min(bottom, rows.length)); row++) {
      for (let column = isFine ? left : Math.max(left, 0); column < (isFine ? right : Math.min(right, rows[0].length)); column++) {
        const [letter, luck] = [rows[row]?.[column], speck(column, row)];
        const [x, y] = [column + speck(column, row, 1), row + speck(column, row, 2)];
        if (letter === "~") water.rect(column + 0.25, row + 0.25, 0.5, 0.5);
        if (letter === "~" && isFine && luck < 0.3) ripples.addPath(new Path2D(`M${column + 0.2} ${row + 0.5}q0.15 -0.14 0.3 0t0.3 0`));
        if (letter === "." && isFine && luck < 0.35) tufts.addPath(new Path2D(`M${x - 0.1} ${y - 0.15}l0.07 0.15l0.05 -0.2l0.04 0.2l0.09 -0.13`));
        if (Math.max(-column, column - rows[0].length + 1, -row, row - rows.length + 1) > 2 && luck < 0.11) trees.push([x, y, 0.6 + 4 * luck]);
        for (const [across, down] of letter === "#" ? [[0, 0], [1, 0], [0, 1]] : []) {
          if (rows[row + down]?.[column + across] !== "#") continue;
          walls.moveTo(column + 0.5, row + 0.5);
          walls.lineTo(column + across + 0.51, row + down + 0.5);
        }
      }
    }
    const stroke = (/** @type {Path2D} */ shape, /** @type {string} */ strokeStyle, /** @type {number} */ lineWidth) => Object.assign(pen, { strokeStyle, lineWidth }).stroke(shape);
    Object.assign(pen, { fillStyle: colours.wild }).fillRect(left, top, right - left, bottom - top);
    pen.beginPath();
    pen.roundRect(-1, -1.4, rows[0].length + 2, rows.length + 2.4, 1.5);
    Object.assign(pen, { fillStyle: colours.grass }).fill();
    stroke(tufts, colours.tuft, 0.05);
    stroke(lanes, colours.lane, 0.8);
    for (const site of seen) floor(pen, site, isFine);
    stroke(water, colours.shore, 1.05);
    stroke(water, colours.water, 0.72);
    stroke(ripples, "#fff6", 0.05);
    stroke(walls, colours.wall, Math.max(0.34, 2 / camera.cell));
    for (const [x, y, size] of trees) tree(pen, x, y, size);
  });

  /** A house has its roof on unless someone is in it or against its walls.
   * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Set<string>} occupied Cells. @param {boolean} isDark */
  const drawRoofs = (pen, camera, occupied, isDark) => inCells(pen, camera, (_, seen) => {
    for (const site of seen.filter((own) => own.isIndoors)) {
      const isEntered = site.cells.some(([column, row]) => [[0, 0], ...STEPS].some(([across, down]) => occupied.has(`${column + across},${row + down}`)));
      if (!isEntered) roof(pen, site, isDark, camera.cell >= FINE);
    }
  });
  return { sites, drawGround, drawRoofs };
}
