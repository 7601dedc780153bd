// The words over the map. None covers a person or another sign.
import { theme } from "./scenery.js";

/** @typedef {number[]} Box Its left, top, width and height. */

/** A bubble has so many lines at most, of about so many letters. */
const [LINES, LINE] = [5, /\S.{0,35}(?=\s|$)|\S{36}/gu];
const [SPEECH, TAG] = ["12.5px Georgia, serif", "bold 11.5px system-ui, sans-serif"];
/** What cannot go beside its owner may go so many pixels away, on a line. */
const REACHES = [0, 14, 30, 50, 75, 105, 140, 180];
/** The likeliest first, as shares across and down. */
const BEARINGS = [[0, -1], [0.6, -1], [-0.6, -1], [1, -0.4], [-1, -0.4], [0, 1], [1, 0.6], [-1, 0.6]];

/** @param {Box} one @param {Box} other */
const overlaps = (one, other) => one[0] < other[0] + other[2] && other[0] < one[0] + one[2] && one[1] < other[1] + other[3] && other[1] < one[1] + one[3];

/** @param {CanvasRenderingContext2D} pen @param {number[]} size Of the canvas. @param {Box[]} figures */
export function signwriter(pen, [width, height], figures) {
  const taken = [...figures];
  const { ink, paper, accent } = theme();
  /** What is to be drawn under the figures, and over them. @type {(() => void)[][]} */
  const [under, over] = [[], []];

  const widthOf = (/** @type {string} */ text, /** @type {string} */ font) => Object.assign(pen, { font }).measureText(text).width;
  /** @param {string} text @param {number} x @param {number} y @param {string} font @param {string} fillStyle */
  const write = (text, x, y, font, fillStyle) => over.push(() => Object.assign(pen, { font, fillStyle }).fillText(text, x, y));

  /** @param {Box[]} choices @returns {Box | undefined} The first that is free. */
  function claim(choices) {
    const isFree = (/** @type {Box} */ box) => box[0] >= 2 && box[1] >= 2 && box[0] + box[2] <= width - 2 && box[1] + box[3] <= height - 2 && !taken.some((other) => overlaps(box, other));
    const box = choices.find(isFree);
    if (box) taken.push(box);
    return box;
  }

  /** A plate as near to someone as there is room for, with a tail toward them.
   * @param {Box} owner @param {number} wide @param {number} tall @param {string} colour */
  function plate(owner, wide, tall, colour) {
    const [x, y] = [owner[0] + owner[2] / 2, owner[1] + owner[3] / 2];
    const box = claim(REACHES.flatMap((reach) => BEARINGS.map(([across, down]) =>
      [x + across * (owner[2] / 2 + wide / 2 + 7 + reach) - wide / 2, y + down * (owner[3] / 2 + tall / 2 + 7 + reach) - tall / 2, wide, tall])));
    if (!box) return undefined;
    const [rootX, rootY] = [Math.min(Math.max(x, box[0] + 9), box[0] + wide - 9), Math.min(Math.max(y, box[1] + 6), box[1] + tall - 6)];
    const [tipX, tipY] = [Math.min(Math.max(rootX, owner[0] + 3), owner[0] + owner[2] - 3), Math.min(Math.max(rootY, owner[1]), owner[1] + owner[3])];
    const angle = Math.atan2(tipY - rootY, tipX - rootX);
    const [sideX, sideY] = [4 * Math.sin(angle), -4 * Math.cos(angle)];
    const [body, tail] = [new Path2D(), new Path2D(`M${rootX + sideX} ${rootY + sideY}L${tipX} ${tipY}L${rootX - sideX} ${rootY - sideY}z`)];
    body.roundRect(box[0], box[1], wide, tall, 8);
    const outlined = (/** @type {Path2D} */ shape) => (Object.assign(pen, { fillStyle: colour, strokeStyle: `${ink}66`, lineWidth: 1.5 }).stroke(shape), pen.fill(shape));
    under.push(() => outlined(tail));
    over.push(() => outlined(body));
    return box;
  }

  /** It is left out if none of its places is free. @param {string} text @param {number[][]} places Each the middle of its top. @param {string} font */
  function caption(text, places, font) {
    const wide = widthOf(text, font);
    const box = claim(places.map(([x, y]) => [x - wide / 2 - 4, y, wide + 8, 13]));
    if (box) over.push(() => Object.assign(pen, { font, strokeStyle: `${paper}dd`, lineWidth: 3.5 }).strokeText(text, box[0] + 4, box[1] + 1));
    if (box) write(text, box[0] + 4, box[1] + 1, font, ink);
    return box;
  }

  /** @param {string} text @param {Box} owner */
  function tag(text, owner) {
    const box = plate(owner, widthOf(text, TAG) + 14, 19, accent);
    if (box) write(text, box[0] + 7, box[1] + 4, TAG, paper);
    return box;
  }

  /** @param {string} text @param {Box} speaker */
  function bubble(text, speaker) {
    const all = text.match(LINE) ?? [];
    const lines = all.slice(0, LINES).map((line, index) => (index === LINES - 1 && all.length > LINES ? `${line} …` : line));
    const box = lines.length > 0 ? plate(speaker, Math.max(...lines.map((line) => widthOf(line, SPEECH))) + 16, 15 * lines.length + 11, paper) : undefined;
    if (box) lines.forEach((line, index) => write(line, box[0] + 8, box[1] + 7 + 15 * index, SPEECH, ink));
    return box;
  }

  /** @param {() => void} drawFigures */
  function draw(drawFigures) {
    Object.assign(pen, { textBaseline: "top", textAlign: "left", lineJoin: "round" });
    for (const layer of [...under, drawFigures, ...over]) layer();
  }
  return { caption, tag, bubble, draw };
}
