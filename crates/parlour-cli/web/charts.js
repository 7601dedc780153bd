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
