// Makes elements. Text only ever goes in as text nodes, so nothing that a world says can become markup.
/** @import { Child, Value } from "./types" */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes */

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/** @template {Element} T @param {T} element @param {Attributes} attributes @param {Child} children */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {Attributes} attributes @param {Child[]} children */
export const h = (tag, attributes = {}, ...children) => dress(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** What each element was last filled with. @type {WeakMap<Element, string>} */
const contents = new WeakMap();
/** @type {EventTarget | null} */
let pressed = null;
addEventListener("pointerdown", (event) => (pressed = event.target), true);
for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => (pressed = null));

// The second click of a double click must not do a thing again.
addEventListener("click", (event) => {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("[data-once]"))) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

/** Replaces what an element holds, without losing the focus or a click in progress.
 * @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  const fresh = h("div", {}, children);
  if (contents.get(element) === fresh.innerHTML || (pressed instanceof Node && element.contains(pressed))) return;
  contents.set(element, fresh.innerHTML);
  const focused = element.contains(document.activeElement) ? document.activeElement?.outerHTML : undefined;
  element.replaceChildren(...fresh.childNodes);
  const same = focused && [...element.querySelectorAll("button, [tabindex]")].find((own) => own.outerHTML === focused);
  if (same instanceof HTMLElement || same instanceof SVGElement) same.focus({ preventScroll: true });
}

/** @param {Child} label @param {() => unknown} onclick @param {Attributes} attributes */
export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

/** @param {string} label @param {[string, string][]} options Each value with its name.
 * @param {(value: string) => unknown} changed @param {string | null} [value] */
export function select(label, options, changed, value) {
  const list = options.map(([id, name]) => h("option", { value: id, selected: id === value }, name));
  const element = h("select", { "aria-label": label }, list);
  element.addEventListener("change", () => changed(element.value));
  return element;
}

/** @param {string} verb @param {() => unknown} submit @param {Child[]} fields */
export function form(verb, submit, ...fields) {
  const element = h("form", { class: "row" }, fields, h("button", { "data-once": true }, verb));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** Nothing, if it has nothing to hold. @param {string} title @param {Child[]} children */
export const section = (title, ...children) => nodes(children).length > 0 && h("section", {}, h("h3", {}, title), children);

/** @param {Child[]} children */
export const hint = (...children) => h("p", { class: "hint" }, children);

/** @param {Child[]} heads @param {Child[][]} rows */
export const table = (heads, rows) =>
  rows.length > 0 &&
  h("table", {}, h("thead", {}, h("tr", {}, heads.map((head) => h("th", {}, head)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))))));

/** @param {string} id */
export const words = (id) => id.replaceAll("_", " ");

/** @param {Value | undefined} value */
export function figure(value) {
  if (typeof value !== "number") return value === true ? "yes" : value === false ? "no" : "none";
  return String(Number(value.toFixed(Math.abs(value) < 10 ? 2 : 0))).replace("-", "−");
}
