// Small charts. Each gives its figures in text too, and tells its series apart by shape.
import { figure, h, svg } from "./dom.js";

/** @param {number} low @param {number} high @param {number} from @param {number} to @returns {(value: number) => number} */
export const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);

/** It grows from zero, or from the low end if zero is out of range. @param {number} value @param {number} low @param {number} high */
export function bar(value, low = 0, high = 1) {
  const x = scale(low, high, 0, 64);
  const [zero, end] = [x(Math.max(low, 0)), x(Math.min(Math.max(value, low), high))];
  return h("span", { class: "bar" }, svg("svg", { width: 64, height: 8, "aria-hidden": "true" },
    svg("rect", { class: "track", width: 64, height: 8, rx: 2 }),
    svg("rect", { class: value < 0 ? "minus" : "plus", x: Math.min(zero, end), width: Math.abs(end - zero), height: 8, rx: 2 })), figure(value));
}

/** Makes a shape a button. @param {SVGElement} shape @param {string} label @param {() => unknown} act */
export function pressable(shape, label, act) {
  shape.setAttribute("tabindex", "0");
  shape.setAttribute("role", "button");
  shape.prepend(svg("title", {}, label));
  shape.addEventListener("click", act);
  shape.addEventListener("keydown", ({ key }) => (key === "Enter" || key === " ") && act());
  return shape;
}

/** @param {string} label @param {number} width @param {number} height @param {import("./types").Child[]} shapes */
export const chart = (label, width, height, ...shapes) =>
  svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label }, shapes);

/** @param {number} x @param {number} y @param {import("./types").Child} text @param {string} anchor @param {string} [kind] */
export const label = (x, y, text, anchor = "middle", kind) => svg("text", { x, y: y + 4, "text-anchor": anchor, class: kind }, text);

/** A name that is sure to fit beside a chart. @param {string} name */
export const short = (name) => (name.length > 14 ? `${name.slice(0, 13)}…` : name);

/** About so many round values from one to another. @param {number} low @param {number} high @param {number} count @param {number[]} [strides] */
export function ticks(low, high, count, strides) {
  const rough = (high - low) / count;
  if (!(rough > 0)) return [low];
  const power = 10 ** Math.floor(Math.log10(rough));
  const stride = strides?.find((own) => own >= rough) ?? [1, 2, 5, 10].map((own) => own * power).find((own) => own >= rough) ?? rough;
  const first = Math.ceil(low / stride - 1e-9);
  return Array.from({ length: Math.floor(high / stride + 1e-9) - first + 1 }, (_, index) => Number(((first + index) * stride).toPrecision(10)));
}

/** Lines across a chart with their values at the left, under a title.
 * @param {string} title @param {[number, string][]} marks Each height with its label. @param {number} left @param {number} right */
export const valueAxis = (title, marks, left, right) =>
  svg("g", { class: "axis" }, label(0, 6, title, "start", "title"), marks.map(([y, text]) => [svg("path", { class: "rule", d: `M${left} ${y}H${right}` }), label(left - 6, y, text, "end", "quiet")]));

/** A line along the foot of a chart, with its values and its title below.
 * @param {string} title @param {[number, string][]} marks Each place with its label. @param {number} left @param {number} right @param {number} y */
export const footAxis = (title, marks, left, right, y) =>
  svg("g", { class: "axis" }, svg("path", { class: "branch", d: `M${left} ${y}H${right}${marks.map(([x]) => `M${x} ${y}v4`).join("")}` }),
    marks.map(([x, text]) => label(x, y + 13, text, "middle", "quiet")), label((left + right) / 2, y + 30, title, "middle", "title"));

/** A line that stops short of both ends, with a head unless it holds both ways.
 * @param {number[]} from @param {number[]} to @param {string} kind @param {number} width @param {boolean} hasHead */
export function arrow([x1, y1], [x2, y2], kind, width, hasHead = true) {
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const [dx, dy, aside] = [(x2 - x1) / length, (y2 - y1) / length, hasHead ? 2.5 : 0];
  const at = (/** @type {number} */ along, across = 0) =>
    `${(x1 + dx * along - dy * (across + aside)).toFixed(1)} ${(y1 + dy * along + dx * (across + aside)).toFixed(1)}`;
  return svg("g", { class: `arrow ${kind}` }, svg("path", { d: `M${at(9)}L${at(length - (hasHead ? 16 : 9))}`, "stroke-width": width }),
    hasHead && svg("path", { class: "head", d: `M${at(length - 9)}L${at(length - 18, 4)}L${at(length - 18, -4)}z` }));
}
